//! Fields that a manifest lacks, and that ytt or kustomize may fill in on the way to the cluster.

use std::cell::LazyCell;
use std::ptr;

use super::side::{SideFiles, UnbuiltPatches};
use super::tree::folder_of;
use crate::engine::{Finding, Severity};
use crate::json::Segment;
use crate::manifests::{Manifest, SourceFile, is_ytt_template};
use crate::simulate::{JudgedObject, REQUIRED_FIELD};

/// Turns the denial of such a field into "not checked".
pub(super) fn allow_for(side: &SideFiles, results: &mut [JudgedObject]) {
    let templates = LazyCell::new(|| Vec::from_iter(side.plain.iter().filter(|file| is_ytt_template(&file.text))));
    for judged in results {
        let Some(manifest) = judged.manifest else { continue };
        for finding in judged.verdict.findings.iter_mut().filter(|finding| finding.severity == Severity::Denial) {
            let remedy = if ytt_may_set(finding, manifest, &templates) {
                "ytt may set it. To have the object checked, review what ytt renders."
            } else if side.unbuilt_patches.iter().any(|patches| patch_may_set(finding, manifest, patches)) {
                "A kustomization may set it. Pass --kustomize, or set `kustomize: true` in .infragate.yaml."
            } else {
                continue;
            };
            (finding.severity, finding.remedy) = (Severity::Unchecked, remedy.into());
        }
    }
}

fn patch_may_set(finding: &Finding, manifest: &Manifest, patches: &UnbuiltPatches) -> bool {
    let is_named = || matches!(finding.path.0.last(), Some(Segment::Key(key)) if patches.text.contains(key.as_str()));
    patches.files.contains(&manifest.file.name) && !manifest.sets(&finding.path) && is_named()
}

/// To anything but ytt, its annotations are comments. An overlay therefore excuses only a field that the schema
/// requires, without which the cluster takes no object anyway.
fn ytt_may_set(finding: &Finding, manifest: &Manifest, templates: &[&SourceFile]) -> bool {
    let is_template = templates.iter().any(|file| ptr::eq(*file, manifest.file));
    let is_overlaid = || templates.iter().any(|file| is_near(file, manifest) && file.text.contains("#@overlay/"));
    is_template && manifest.is_computed_by_ytt(&finding.path)
        || finding.rule == REQUIRED_FIELD.id && (is_template || is_overlaid())
}

/// ytt is run on a folder, in which the overlays lie either among the manifests or in a folder of their own.
fn is_near(overlay: &SourceFile, manifest: &Manifest) -> bool {
    let own = folder_of(overlay.relative_path());
    let folder = own.parent().filter(|_| own.ends_with("overlays")).unwrap_or(own);
    manifest.file.relative_path().starts_with(folder)
}
