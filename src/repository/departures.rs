//! Objects that stay in the repository, but move out of the reach of whatever applied them.

use std::collections::HashSet;
use std::ptr;

use super::pruning::{applications, lost};
use super::side::SideFiles;
use crate::engine::{Finding, Operation, Severity};
use crate::manifests::{Manifest, SourceFile};
use crate::simulate::{HANDOVER, JudgedObject};

/// Drops the new manifests that have left a build for a folder such as an archive. The build then prunes them.
pub(super) fn drop_archived(sides: [&SideFiles; 2], old: &[Manifest], new: &mut Vec<Manifest>) {
    let [before, after] = sides.map(|side| HashSet::<_>::from_iter(kustomized(side).map(ptr::from_ref)));
    let still_built = HashSet::<_>::from_iter(kustomized(sides[1]).map(SourceFile::relative_path));
    let was_built =
        |it: &Manifest| before.contains(&ptr::from_ref(it.file)) && still_built.contains(it.file.relative_path());
    let is_built = |it: &Manifest| after.contains(&ptr::from_ref(it.file));
    let from_flux = lost(old.iter().filter(|it| it.is_applied_by_flux), new.iter().filter(|it| it.is_applied_by_flux));
    let from_builds = lost(old.iter().filter(|it| was_built(it)), new.iter().filter(|it| is_built(it)));
    let has_moved = has_moved(old);
    new.retain(|it| {
        let has_left = from_flux.contains(&it.identity) && !it.is_applied_by_flux
            || from_builds.contains(&it.identity) && !is_built(it);
        !(has_left && has_moved(it))
    });
}

fn kustomized(side: &SideFiles) -> impl Iterator<Item = &SourceFile> {
    side.renderings.iter().filter(|it| !it.kustomizations.is_empty()).map(|it| &it.file)
}

/// Tells whether a new manifest is in a file that did not hold it before.
fn has_moved<'m>(old: &'m [Manifest]) -> impl Fn(&Manifest) -> bool + use<'m> {
    let places = HashSet::<_>::from_iter(old.iter().map(|it| (&it.identity, it.file.relative_path())));
    move |it| !places.contains(&(&it.identity, it.file.relative_path()))
}

/// Warns of each object that moves out of the folders of Argo CD's Applications. It is no deletion for certain, since a
/// kustomization or an ApplicationSet may reach its new place.
pub(super) fn out_of_applications<'a>([old, new]: [&'a [Manifest<'a>]; 2]) -> Vec<JudgedObject<'a>> {
    let before = applications(old);
    if before.is_empty() {
        return Vec::new();
    }
    let after = applications(new);
    let was_applied = |it: &&Manifest| before.iter().any(|app| app.may_prune && app.applies(it));
    let is_applied = |it: &&Manifest| after.iter().any(|app| app.applies(it));
    let left =
        lost(old.iter().filter(was_applied).filter(|it| it.why_not_pruned().is_none()), new.iter().filter(is_applied));
    let has_moved = has_moved(old);
    let moved = new.iter().filter(|it| left.contains(&it.identity) && !is_applied(it) && has_moved(it));
    let problem = "it moves out of the folder that an Argo CD Application applies, which may then prune it";
    let finding = Finding::new(HANDOVER, Severity::Warning, problem, "Make sure that something applies its new place.");
    moved.map(|it| JudgedObject::with_finding(it, Operation::Update, finding.clone())).collect()
}
