//! What keeps stored objects editable, movable and deletable, whatever the rules say of them.

use super::config::Leniency;
use super::context::Context;
use super::finding::{Finding, Severity, Waiver};
use super::review::{Operation, Review};
use crate::json::Json;

/// `clusterctl move` puts this on objects that it is about to delete from the source cluster.
pub const DELETE_FOR_MOVE: &str = "clusterctl.cluster.x-k8s.io/delete-for-move";
const VELERO_RESTORE: &str = "velero.io/restore-name";

/// For rules that can tell a move or a restore only by looking other objects up.
impl Context<'_> {
    /// Whether the user may move and restore clusters. Nobody may while the leniencies are off.
    pub fn is_user_trusted(&self) -> bool {
        self.config.leniency.enabled && is_trusted(self.review, &self.config.leniency)
    }

    /// Anyone can set the label, so it is evidence only from a trusted user.
    pub fn is_labelled_as_restored(&self) -> bool {
        is_labelled_as_restored(self.review)
    }
}

/// Whether this is an update that no rule should see.
pub(super) fn admits_untouched(review: &Review, settings: &Leniency) -> bool {
    let (Operation::Update, Some(new), Some(old)) = (review.operation, &review.object, &review.old) else {
        return false;
    };
    let same = |path| non_empty(new.at(path)) == non_empty(old.at(path));
    let is_move = || is_marked_for_move(new) && is_trusted(review, settings);
    removes_finalizer(new, old)
        || content(new).eq(content(old)) && same("metadata.labels") && (same("metadata.annotations") || is_move())
}

/// Whether this is an update that lets a deletion go on.
pub(super) fn is_finalizing(review: &Review) -> bool {
    review.object.as_ref().zip(review.old.as_ref()).is_some_and(|(new, old)| removes_finalizer(new, old))
}

/// Whether references are expected to dangle: in a dry run, a restore or a deletion.
pub(super) fn tolerates_missing_references(review: &Review, settings: &Leniency) -> bool {
    let is_restore = || is_labelled_as_restored(review) && is_trusted(review, settings);
    match review.operation {
        Operation::Create => review.dry_run || is_restore(),
        _ => review.old.as_deref().is_some_and(is_being_deleted),
    }
}

/// Turns denials that the old object earns too into warnings. Each old one excuses one new one.
pub(super) fn waive_preexisting(findings: &mut [Finding], mut old: Vec<Finding>) {
    for new in findings.iter_mut().filter(|finding| finding.severity == Severity::Denial) {
        if let Some(twin) = old.iter().position(|old| is_same_violation(new, old)) {
            old.swap_remove(twin);
            new.waive(Waiver::Preexisting);
        } else if let Some(failure) =
            old.iter().find(|old| old.rule == new.rule && old.severity == Severity::Unavailable)
        {
            // Whether the violation is new cannot be told.
            *new = Finding { in_warn_mode: new.in_warn_mode, ..failure.clone() };
        }
    }
}

fn is_same_violation(new: &Finding, old: &Finding) -> bool {
    new.evidence.is_some()
        && (new.rule, new.evidence) == (old.rule, old.evidence)
        && new.path.keys().eq(old.path.keys())
}

fn content<'j>(object: &'j Json) -> impl Iterator<Item = (&'j str, &'j Json<'j>)> {
    let members = object.as_map().into_iter().flat_map(|map| map.iter());
    members.filter(|(key, _)| !matches!(*key, "metadata" | "status"))
}

fn non_empty<'j>(value: Option<&'j Json<'j>>) -> Option<&'j Json<'j>> {
    value.filter(|value| !value.is_zero())
}

fn is_being_deleted(object: &Json) -> bool {
    object.at("metadata.deletionTimestamp").is_some()
}

fn removes_finalizer(new: &Json, old: &Json) -> bool {
    fn finalizers<'j>(object: &'j Json) -> &'j [Json<'j>] {
        object.at("metadata.finalizers").and_then(Json::as_list).unwrap_or_default()
    }
    is_being_deleted(old) && {
        let kept: std::collections::HashSet<_> = finalizers(new).iter().collect();
        finalizers(old).iter().any(|finalizer| !kept.contains(finalizer))
    }
}

fn is_marked_for_move(object: &Json) -> bool {
    let annotations = object.at("metadata.annotations").and_then(Json::as_map);
    annotations.is_some_and(|map| map.iter().map(|(key, _)| key).eq([DELETE_FOR_MOVE]))
}

fn is_labelled_as_restored(review: &Review) -> bool {
    review.subject().label(VELERO_RESTORE).is_some()
}

fn is_trusted(review: &Review, settings: &Leniency) -> bool {
    settings.trusted.includes(&review.user.username, &review.user.groups)
}
