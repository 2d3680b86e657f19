//! What keeps files from being read or built, and what that means for a change.

use crate::engine::{Finding, Severity};
use crate::manifests::SourceFile;

const BUILD: &str = "review.build";

/// A file that cannot be read, or a kustomization that cannot be built.
pub(super) struct SideFault {
    /// Its text is whatever changes when the file or the build's input does.
    pub file: SourceFile,
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FaultKind {
    UnreadableFile,
    /// The build fails here, and might succeed where it may read or fetch more.
    UnfinishedBuild,
    /// The build fails wherever it runs.
    RefusedBuild,
    /// The same for a new kustomization that Flux does not apply, in a repository that Flux was bootstrapped from.
    StrayBuild,
}

impl FaultKind {
    pub fn is_of_a_build(self) -> bool {
        self != Self::UnreadableFile
    }

    /// `None` if the fault is no verdict on the change, and so stays an input error.
    pub fn finding(self, message: &str) -> Option<Finding> {
        let (severity, remedy) = match self {
            Self::UnreadableFile | Self::UnfinishedBuild => return None,
            Self::RefusedBuild => (Severity::Denial, "Mend it, because none of its objects can be applied until then."),
            Self::StrayBuild => (
                Severity::Unchecked,
                "Flux does not apply it. Mend it if something else does, or else add its folder to `exclude`.",
            ),
        };
        Some(Finding::new(BUILD, severity, message, remedy))
    }
}
