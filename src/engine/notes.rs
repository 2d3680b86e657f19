//! What one run of one rule writes down.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde_json::Value;

use super::context::Context;
use super::decision::Effect;
use super::edit::Edit;
use super::field::Field;
use super::finding::{Finding, Severity};
use super::json::Json;
use super::path::Trail;
use super::rule::Stop;
use crate::text;

/// What one rule may note, which bounds a review's memory. Further findings are only counted.
const MAX_FINDINGS: usize = 2000;
const MAX_EDITS: usize = 1000;

#[derive(Default)]
pub(super) struct Notes {
    pub trail: Trail,
    pub edits: Vec<Edit>,
    pub effects: Vec<Effect>,
    pub used_cache: bool,
    findings: Vec<Noted>,
    wrong_types: Vec<Finding>,
    /// How many findings are past the limit, and a hash of them.
    unlisted: (usize, u64),
}

struct Noted {
    finding: Finding,
    /// The scalar at fault, to be added to the problem.
    value: Option<String>,
}

impl Notes {
    pub fn clear(&mut self) {
        self.trail.clear();
        self.edits.clear();
        self.effects.clear();
        self.findings.clear();
        self.wrong_types.clear();
        self.used_cache = false;
        self.unlisted = (0, 0);
    }

    /// Whether the rule met a value that it could not read, or too much to edit.
    pub fn is_spoilt(&self) -> bool {
        !self.wrong_types.is_empty() || self.edits.len() > MAX_EDITS
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        // What the rule made of a value that it could not read is void.
        let is_void =
            |noted: &Noted| self.wrong_types.iter().any(|wrong| noted.finding.path.0.starts_with(&wrong.path.0));
        let noted: Vec<_> = self.findings.drain(..).filter(|noted| !is_void(noted)).map(Noted::finish).collect();
        let mut findings = std::mem::take(&mut self.wrong_types);
        findings.extend(noted);
        if let (count @ 1.., evidence) = self.unlisted
            && let Some(last) = findings.last()
        {
            let problem = format!("{count} further findings were not kept");
            let rest = Finding::new(last.rule, last.severity, &problem, "Correct the others first.");
            findings.push(Finding { evidence: Some(evidence), ..rest });
        }
        findings
    }
}

impl Noted {
    fn finish(self) -> Finding {
        let Self { mut finding, value } = self;
        finding.evidence = finding.evidence.map(|values| hash((values, &finding.problem)));
        if let Some(value) = value.filter(|value| !finding.problem.contains(value)) {
            finding.problem = format!("{} (found {value})", finding.problem);
        }
        finding
    }
}

impl<'r> Context<'r> {
    pub(super) fn note(&'r self, field: Field, severity: Severity, problem: String, remedy: String) -> Report<'r> {
        let mut notes = self.notes.borrow_mut();
        let index = notes.findings.len();
        // A denial is never lost among warnings: the count takes the severity of the last entry.
        let is_full = index >= MAX_FINDINGS
            && (severity == Severity::Warning
                || notes.findings.last().is_some_and(|last| last.finding.severity == severity));
        if is_full {
            let (count, evidence) = notes.unlisted;
            notes.unlisted = (count + 1, evidence.wrapping_add(hash((&problem, field.value))));
        } else {
            let finding = Finding {
                path: notes.trail.path(field.mark),
                evidence: Some(hash(field.value)),
                ..Finding::new(self.rule.id, severity, &problem, &remedy)
            };
            let value = field.value.is_some_and(Json::is_scalar).then(|| field.to_string());
            notes.findings.push(Noted { finding, value });
        }
        Report { notes: self.notes, index }
    }

    pub(super) fn note_edit(&self, field: Field, value: Option<Value>) {
        let made = self.notes.borrow().edits.len();
        if made == MAX_EDITS {
            self.object().deny(format!("needs more than the limit of {MAX_EDITS} defaults"), "Write the values out.");
        }
        if made <= MAX_EDITS {
            let edit = Edit { rule: self.rule.id, path: field.path(), value };
            self.notes.borrow_mut().edits.push(edit);
        }
    }

    pub(super) fn note_wrong_type(&self, field: Field, expected: &str) {
        let mut notes = self.notes.borrow_mut();
        if notes.wrong_types.len() >= MAX_FINDINGS {
            return;
        }
        let found = match field.value {
            Some(Json::List(_)) => "a list".into(),
            Some(Json::Map(_)) => "an object".into(),
            Some(Json::String(string)) => format!("the string {}", text::quoted(string)),
            _ => field.to_string(),
        };
        let problem = format!("must be {expected}, not {found}");
        let finding = Finding {
            path: notes.trail.path(field.mark),
            evidence: Some(hash(field.value)),
            ..Finding::new(self.rule.id, Severity::Denial, &problem, "Correct the type of the value.")
        };
        notes.wrong_types.push(finding);
    }
}

/// A finding that was just made, and can still be qualified.
///
/// An update is not denied for a violation that the old object has too. Two are the same when rule,
/// field, problem and the field's value are, so a problem should name any other value that decided it.
pub struct Report<'r> {
    notes: &'r RefCell<Notes>,
    index: usize,
}

impl Report<'_> {
    /// These values decided the finding, in place of the field's own.
    pub fn decided_by(self, fields: &[Field]) -> Self {
        let values: Vec<_> = fields.iter().map(|field| field.value).collect();
        self.amend(|noted| noted.finding.evidence = Some(hash(values)))
    }

    /// Denies even if the old object has the same violation.
    pub fn even_if_preexisting(self) -> Self {
        self.amend(|noted| noted.finding.evidence = None)
    }

    /// The cause is an object that does not exist, which only warns in a dry run, restore or deletion.
    pub fn missing_reference(self) -> Self {
        self.amend(|noted| noted.finding.missing_reference = true)
    }

    /// Keeps the field's value out of the message.
    pub fn hide_value(self) -> Self {
        self.amend(|noted| noted.value = None)
    }

    /// Ends the rule: `ok_or_else(|| field.deny(..).stop())?`.
    pub fn stop(self) -> Stop {
        Stop::Skip
    }

    fn amend(self, change: impl FnOnce(&mut Noted)) -> Self {
        if let Some(noted) = self.notes.borrow_mut().findings.get_mut(self.index) {
            change(noted);
        }
        self
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
