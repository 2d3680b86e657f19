//! Runs the real kustomize on a copy of a build's input.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::kustomization::BuildInput;
use super::tree::{folder_of, normalized};
use crate::text::shortened;

const ORIGIN: &str = "    config.kubernetes.io/origin: |\n";
const ANNOTATIONS: &str = "\n  annotations:\n";
/// Google Cloud's build of kubectl puts the time and its process id before an error.
const LOG_PREFIX_END: &str = "] \"command failed\" err=";
/// From these words on, an error of kustomize quotes its input, which may be a Secret.
const QUOTES_INPUT: [&str; 9] =
    ["{", "map[", "literal source", "env source", "invalid utf8", "into Go", "cannot unmarshal", "patch: ", "`"];

pub(super) struct BuiltObject {
    pub text: String,
    /// The resource or the kustomization that it comes from, unless that is remote.
    pub origin: Option<PathBuf>,
}

/// The objects, or why kustomize refuses to build them.
pub(super) type Built = Result<Rc<[BuiltObject]>, String>;

/// Remembers what it has built, since most of a repository is the same on both sides of a change.
#[derive(Default)]
pub(super) struct Kustomize(HashMap<(String, bool), Built>);

impl Kustomize {
    pub fn build(&mut self, input: &BuildInput, allows_remote: bool) -> Result<Built> {
        let key = (fingerprint(input), allows_remote);
        if let Some(built) = self.0.get(&key) {
            return Ok(built.clone());
        }
        let built = run(input, allows_remote)?;
        Ok(self.0.entry(key).or_insert(built).clone())
    }
}

/// Text that changes whenever the input does.
pub(super) fn fingerprint(input: &BuildInput) -> String {
    let mut hash = Sha256::new_with_prefix(format!("{:?}", input.folder));
    for (path, bytes) in &input.files {
        hash.update(format!("{path:?} {}", bytes.len()));
        hash.update(bytes);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn run(input: &BuildInput, allows_remote: bool) -> Result<Built> {
    let temporary = tempfile::Builder::new().prefix("infragate").tempdir()?;
    let copy = temporary.path().canonicalize()?;
    for (path, bytes) in &input.files {
        let path = copy.join(path);
        let written = fs::create_dir_all(folder_of(&path)).and_then(|()| File::create_new(&path)?.write_all(bytes));
        written.context("cannot copy a kustomization to a temporary folder")?;
    }
    let mut command = program()?;
    // As in Flux, a kustomization may read files of other folders.
    command.args(["--load-restrictor", "LoadRestrictionsNone", "."]).current_dir(copy.join(&input.folder));
    if !allows_remote {
        command.env_remove("KUBECONFIG").env("GIT_ALLOW_PROTOCOL", "none");
    }
    let output = command.output().context("cannot run kustomize")?;
    ensure!(output.status.code().is_some(), "kustomize was stopped: {}", output.status);
    if !output.status.success() {
        return Ok(Err(reason(&String::from_utf8_lossy(&output.stderr), &copy)));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    let documents = text.split("\n---\n").filter(|document| !document.is_empty());
    Ok(Ok(documents.map(|document| take_origin(document, &input.folder)).collect()))
}

fn program() -> Result<Command> {
    // A relative entry of PATH would find a program among the files under review.
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let find = |name| folders.iter().map(|folder| folder.join(name)).find(|it| it.is_absolute() && it.is_file());
    let found = [("kustomize", "build"), ("kubectl", "kustomize")]
        .into_iter()
        .find_map(|(name, verb)| Some((find(name)?, verb)));
    let (path, verb) = found.context("building a kustomization needs `kustomize` or `kubectl` on the PATH")?;
    let mut command = Command::new(path);
    command.arg(verb);
    Ok(command)
}

fn reason(stderr: &str, copy: &Path) -> String {
    let logged = stderr.split_once(LOG_PREFIX_END).map(|(_, it)| it.trim_start_matches(['"', '<', '\n', '\t']));
    let unfolded = logged.map_or(stderr.into(), |quoted| quoted.replace("\\n", "\n")).replacen(":\n", ": ", 1);
    let line = unfolded.lines().find(|line| !line.starts_with('#')).unwrap_or_default();
    let line = line.trim_start_matches("Error: ").trim_start_matches("error: ");
    let line = &line[..QUOTES_INPUT.iter().filter_map(|it| line.find(it)).min().unwrap_or(line.len())];
    // Each kustomization on the way adds its own "accumulating resources" to the front.
    let cause = line.rsplit("accumulating resources: ").next().unwrap_or(line);
    let cause = cause
        .rsplit_once("recursed accumulation of path ")
        .and_then(|(_, it)| it.split_once("': "))
        .map_or(cause, |it| it.1);
    let cause =
        cause.trim_start_matches("accumulation err='").split("': must build at directory").next().unwrap_or(cause);
    let cause = cause.replace(&format!("{}/", copy.display()), "").replace(&copy.display().to_string(), ".");
    shortened(cause.trim_end_matches([' ', ':', '"', '[', '\''])).into()
}

/// Removes the annotation that we asked for, which kustomize always prints in the same way.
fn take_origin(document: &str, folder: &Path) -> BuiltObject {
    let text = format!("{}\n", document.strip_suffix('\n').unwrap_or(document));
    let metadata = text.find("\nmetadata:\n").unwrap_or_default();
    let Some(start) = text[metadata..].find(&format!("\n{ORIGIN}")).map(|at| metadata + at + 1) else {
        return BuiltObject { text, origin: None };
    };
    let lines = text[start + ORIGIN.len()..].split_inclusive('\n').take_while(|line| line.starts_with("      "));
    let annotation: String = lines.collect();
    let value = |key| annotation.lines().find_map(|line| line.trim().strip_prefix(key));
    let path = value("path: ").or(value("configuredIn: ")).filter(|_| value("repo: ").is_none());
    let (mut before, after) = (&text[..start], &text[start + ORIGIN.len() + annotation.len()..]);
    if before.ends_with(ANNOTATIONS) && !after.starts_with("    ") {
        before = &before[..before.len() + 1 - ANNOTATIONS.len()];
    }
    let origin = path.and_then(|path| normalized(&folder.join(path.trim_matches(['"', '\'']))));
    BuiltObject { text: format!("{before}{after}"), origin }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_is_the_same_whichever_program_gives_it() {
        let cause = "'/copy/b.yaml' must resolve to a file";
        for stderr in [
            format!("Error: {cause}\nsecond line\n"),
            format!("error: {cause}\n"),
            format!("E0102 10:00:00.000001    7802 run.go:72] \"command failed\" err=\"{cause}\\nsecond line\"\n"),
            format!(
                "E0102 10:00:00.000001    7802 run.go:72] \"command failed\" err=<\n\t{cause}\n\tsecond line\n >\n"
            ),
        ] {
            assert_eq!(reason(&stderr, Path::new("/copy")), "'b.yaml' must resolve to a file", "{stderr}");
        }
    }
}
