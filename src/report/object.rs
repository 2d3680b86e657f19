//! How the formats describe a judged object and its findings.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::engine::{Finding, Severity};
use crate::json::Path;
use crate::manifests::SourcePlace;
use crate::simulate::{ApiRequest, JudgedObject};
use crate::text::printable;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ObjectResult {
    Denied,
    /// No rule denied it, but some could not run.
    Unchecked,
    Allowed,
    Unchanged,
    Skipped,
    #[serde(rename = "left-behind")]
    LeftBehind,
}

impl<'a> JudgedObject<'a> {
    pub(super) fn outcome(&self) -> ObjectResult {
        let has = |wanted: &[Severity]| self.verdict.findings.iter().any(|finding| wanted.contains(&finding.severity));
        match self.request {
            ApiRequest::NoRules => ObjectResult::Skipped,
            ApiRequest::LeftBehind => ObjectResult::LeftBehind,
            ApiRequest::Unchanged => ObjectResult::Unchanged,
            ApiRequest::Made(_) if has(&[Severity::Denial, Severity::Crash]) => ObjectResult::Denied,
            ApiRequest::Made(_) if has(&[Severity::Unchecked, Severity::Unavailable]) => ObjectResult::Unchecked,
            ApiRequest::Made(_) => ObjectResult::Allowed,
        }
    }

    pub(super) fn operation(&self) -> Option<&'static str> {
        match self.request {
            ApiRequest::Made(operation) => Some(operation.name()),
            ApiRequest::Unchanged | ApiRequest::NoRules | ApiRequest::LeftBehind => None,
        }
    }

    pub(super) fn fails(&self, strict: bool) -> bool {
        self.verdict.findings.iter().any(|finding| strict || finding.severity.refuses())
    }

    pub(super) fn place(&self, path: &Path) -> Option<SourcePlace<'a>> {
        self.manifest.map(|manifest| manifest.place(path))
    }

    pub(super) fn place_of(&self, finding: &Finding) -> Option<SourcePlace<'a>> {
        finding.supplier.map_or_else(|| self.place(&finding.path), |supplier| self.suppliers.get(supplier).cloned())
    }

    /// Such as `UPDATE of AWSCluster org-acme/prod`.
    pub(super) fn subject(&self) -> impl Display {
        fmt::from_fn(|f| {
            if let Some(operation) = self.operation().filter(|_| self.manifest.is_some()) {
                write!(f, "{operation} of ")?;
            }
            self.identity.fmt(f)?;
            self.management_cluster.iter().try_for_each(|name| write!(f, " in {}", printable(name)))
        })
    }

    /// A finding in one line, for formats that show it apart from its object.
    pub(super) fn describe(&self, finding: &Finding) -> String {
        let unchecked = if finding.severity == Severity::Unchecked { "not checked: " } else { "" };
        format!("{}: {unchecked}{}. {}", self.subject(), headline(finding), finding.remedy).trim_end().into()
    }
}

/// The field and what is wrong with it.
pub(super) fn headline(finding: &Finding) -> impl Display {
    fmt::from_fn(|f| {
        finding.waiver.iter().try_for_each(|waiver| write!(f, "{waiver}: "))?;
        if !finding.path.is_root() {
            write!(f, "{}: ", finding.path)?;
        }
        f.write_str(&finding.problem)
    })
}
