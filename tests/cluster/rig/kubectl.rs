//! kubectl, and what to expect of a command.

use std::fmt::{self, Display};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{tool, yaml};

/// A group that RBAC lets do anything, and that infragate has never heard of.
pub(super) const IMPERSONATED: &str = "rig:users";

pub struct Kubectl {
    kubeconfig: PathBuf,
    identity: Vec<String>,
}

impl Kubectl {
    pub(super) fn new(kubeconfig: PathBuf) -> Self {
        Self { kubeconfig, identity: Vec::new() }
    }

    /// The administrator's kubeconfig.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    /// Points any command at the cluster.
    pub fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("KUBECONFIG", &self.kubeconfig).env("KUBECACHEDIR", self.kubeconfig.with_file_name("cache"));
        command.env("KUBERC", "off").env("GOGC", "400").env_remove("KUBERNETES_SERVICE_HOST")
    }

    /// Impersonates a user, whom RBAC allows everything.
    pub fn as_user(&self, user: &str, groups: &[&str]) -> Self {
        let groups = groups.iter().chain(&[IMPERSONATED]).map(|group| format!("--as-group={group}"));
        Self { kubeconfig: self.kubeconfig.clone(), identity: groups.chain([format!("--as={user}")]).collect() }
    }

    /// Any command. The arguments are split at spaces.
    pub fn kubectl(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments), "")
    }

    /// A verb with its flags, such as `apply --force`, on a manifest.
    pub fn send(&self, verb: &str, manifest: impl Display) -> Outcome {
        Outcome::of(self.command(verb).args(["--filename=-", "--output=json", "--validate=false"]), manifest)
    }

    pub fn apply(&self, manifest: impl Display) -> Outcome {
        self.send("apply", manifest)
    }

    pub fn create(&self, manifest: impl Display) -> Outcome {
        self.send("create", manifest)
    }

    /// A merge patch. The target is as on the command line: `awsmachine web -n shop --subresource=status`.
    pub fn patch(&self, target: &str, patch: impl Display) -> Outcome {
        let mut command = self.command(&format!("patch {target} --type=merge --output=json"));
        Outcome::of(command.arg(format!("--patch={}", yaml(patch))), "")
    }

    #[track_caller]
    pub fn get(&self, target: &str) -> Value {
        self.kubectl(&format!("get {target} --output=json")).object()
    }

    #[track_caller]
    pub fn exists(&self, target: &str) -> bool {
        !self.kubectl(&format!("get {target} --ignore-not-found --output=name")).admitted().stdout.is_empty()
    }

    #[track_caller]
    pub fn namespace(&self, name: &str) {
        self.create(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).admitted();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = tool("kubectl");
        self.connect(&mut command).args(arguments.split_whitespace()).args(&self.identity);
        command
    }
}

/// A finished command. Its checks chain, and show everything that it printed when they fail.
pub struct Outcome {
    pub succeeded: bool,
    pub stdout: String,
    /// Standard error, without the warnings.
    pub error: String,
    pub warnings: Vec<String>,
    command: String,
}

impl Outcome {
    pub fn of(command: &mut Command, stdin: impl Display) -> Self {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(stdin.to_string().as_bytes()).unwrap();
        input.rewind().unwrap();
        let output = command.stdin(input).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let (warnings, error): (Vec<_>, Vec<_>) = stderr.lines().partition(|line| line.starts_with("Warning: "));
        let words = [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy());
        Self {
            succeeded: output.status.success(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            error: error.join("\n"),
            warnings: warnings.into_iter().map(|line| line["Warning: ".len()..].to_owned()).collect(),
            command: words.collect::<Vec<_>>().join(" "),
        }
    }

    #[track_caller]
    pub fn admitted(self) -> Self {
        self.check(|it| it.succeeded, "success")
    }

    /// Checks that the command failed, and that the error names this rule.
    #[track_caller]
    pub fn denied_by(self, rule: &str) -> Self {
        let is_in_id = |character: char| character.is_alphanumeric() || ".-_".contains(character);
        let names_rule = |error: &str| error.split(|c| !is_in_id(c)).any(|word| word.trim_end_matches('.') == rule);
        self.check(|it| !it.succeeded && names_rule(&it.error), &format!("a denial by {rule}"))
    }

    /// Checks for a failure that is no rule's.
    #[track_caller]
    pub fn failed(self, reason: &str) -> Self {
        self.check(|it| !it.succeeded, "a failure").mentions(reason)
    }

    #[track_caller]
    pub fn mentions(self, text: &str) -> Self {
        self.check(|it| it.error.contains(text), &format!("{text:?} in the error"))
    }

    /// Checks that a warning holds this text, such as a rule's id.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        self.check(|it| it.warnings.iter().any(|warning| warning.contains(text)), &format!("{text:?} in a warning"))
    }

    #[track_caller]
    pub fn without_warnings(self) -> Self {
        self.check(|it| it.warnings.is_empty(), "no warning")
    }

    /// What the API server answered with: the object as it is stored.
    #[track_caller]
    pub fn object(self) -> Value {
        serde_json::from_str(&self.admitted().stdout).unwrap()
    }

    #[track_caller]
    fn check(self, holds: impl Fn(&Self) -> bool, expected: &str) -> Self {
        assert!(holds(&self), "expected {expected} from {self}");
        self
    }
}

impl Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}\n{}{}\nwarnings: {:#?}", self.command, self.stdout, self.error, self.warnings)
    }
}
