//! What one run of one rule writes down.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::budget::{Budget, MAX_EDITS, Overrun};
use super::decision::Effect;
use super::derived::DerivedObject;
use super::edit::Edit;
use super::finding::{Finding, Severity};
use super::trail::Trail;
use crate::json::{Json, Path};

#[derive(Default)]
pub(super) struct Notes {
    pub trail: Trail,
    pub edits: Vec<Edit>,
    pub effects: Vec<Effect>,
    pub derived: Vec<DerivedObject<Option<Path>>>,
    pub used_cache: bool,
    pub findings: Vec<Noted>,
    pub type_errors: Vec<Finding>,
}

pub(super) struct Noted {
    pub finding: Finding,
    /// The scalar at fault, to be added to the problem.
    pub value: Option<String>,
}

impl Notes {
    pub fn clear(&mut self) {
        self.trail.clear();
        self.used_cache = false;
        if !self.is_blank() {
            self.edits.clear();
            self.effects.clear();
            self.derived.clear();
            self.findings.clear();
            self.type_errors.clear();
        }
    }

    /// Whether the rule has only read, as nearly all do.
    pub fn is_blank(&self) -> bool {
        let Self { edits, effects, derived, findings, type_errors, .. } = self;
        edits.len() + effects.len() + derived.len() + findings.len() + type_errors.len() == 0
    }

    /// Whether the rule met a value that it could not read.
    pub fn has_type_errors(&self) -> bool {
        !self.type_errors.is_empty()
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.type_errors);
        if !self.findings.is_empty() {
            // What the rule made of a value that it could not read is void.
            let unreadable: HashSet<_> = findings.iter().map(|error| error.path.0.as_slice()).collect();
            let is_void = |Path(path): &Path| (0..=path.len()).any(|depth| unreadable.contains(&path[..depth]));
            self.findings.retain(|noted| !is_void(&noted.finding.path));
            findings.extend(self.findings.drain(..).map(Noted::finish));
        }
        findings
    }
}

impl Noted {
    fn finish(self) -> Finding {
        let Self { mut finding, value } = self;
        finding.evidence = finding.evidence.map(|values| digest((values, &finding.problem)).finish());
        if let Some(value) = value.filter(|value| !finding.problem.contains(value)) {
            finding.problem = format!("{} (found {value})", finding.problem);
        }
        finding
    }
}

/// Writes a rule's notes, and charges them to its budget.
pub(super) struct Recorder<'r> {
    pub rule: &'static str,
    pub notes: &'r RefCell<Notes>,
    pub budget: &'r Budget,
    /// The object that `Field::old` leads into.
    pub old: Option<&'r Json<'r>>,
}

impl Recorder<'_> {
    pub fn finding(
        &self,
        path: Path,
        value: Option<&Json>,
        severity: Severity,
        problem: &str,
        remedy: &str,
    ) -> Finding {
        self.budget.spend_on_finding();
        // A finding is copied into each part of the answer, so its length counts several times.
        self.budget.spend_on_text(8 * (path.bytes() + problem.len() + remedy.len()));
        Finding { path, evidence: self.evidence(value), ..Finding::new(self.rule, severity, problem, remedy) }
    }

    /// A hash of the values that decided a finding, paid for by their size. Only an old object can have the same.
    pub fn evidence(&self, values: impl Hash) -> Option<u64> {
        let digest = self.old.map(|_| digest(values))?;
        self.budget.spend_on_text(digest.bytes);
        Some(digest.finish())
    }

    pub fn edit(&self, path: Path, value: Option<Cow<'static, Value>>) {
        let edits = &mut self.notes.borrow_mut().edits;
        if edits.len() == MAX_EDITS {
            Overrun::Edits.stop_rule();
        }
        edits.push(Edit { rule: self.rule, path, value });
    }
}

fn digest(value: impl Hash) -> CountingHasher {
    let mut hasher = CountingHasher::default();
    value.hash(&mut hasher);
    hasher
}

#[derive(Default)]
struct CountingHasher {
    inner: DefaultHasher,
    bytes: usize,
}

impl Hasher for CountingHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        self.inner.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.inner.finish()
    }
}
