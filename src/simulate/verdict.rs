//! What a simulation says about one object.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;

use super::filled_default::FilledDefault;
use crate::engine::{Finding, Operation};
use crate::json::Json;
use crate::manifests::{Identity, Manifest, SourcePlace};

/// The id of the findings about a variable or an encrypted value.
pub(super) const UNKNOWN_VALUE: &str = "review.unknown-value";
/// The id of the findings about something that has changed and cannot be looked into, such as a HelmRelease.
pub const OPAQUE: &str = "review.opaque";
/// The id of the warning that Flux or Argo CD may delete objects on their way to another owner.
pub const HANDOVER: &str = "review.handover";

#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// In the order in which they were applied.
    pub defaults: Vec<Rc<FilledDefault>>,
}

impl Verdict {
    pub fn is_refused(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity.refuses())
    }

    /// Appends what a later step found and did.
    pub fn merge(&mut self, later: Self) {
        self.findings.extend(later.findings);
        self.defaults.extend(later.defaults);
    }

    /// Adds the findings that say something new. Many rules can miss the same object.
    pub fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        let mut findings = Vec::from_iter(findings);
        if self.findings.is_empty() {
            self.findings = findings;
        } else if !findings.is_empty() {
            let earlier: HashSet<_> = self.findings.iter().map(Finding::gist).collect();
            findings.retain(|new| !earlier.contains(&new.gist()));
            drop(earlier);
            self.findings.extend(findings);
        }
    }
}

pub struct JudgedObject<'a> {
    pub api_version: Cow<'a, str>,
    pub identity: Cow<'a, Identity>,
    /// `None` for an object in a cluster.
    pub manifest: Option<&'a Manifest<'a>>,
    pub request: ApiRequest,
    pub verdict: Verdict,
    /// It is applied from a manifest, and no CRD was found for its custom kind.
    pub lacks_schema: bool,
    /// The object with its defaults, if the caller asked to keep it.
    pub object: Option<Arc<Json<'a>>>,
    /// The places at which findings on rendered objects point.
    pub suppliers: Vec<SourcePlace<'a>>,
    /// Set if one report covers several.
    pub management_cluster: Option<&'a str>,
}

/// Whether a request about an object reached the rules.
#[derive(Clone, Copy)]
pub enum ApiRequest {
    Made(Operation),
    Unchanged,
    NoRules,
    /// It has left the manifests, and will not be pruned.
    LeftBehind,
}

impl<'a> JudgedObject<'a> {
    pub fn new(
        manifest: &'a Manifest<'a>,
        request: ApiRequest,
        verdict: Verdict,
        object: Option<Arc<Json<'a>>>,
    ) -> Self {
        Self {
            api_version: Cow::Borrowed(&manifest.api_version),
            identity: Cow::Borrowed(&manifest.identity),
            manifest: Some(manifest),
            request,
            verdict,
            lacks_schema: false,
            object,
            suppliers: Vec::new(),
            management_cluster: None,
        }
    }

    /// For something that no rule has run on.
    pub fn with_finding(manifest: &'a Manifest<'a>, operation: Operation, finding: Finding) -> Self {
        Self::new(
            manifest,
            ApiRequest::Made(operation),
            Verdict { findings: vec![finding], ..Verdict::default() },
            None,
        )
    }
}
