//! Commands that work when they are pasted into a shell.

use std::borrow::Cow;
use std::fmt;

use crate::engine::{Context, Field, GroupVersionKind};
use crate::rules::kinds::capi;
use crate::text;

/// An object, as messages and `kubectl` name it.
pub struct Target<'r> {
    group: Cow<'r, str>,
    kind: Cow<'r, str>,
    namespace: &'r str,
    name: &'r str,
}

impl<'r> Target<'r> {
    pub fn under_review(cx: &'r Context) -> Self {
        let object = cx.object();
        let GroupVersionKind { group, kind, .. } =
            GroupVersionKind::new(object.get("apiVersion").text(), object.get("kind").text());
        Self { group, kind, namespace: cx.namespace(), name: cx.name() }
    }

    /// A Cluster that was looked up.
    pub fn cluster(cluster: Field<'r>) -> Self {
        Self {
            group: capi::CLUSTER.group.into(),
            kind: capi::CLUSTER.name.into(),
            namespace: cluster.at("metadata.namespace").text(),
            name: cluster.at("metadata.name").text(),
        }
    }

    pub fn is_named_by(&self, reference: Field) -> bool {
        let group = reference.get("apiGroup").str().unwrap_or_else(|| group_of(reference));
        (group, reference.get("kind").text(), reference.get("name").text()) == (&self.group, &self.kind, self.name)
    }

    /// The group is spelt out, since a management cluster has several kinds called Cluster.
    pub fn command(&self, verb: &str, arguments: &[&str]) -> String {
        let object = format!("{}.{}/{}", self.kind.to_lowercase(), self.group, self.name);
        let namespace = ["-n", self.namespace].into_iter().filter(|_| !self.namespace.is_empty());
        let words = ["kubectl", verb, &object].into_iter().chain(namespace).chain(arguments.iter().copied());
        words.map(shell_word).collect::<Vec<_>>().join(" ")
    }

    pub fn annotate(&self, key: &str, value: &str) -> String {
        self.command("annotate", &["--overwrite", &format!("{key}={value}")])
    }
}

/// Such as `Cluster "prod"`.
impl fmt::Display for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind, text::quoted(self.name))
    }
}

/// The group in the `apiVersion` of a reference.
pub fn group_of(reference: Field<'_>) -> &str {
    reference.get("apiVersion").text().split_once('/').unwrap_or_default().0
}

/// Manifests and pool names can hold what the API server would refuse in an object's name.
fn shell_word(word: &str) -> Cow<'_, str> {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,".contains(c)) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}
