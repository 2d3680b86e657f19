//! The marks that protect an object, and how they are lifted.

use std::fmt;

use super::kubectl::Target;
use crate::engine::{Context, DELETE_FOR_MOVE, Field, Outcome, Stop};
use crate::rules::PROTECT;

/// Giant Swarm's label, which protects whatever its value.
pub const PREVENT_DELETION: &str = "giantswarm.io/prevent-deletion";

/// An object that bears one mark at least.
pub struct Protected<'r> {
    pub target: Target<'r>,
    labels: Vec<&'static str>,
    annotated: bool,
}

impl<'r> Protected<'r> {
    pub fn of(object: Field, target: Target<'r>) -> Option<Self> {
        let labels = [
            (object.label(PROTECT).text() == "true").then_some(PROTECT),
            object.label(PREVENT_DELETION).is_present().then_some(PREVENT_DELETION),
        ];
        let labels: Vec<_> = labels.into_iter().flatten().collect();
        let annotated = object.annotation(PROTECT).text() == "true";
        (annotated || !labels.is_empty()).then_some(Self { target, labels, annotated })
    }

    pub fn cluster(cluster: Field<'r>) -> Option<Self> {
        Self::of(cluster, Target::cluster(cluster))
    }

    /// A sentence with the command that removes every mark.
    pub fn how_to_lift(&self) -> String {
        let remove = |verb, keys: &[&str]| {
            let removals: Vec<_> = keys.iter().map(|key| format!("{key}-")).collect();
            self.target.command(verb, &removals.iter().map(String::as_str).collect::<Vec<_>>())
        };
        let labels = (!self.labels.is_empty()).then(|| remove("label", &self.labels));
        let annotation = self.annotated.then(|| remove("annotate", &[PROTECT]));
        let commands: Vec<_> = labels.into_iter().chain(annotation).collect();
        format!("To lift the protection, run `{}`.", commands.join(" && "))
    }
}

/// Such as `Cluster "prod" is protected by the label infragate.io/protect`.
impl fmt::Display for Protected<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let labels = self.labels.iter().map(|key| format!("the label {key}"));
        let marks: Vec<_> = labels.chain(self.annotated.then(|| format!("the annotation {PROTECT}"))).collect();
        write!(f, "{} is protected by {}", self.target, marks.join(" and "))
    }
}

/// Admits an object that `clusterctl move` has copied to another management cluster.
pub fn admit_if_moved(cx: &Context) -> Outcome {
    if cx.annotation(DELETE_FOR_MOVE).is_present() { Err(Stop::Admit) } else { Ok(()) }
}
