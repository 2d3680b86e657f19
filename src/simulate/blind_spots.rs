//! Reports what the cluster would judge, and manifests do not show.

use std::sync::Arc;

use super::kinds::{KnownKinds, judges};
use crate::engine::{ActiveTable, Finding, Review, Severity};
use crate::json::Json;
use crate::manifests::{Identity, field, kind_of};
use crate::text;

const VERSION: &str = "review.version";

pub(super) fn of(review: &Review, identity: &Identity, kinds: &KnownKinds) -> impl Iterator<Item = Finding> {
    let of_packs = kinds.packs(identity).filter_map(|pack| pack.blind_spot?(review));
    version(review, identity, kinds).into_iter().chain(of_packs)
}

/// An old object that the rules cannot read, and the finding that says so.
pub(super) struct Unconverted<'a> {
    pub old: Arc<Json<'a>>,
    pub finding: Finding,
}

/// Only the cluster can convert an old object to the version that rules compare it in. It is replaced
/// by the new one, so that the rules which need no old object still run.
pub(super) fn conversion<'a>(review: &mut Review<'a>, kinds: &KnownKinds) -> Option<Unconverted<'a>> {
    let old = kind_of(review.old.as_ref().filter(|old| old.get("apiVersion").is_some())?);
    let is_unreadable = |table: &ActiveTable| {
        judges(table, review.operation) && table.kind.matches(&review.kind) && !table.kind.matches(&old)
    };
    let identity = (old.version != review.kind.version).then(|| Identity::of(review.subject()))?;
    kinds.tables(&identity).find(|table| is_unreadable(table))?;
    let problem = format!("the old object is in version {}, so the two are not compared", text::quoted(&old.version));
    let finding = unchecked(VERSION, "apiVersion", &problem, "Use --live, where the cluster converts it.");
    Some(Unconverted { old: std::mem::replace(&mut review.old, review.object.clone())?, finding })
}

fn version(review: &Review, identity: &Identity, kinds: &KnownKinds) -> Option<Finding> {
    let is_served = |pack| kinds.tables(identity).any(|table| table.pack == pack && table.kind.matches(&review.kind));
    let mut of_other_versions = kinds.tables(identity).filter(|table| !table.kind.matches(&review.kind));
    let table = of_other_versions.find(|table| judges(table, review.operation) && !is_served(table.pack))?;
    let (pack, served) = (table.pack, table.kind.version?);
    let problem =
        format!("the {pack} rules read {} in {served}, not {}", identity.kind, text::quoted(&review.kind.version));
    let remedy = format!("Write it as {served}: the cluster would convert it to that, or refuse it.");
    Some(unchecked(VERSION, "apiVersion", &problem, &remedy))
}

/// The `capi` rules run on every version, but cannot tell what is wrong with an object whose fields they do not know.
pub(super) fn excuse_alpha_version(review: &Review, findings: &mut Vec<Finding>) {
    let version = &review.kind.version;
    if version.starts_with("v1alpha") && findings.extract_if(.., |it| it.rule.starts_with("capi.")).count() > 0 {
        let problem = format!("the capi rules read v1beta1 and v1beta2, not {}", text::quoted(version));
        findings.push(unchecked(
            VERSION,
            "apiVersion",
            &problem,
            "Write it in a version that Cluster API still serves.",
        ));
    }
}

fn unchecked(rule: &'static str, path: &str, problem: &str, remedy: &str) -> Finding {
    let mut finding = Finding::new(rule, Severity::Unchecked, problem, remedy);
    finding.path = field(path);
    finding
}
