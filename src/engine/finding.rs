//! What a rule has to say about one field.

use std::fmt;

use super::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Denial,
    Warning,
    /// The rule needs an object that the manifests at hand cannot vouch for.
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
    /// The root, when no one field is at fault.
    pub path: Path,
    pub problem: String,
    pub remedy: String,
    /// It tells of an edit or a write that a rule in `warn` mode did not make.
    pub is_withheld_change: bool,
    /// A hash of the problem and the values that decided it. `None` if the old object is no excuse.
    pub(super) evidence: Option<u64>,
    pub(super) missing_reference: bool,
    pub(super) rests_on_cache: bool,
}

impl Finding {
    /// A finding about the request as a whole.
    pub fn new(rule: &'static str, severity: Severity, problem: &str, remedy: &str) -> Self {
        Self {
            rule,
            severity,
            waiver: None,
            path: Path::default(),
            problem: crate::text::printable(problem).into(),
            remedy: crate::text::printable(remedy).into(),
            is_withheld_change: false,
            evidence: None,
            missing_reference: false,
            rests_on_cache: false,
        }
    }

    /// A look-up or write that failed.
    pub fn unavailable(rule: &'static str, problem: &str) -> Self {
        Self::new(rule, Severity::Unavailable, problem, "Retry the request.")
    }

    pub(super) fn waive(&mut self, waiver: Waiver) {
        self.severity = Severity::Warning;
        self.waiver = Some(waiver);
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

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(waiver) = self.waiver {
            write!(f, "{waiver}: ")?;
        }
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.explanation())
    }
}
