//! The counts at the end of a report.

use std::fmt;

use serde::Serialize;

use super::entry::{Entry, Outcome};
use crate::engine::Severity;

#[derive(Default, Serialize)]
pub(super) struct Summary {
    objects: usize,
    allowed: usize,
    denied: usize,
    unchecked: usize,
    unchanged: usize,
    skipped: usize,
    warnings: usize,
    errors: usize,
}

impl Summary {
    pub fn new(entries: &[Entry], errors: usize) -> Self {
        let mut summary = Self { objects: entries.len(), errors, ..Self::default() };
        for entry in entries {
            *match entry.outcome() {
                Outcome::Allowed => &mut summary.allowed,
                Outcome::Denied => &mut summary.denied,
                Outcome::Unchecked => &mut summary.unchecked,
                Outcome::Unchanged => &mut summary.unchanged,
                Outcome::Skipped => &mut summary.skipped,
            } += 1;
            summary.warnings += entry.findings.iter().filter(|finding| finding.severity == Severity::Warning).count();
        }
        summary
    }
}

/// Such as `5 objects: 1 denied, 2 allowed, 2 with no rules; 1 warning`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(f, "{} object{}", self.objects, plural(self.objects))?;
        let outcomes = [
            (self.denied, "denied"),
            (self.unchecked, "not fully checked"),
            (self.allowed, "allowed"),
            (self.unchanged, "unchanged"),
            (self.skipped, "with no rules"),
        ];
        for (position, (count, outcome)) in outcomes.into_iter().filter(|(count, _)| *count > 0).enumerate() {
            write!(f, "{} {count} {outcome}", if position == 0 { ":" } else { "," })?;
        }
        for (count, noun) in [(self.warnings, "warning"), (self.errors, "input error")] {
            if count > 0 {
                write!(f, "; {count} {noun}{}", plural(count))?;
            }
        }
        Ok(())
    }
}
