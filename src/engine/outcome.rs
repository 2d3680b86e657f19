//! How a rule ends.

use super::finding::Finding;

pub type Outcome<T = ()> = Result<T, Stop>;

/// Why a rule ends early.
#[derive(Debug)]
pub enum Stop {
    /// Its input is unusable. The cause is reported by this rule or by another.
    Skip,
    /// No further rule of this table applies to the request.
    Admit,
    /// It needs a look-up that has no answer yet, and will be run again.
    Waiting,
    /// It needs a look-up that failed, or that the manifests at hand cannot answer.
    Unanswered(Box<Finding>),
}
