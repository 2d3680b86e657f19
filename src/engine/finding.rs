//! What a rule has to say about one field.

use std::fmt;

use crate::json::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Denial,
    Warning,
    /// The rule reached no verdict: it needs an object that the manifests lack, or it failed in `warn` mode.
    Unchecked,
    /// A look-up or a write failed. The request is refused, and worth retrying.
    Unavailable,
    /// The rule panicked. The request is refused.
    Crash,
}

impl Severity {
    pub fn refuses(self) -> bool {
        matches!(self, Self::Denial | Self::Unavailable | Self::Crash)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Denial => "denial",
            Self::Warning => "warning",
            Self::Unchecked => "unchecked",
            Self::Unavailable => "unavailable",
            Self::Crash => "crash",
        }
    }
}

/// Why something that would refuse the request only warns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Waiver {
    WarnMode,
    /// The old object has the same violation.
    Preexisting,
    /// A reference is missing in a dry run, a restore or a deletion.
    MissingReference,
}

impl fmt::Display for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::WarnMode => "would be denied",
            Self::Preexisting => "already so",
            Self::MissingReference => "not checked",
        })
    }
}

/// Its texts are single lines, free of control characters.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub waiver: Option<Waiver>,
    /// How a rule in `warn` mode failed, which left the request unchecked.
    pub(super) tolerated_failure: Option<Severity>,
    /// The root, when no one field is at fault.
    pub path: Path,
    /// For a field of a derived object, which of its holder's places supplies the value.
    pub supplier: Option<usize>,
    pub problem: String,
    pub remedy: String,
    /// It tells of an edit or a write that a rule in `warn` mode did not make.
    pub is_withheld_change: bool,
    /// A hash of the problem and the values that decided it. `None` if the old object is no excuse.
    pub(super) evidence: Option<u64>,
    pub(super) missing_reference: bool,
    /// It stems from a setting that is in `warn` mode, whatever the mode of its rule.
    pub(super) in_warn_mode: bool,
    pub(super) rests_on_cache: bool,
}

impl Finding {
    /// A finding about the request as a whole.
    pub fn new(rule: &'static str, severity: Severity, problem: &str, remedy: &str) -> Self {
        Self {
            rule,
            severity,
            waiver: None,
            tolerated_failure: None,
            path: Path::default(),
            supplier: None,
            problem: one_line(problem),
            remedy: one_line(remedy),
            is_withheld_change: false,
            evidence: None,
            missing_reference: false,
            in_warn_mode: false,
            rests_on_cache: false,
        }
    }

    /// A look-up or write that failed.
    pub fn unavailable(rule: &'static str, problem: &str) -> Self {
        Self::new(rule, Severity::Unavailable, problem, "Retry the request.")
    }

    pub fn waive(&mut self, waiver: Waiver) {
        self.severity = Severity::Warning;
        self.waiver = Some(waiver);
    }

    /// Keeps a rule in `warn` mode from refusing. A failure says nothing of the object, so it is no waived denial.
    pub fn apply_warn_mode(&mut self) {
        match self.severity {
            Severity::Denial => self.waive(Waiver::WarnMode),
            Severity::Unavailable | Severity::Crash => {
                self.tolerated_failure = Some(self.severity);
                self.severity = Severity::Unchecked;
                // The remedy was for a request that is refused.
                self.remedy.clear();
            }
            Severity::Warning | Severity::Unchecked => {}
        }
    }

    /// `Unavailable` or `Crash` if the rule failed, whatever its mode.
    pub fn failure(&self) -> Option<Severity> {
        self.tolerated_failure
            .or(matches!(self.severity, Severity::Unavailable | Severity::Crash).then_some(self.severity))
    }

    /// What is the same for two findings that say the same, whichever rules made them.
    pub fn gist(&self) -> (Severity, &Path, &str) {
        (self.severity, &self.path, &self.problem)
    }

    /// Everything but the field: the problem, the remedy and the rule.
    pub fn explanation(&self) -> String {
        let Self { problem, remedy, rule, .. } = self;
        let gap = if remedy.is_empty() { "" } else { ". " };
        format!("{problem}{gap}{remedy} [{rule}]")
    }

    pub fn without_remedy(&self) -> Self {
        Self { remedy: String::new(), ..self.clone() }
    }
}

/// Rules shorten the values that they show. This bounds a text that is built from a name no object can have.
fn one_line(text: &str) -> String {
    const MAX_BYTES: usize = 32 << 10;
    let line = crate::text::printable(text);
    if line.len() <= MAX_BYTES { line.into() } else { format!("{}…", &line[..line.floor_char_boundary(MAX_BYTES)]) }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(waiver) = self.waiver {
            write!(f, "{waiver}: ")?;
        } else if self.tolerated_failure.is_some() {
            f.write_str("not checked: ")?;
        }
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.explanation())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_warn_mode_a_failure_stays_a_failure_and_refuses_nothing() {
        let expected = [
            (Severity::Denial, None, "would be denied: problem. Remedy. [rule]"),
            (Severity::Unavailable, Some(Severity::Unavailable), "not checked: problem [rule]"),
            (Severity::Crash, Some(Severity::Crash), "not checked: problem [rule]"),
        ];
        for (severity, failure, text) in expected {
            let mut finding = Finding::new("rule", severity, "problem", "Remedy.");
            finding.apply_warn_mode();
            assert_eq!((finding.severity.refuses(), finding.failure(), &*finding.to_string()), (false, failure, text));
        }
    }
}
