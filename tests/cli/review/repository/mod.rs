//! `infragate review` in a repository, with the real Git, kustomize, kubectl and Helm.

mod argo_cd;
mod flux;
mod git;
mod kustomize;
mod opaque;
mod policies;
mod settings;
mod untrusted;
mod variables;
mod ytt;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::Project;
use crate::support::{apart_from_the_user, finish};

const CLUSTER: &str = "\
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  labels: {infragate.io/protect: 'true'}
spec:
  controlPlaneEndpoint: {host: shop.example, port: 443}
";
const DELETION_DENIED: &[&str] = &["shop denial guard.delete.protected"];
const BOTH_DELETED: &[&str] = &[DELETION_DENIED[0], "web unchecked guard.delete.part"];
const ROLE_DENIED: &[&str] = &["web denial capa.awsfargateprofile.immutable"];

/// An AWSFargateProfile whose role, which cannot change, is on line 7.
fn web(role: &str) -> String {
    super::profile("web", &format!("roleName: {role}"))
}

fn config_map(name: &str, data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata: {{{data}}}\n")
}

impl Project {
    /// Commits the files to `main`, and starts the branch `change`.
    fn merged(self) -> Self {
        self.git("init --initial-branch=main").commit().git("checkout -b change")
    }

    /// [`Project::expect`] with the packs that these small manifests are written for.
    #[track_caller]
    fn judges(&self, arguments: &str, code: i32, findings: &[&str]) -> Value {
        self.expect(&format!("--packs capa,guard {arguments}"), code, findings)
    }

    fn commit(self) -> Self {
        self.git("add --all").git("commit --allow-empty --message=change")
    }

    #[track_caller]
    fn git(self, arguments: &str) -> Self {
        self.shell(&format!("git {arguments}"));
        self
    }

    /// Returns what the script prints.
    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let ran = finish(apart_from_the_user(Command::new("sh").args(["-ec", script]).current_dir(self.0.path())));
        assert_eq!(ran.code, 0, "{script}: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn without(self, name: &str) -> Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    #[track_caller]
    fn replacing(self, name: &str, old: &str, new: &str) -> Self {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{old:?} is not in {name}");
        self.with(name, text.replace(old, new))
    }
}

/// The first finding of a report.
fn finding(report: &Value) -> &Value {
    report["objects"].as_array().unwrap().iter().find_map(|object| object["findings"].get(0)).unwrap()
}

/// `FILE:LINE` of a finding or an error.
fn place(of: &Value) -> String {
    format!("{}:{}", of["location"]["file"].as_str().unwrap(), of["location"]["line"])
}
