//! A running `infragate serve`.

use std::fmt::Display;
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{fs, thread};

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use super::{Authority, Client, eventually, json_lines};

pub struct Server {
    /// The webhook's listener.
    pub https: Client,
    /// The listener for metrics and probes.
    pub http: Client,
    process: Process,
}

impl Server {
    /// A server with no cluster in reach, which starts at once.
    pub fn alone(config: impl Display, flags: &[&str]) -> Self {
        let (authority, files) = (Authority::new("rig"), TempDir::new().unwrap());
        let mut command = Self::command(&files.path().join("no-kubeconfig"), 0);
        command.args(flags);
        let mut server = Self::spawn(configure(&mut command, files.path(), config, &authority), &authority.pem());
        server.process.files = Some(files);
        server
    }

    /// The command to give [`Self::spawn`], once it has a certificate and settings. Port 0 picks one.
    pub fn command(kubeconfig: &Path, port: u16) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_infragate"));
        command.args(["serve", &format!("--address=127.0.0.1:{port}"), "--metrics-address=127.0.0.1:0"]);
        command.env("KUBECONFIG", kubeconfig).env_remove("KUBERNETES_SERVICE_HOST");
        command
    }

    /// Returns once the server listens, which may be before it is ready. `https` trusts `authority`, in PEM.
    pub fn spawn(command: &mut Command, authority: &str) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = command.stdin(Stdio::null()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut process = Process { child, log, files: None };
        eventually("infragate listens", || {
            assert_eq!(process.child.try_wait().unwrap(), None, "infragate has exited");
            !process.logged("listening").is_empty()
        });
        let listening = process.logged("listening").remove(0);
        let address = |key: &str| listening[key].as_str().unwrap().parse::<SocketAddr>().unwrap();
        Self {
            https: Client::https(address("address"), authority),
            http: Client::http(address("metrics_address")),
            process,
        }
    }

    pub fn is_ready(&self) -> bool {
        self.http.get("/readyz").status == 200
    }

    /// Posts an AdmissionReview, and returns its `response`.
    #[track_caller]
    pub fn review(&self, path: &str, review: impl Display) -> Value {
        self.https.post(path, review).success().json()["response"].take()
    }

    /// Standard error so far.
    pub fn logs(&self) -> String {
        self.process.logs()
    }

    /// The lines of the log that have this message.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        self.process.logged(message)
    }

    pub fn metrics(&self) -> String {
        self.http.get("/metrics").success().body
    }

    /// The sum of the samples that have this name and at least these labels.
    pub fn metric(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        let matches = |series: &str| {
            let has = |(key, value): &(&str, &str)| {
                ['{', ','].iter().any(|c| series.contains(&format!("{c}{key}=\"{value}\"")))
            };
            series.split('{').next() == Some(name) && labels.iter().all(has)
        };
        let metrics = self.metrics();
        let samples = metrics.lines().filter_map(|line| line.rsplit_once(' ')).filter(|(series, _)| matches(series));
        samples.map(|(_, value)| value.parse::<f64>().unwrap()).sum()
    }

    pub fn pid(&self) -> u32 {
        self.process.child.id()
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.pid())]).status().unwrap().success());
    }

    /// `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.child.try_wait().unwrap()
    }
}

/// Gives the command a configuration file and a new certificate, kept in `folder`.
pub(super) fn configure<'a>(
    command: &'a mut Command,
    folder: &Path,
    config: impl Display,
    authority: &Authority,
) -> &'a mut Command {
    let identity = authority.issue();
    let files =
        [("config", config.to_string()), ("tls-cert-file", identity.certificate), ("tls-key-file", identity.key)];
    for (flag, content) in files {
        fs::write(folder.join(flag), content).unwrap();
        command.arg(format!("--{flag}")).arg(folder.join(flag));
    }
    command
}

struct Process {
    child: Child,
    log: NamedTempFile,
    files: Option<TempDir>,
}

impl Process {
    fn logs(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    fn logged(&self, message: &str) -> Vec<Value> {
        json_lines(&self.logs()).into_iter().filter(|line| line["message"] == message).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if thread::panicking() {
            let logs = self.logs();
            let lines: Vec<_> = logs.lines().collect();
            eprintln!("The end of infragate's log:\n{}", lines[lines.len().saturating_sub(40)..].join("\n"));
        }
    }
}
