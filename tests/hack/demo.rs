//! The demo, on a real API server.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::{ROOT, assert_fails, assert_succeeds};

/// A shell cannot trap a signal that it inherits as ignored, which SIGINT is where the tests run in the background.
const WITH_CTRL_C: &str =
    "import os, signal, sys; signal.signal(2, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])";

fn demo(temporary: &TempDir) -> Command {
    let mut command = Command::new("python3");
    command.args(["-c", WITH_CTRL_C, "hack/demo"]).current_dir(ROOT);
    command.env("INFRAGATE", env!("CARGO_BIN_EXE_infragate")).env("TMPDIR", temporary.path());
    command
}

/// A command in a process group of its own, as in a terminal.
struct Foreground(Child);

impl Foreground {
    /// Whether any process was there to get the signal.
    fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -s {name} -- -{}", self.0.id());
        Command::new("bash").args(["-c", &kill]).stderr(Stdio::null()).status().unwrap().success()
    }
}

impl Drop for Foreground {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            self.signal("INT");
            let _ = self.0.wait();
        }
    }
}

#[test]
fn every_example_does_what_it_says_and_nothing_is_left_behind() {
    let temporary = TempDir::new().unwrap();
    let shown = assert_succeeds(&mut demo(&temporary));
    assert!(shown.contains(r#"+ spec.provider.credentialSecret.name: "acme-aws""#), "{shown}");
    assert!(shown.contains("spec.roleName: cannot be changed"), "{shown}");
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
}

#[test]
fn dev_runs_until_ctrl_c_and_a_story_fails_on_any_surprise() {
    let temporary = TempDir::new().unwrap();
    let child = demo(&temporary).args(["--stay", "examples/core"]).process_group(0).stdout(Stdio::piped()).spawn();
    let mut dev = Foreground(child.unwrap());
    let mut lines = BufReader::new(dev.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let export = lines.find(|line| line.contains("export KUBECONFIG=")).expect("the demo failed, and said why above");

    let story = TempDir::new().unwrap();
    let play = format!(
        "set -euo pipefail; {export}; source hack/lib/common.sh; source hack/lib/story.sh; work=$0; play_story \"$0\""
    );
    let surprises = [
        ("admitted", "50-changed-fargate-profile", "was refused"),
        ("refused: capa.common.tags", "50-changed-fargate-profile", "was not refused by capa.common.tags"),
        ("refused: capa.common.tags", "40-fargate-profile", "was admitted"),
        ("warned: capa.common.tags", "40-fargate-profile", "was not warned by capa.common.tags"),
        ("defaulted: spec.profileName: \"other\"", "40-fargate-profile", "has not defaulted spec.profileName"),
        ("defaulted: spec.roleName", "40-fargate-profile", "has not defaulted spec.roleName"),
    ];
    for (expectation, example, complaint) in surprises {
        let example = fs::read_to_string(format!("{ROOT}/examples/core/{example}.yaml")).unwrap();
        let manifest = &example[example.find("apiVersion").unwrap()..];
        fs::write(story.path().join("10-step.yaml"), format!("# A step\n# {expectation}\n{manifest}")).unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-c", &play]).arg(story.path()).env("KUBECACHEDIR", story.path()).current_dir(ROOT);
        assert_fails(&mut bash, complaint);
    }

    assert!(dev.signal("INT"));
    assert_eq!(dev.0.wait().unwrap().code(), Some(130));
    assert!(!dev.signal("0"), "a process is left");
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
}
