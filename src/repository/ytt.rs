//! ytt's templates and overlays. They are valid YAML, so their objects are judged, but they lack what ytt fills in.

use super::side::SideFiles;
use super::tree::folder_of;
use crate::engine::{Finding, Severity};
use crate::manifests::{Manifest, SourceFile, is_ytt_template};
use crate::simulate::{JudgedObject, REQUIRED_FIELD};

/// Turns the denial of a value that ytt computes, or that it may add, into "not checked".
///
/// To anything else, ytt's annotations are comments. An overlay therefore excuses only a field that the schema
/// requires, without which the cluster takes no object anyway.
pub(super) fn allow_for_gaps(side: &SideFiles, results: &mut [JudgedObject]) {
    let is_denial = |finding: &Finding| finding.severity == Severity::Denial;
    let mut denied = results.iter_mut().filter(|it| it.verdict.findings.iter().any(is_denial)).peekable();
    if denied.peek().is_none() {
        return;
    }
    let templates = Vec::from_iter(side.plain.iter().filter(|file| is_ytt_template(&file.text)));
    let overlays = Vec::from_iter(templates.iter().filter(|file| file.text.contains("#@overlay/")));
    for judged in denied {
        let Some(manifest) = judged.manifest else { continue };
        let is_template = templates.iter().any(|file| std::ptr::eq(*file, manifest.file));
        for finding in judged.verdict.findings.iter_mut().filter(|finding| is_denial(finding)) {
            let may_be_added = || is_template || overlays.iter().any(|overlay| is_near(overlay, manifest));
            if is_template && manifest.is_computed_by_ytt(&finding.path)
                || finding.rule == REQUIRED_FIELD.id && may_be_added()
            {
                finding.severity = Severity::Unchecked;
                finding.remedy = "ytt may set it. To have the object checked, review what ytt renders.".into();
            }
        }
    }
}

/// ytt is run on a folder, in which the overlays lie either among the manifests or in a folder of their own.
fn is_near(overlay: &SourceFile, manifest: &Manifest) -> bool {
    let own = folder_of(overlay.relative_path());
    let folder = own.parent().filter(|_| own.ends_with("overlays")).unwrap_or(own);
    manifest.file.relative_path().starts_with(folder)
}
