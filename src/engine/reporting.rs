//! How rules deny and warn.

use super::config::Mode;
use super::field::Field;
use super::finding::Severity;
use super::notes::{Noted, Recorder};
use super::outcome::Stop;
use crate::json::Json;

/// `problem` says what is wrong with the field, and `remedy` is a sentence that says what to do. A scalar value is
/// added to the problem unless that shows it already.
impl<'r> Field<'r> {
    pub fn deny(self, problem: impl Into<String>, remedy: impl Into<String>) -> FindingBuilder<'r> {
        self.report(Severity::Denial, &problem.into(), &remedy.into())
    }

    pub fn warn(self, problem: impl Into<String>, remedy: impl Into<String>) -> FindingBuilder<'r> {
        self.report(Severity::Warning, &problem.into(), &remedy.into())
    }

    /// Says that the rule cannot reach a verdict on this field. `remedy` says what would let it.
    pub fn leave_unchecked(self, problem: impl Into<String>, remedy: impl Into<String>) {
        self.report(Severity::Unchecked, &problem.into(), &remedy.into()).hide_value();
    }

    fn report(self, severity: Severity, problem: &str, remedy: &str) -> FindingBuilder<'r> {
        let finding = self.recorder.finding(self.path(), self.value, severity, problem, remedy);
        let value = self.value.is_some_and(Json::is_scalar).then(|| self.to_string());
        let findings = &mut self.recorder.notes.borrow_mut().findings;
        findings.push(Noted { finding, value });
        FindingBuilder { recorder: self.recorder, index: findings.len() - 1 }
    }
}

/// A finding that was just made, and can still be qualified.
///
/// An update is not denied for a violation that the old object has too. Two are the same when rule,
/// field, problem and the field's value are, so a problem should name any other value that decided it.
pub struct FindingBuilder<'r> {
    recorder: &'r Recorder<'r>,
    index: usize,
}

impl FindingBuilder<'_> {
    /// These values decided the finding, in place of the field's own.
    pub fn decided_by(self, fields: &[Field]) -> Self {
        let evidence = self.recorder.evidence(Vec::from_iter(fields.iter().map(|field| field.value)));
        self.amend(|noted| noted.finding.evidence = evidence)
    }

    /// Denies even if the old object has the same violation.
    pub fn even_if_preexisting(self) -> Self {
        self.amend(|noted| noted.finding.evidence = None)
    }

    /// The cause is an object that does not exist, which only warns in a dry run, restore or deletion.
    pub fn missing_reference(self) -> Self {
        self.amend(|noted| noted.finding.missing_reference = true)
    }

    /// The finding stems from a setting that has a mode of its own.
    pub fn in_mode(self, mode: Mode) -> Self {
        self.amend(|noted| noted.finding.in_warn_mode = mode != Mode::Enforce)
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
        change(&mut self.recorder.notes.borrow_mut().findings[self.index]);
        self
    }
}
