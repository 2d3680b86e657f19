//! The verdict on one object.

use serde::Serialize;

use crate::engine::{Edit, Finding, Json, Operation, Path, Severity};
use crate::manifests::{Identity, Manifest, Place};

pub struct Entry<'a> {
    pub api_version: String,
    pub identity: Identity,
    /// `None` for an object in a cluster.
    pub manifest: Option<&'a Manifest<'a>>,
    pub request: Request,
    pub findings: Vec<Finding>,
    pub defaults: Vec<Edit>,
    /// With its defaults, if the format shows it.
    pub object: Option<Json<'a>>,
}

#[derive(Clone, Copy)]
pub enum Request {
    Made(Operation),
    Unchanged,
    NoRules,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Denied,
    /// No rule denied it, but some could not run.
    Unchecked,
    Allowed,
    Unchanged,
    Skipped,
}

impl<'a> Entry<'a> {
    pub(super) fn outcome(&self) -> Outcome {
        let has = |wanted: &[Severity]| self.findings.iter().any(|finding| wanted.contains(&finding.severity));
        match self.request {
            Request::NoRules => Outcome::Skipped,
            Request::Unchanged => Outcome::Unchanged,
            Request::Made(_) if has(&[Severity::Denial, Severity::Crash]) => Outcome::Denied,
            Request::Made(_) if has(&[Severity::Unchecked, Severity::Unavailable]) => Outcome::Unchecked,
            Request::Made(_) => Outcome::Allowed,
        }
    }

    pub(super) fn operation(&self) -> Option<&'static str> {
        match self.request {
            Request::Made(operation) => Some(operation.name()),
            Request::Unchanged | Request::NoRules => None,
        }
    }

    pub(super) fn fails(&self, strict: bool) -> bool {
        self.findings.iter().any(|finding| strict || finding.severity.refuses())
    }

    pub(super) fn place(&self, path: &Path) -> Option<Place<'a>> {
        self.manifest.map(|manifest| manifest.place(path))
    }

    /// Such as `UPDATE of AWSCluster org-acme/prod`.
    pub(super) fn subject(&self) -> String {
        match self.operation().filter(|_| self.manifest.is_some()) {
            Some(operation) => format!("{operation} of {}", self.identity),
            None => self.identity.to_string(),
        }
    }

    /// A finding in one line, for formats that show it apart from its object.
    pub(super) fn describe(&self, finding: &Finding) -> String {
        let unchecked = if finding.severity == Severity::Unchecked { "not checked: " } else { "" };
        format!("{}: {unchecked}{}. {}", self.subject(), headline(finding), finding.remedy).trim_end().into()
    }
}

/// The field and what is wrong with it.
pub(super) fn headline(finding: &Finding) -> String {
    let waiver = finding.waiver.map(|waiver| format!("{waiver}: ")).unwrap_or_default();
    let field = if finding.path.is_root() { String::new() } else { format!("{}: ", finding.path) };
    format!("{waiver}{field}{}", finding.problem)
}
