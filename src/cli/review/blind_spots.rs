//! What the cluster would judge and manifests do not show.

use super::known::{Known, judges};
use crate::config::PackName;
use crate::engine::{ActiveTable, Finding, Review, Severity};
use crate::manifests::{Identity, field, is_stored, kind_of};
use crate::rules::kinds::capi;
use crate::text;

const VERSION: &str = "review.version";
const TOPOLOGY: &str = "review.topology";
const PLAN: &str = "review.terraform-plan";

pub(super) fn of(review: &Review, identity: &Identity, known: &Known) -> impl Iterator<Item = Finding> {
    [version(review, identity, known), topology(review, identity), plan(review, identity, known)].into_iter().flatten()
}

/// Only the cluster can convert an old object to the version that rules compare it in. It is replaced
/// by the new one, so that the rules which need no old object still run.
pub(super) fn conversion(review: &mut Review, identity: &Identity, known: &Known) -> Option<Finding> {
    let old = kind_of(review.old.as_ref().filter(|old| old.get("apiVersion").is_some())?);
    let is_unreadable = |table: &ActiveTable| {
        judges(table, review.operation) && table.kind.matches(&review.kind) && !table.kind.matches(&old)
    };
    known.tables(identity).find(|table| is_unreadable(table))?;
    let problem = format!("the old object is in version {}, so the two are not compared", text::quoted(&old.version));
    review.old.clone_from(&review.object);
    Some(unchecked(VERSION, "apiVersion", &problem, "Use --live, where the cluster converts it."))
}

fn version(review: &Review, identity: &Identity, known: &Known) -> Option<Finding> {
    let is_served = |pack| known.tables(identity).any(|table| table.pack == pack && table.kind.matches(&review.kind));
    let table = known.tables(identity).find(|table| judges(table, review.operation) && !is_served(table.pack))?;
    let (pack, served) = (table.pack.name(), table.kind.version?);
    let problem =
        format!("the {pack} rules read {} in {served}, not {}", identity.kind, text::quoted(&review.kind.version));
    let remedy = format!("Write it as {served}: the cluster would convert it to that, or refuse it.");
    Some(unchecked(VERSION, "apiVersion", &problem, &remedy))
}

fn topology(review: &Review, identity: &Identity) -> Option<Finding> {
    (identity.is_a(&capi::CLUSTER) && changes(review, "spec.topology")).then(|| {
        let problem = "the objects that Cluster API will make from this are not in the manifests";
        let remedy = "The webhook judges them when they are made: watch the Cluster's TopologyReconciled condition.";
        unchecked(TOPOLOGY, "spec.topology", problem, remedy)
    })
}

/// Which plan is waiting stands in the status.
fn plan(review: &Review, identity: &Identity, known: &Known) -> Option<Finding> {
    let old = review.old.as_ref().filter(|old| !is_stored(old) && old.get("status").is_none())?;
    known.tables(identity).find(|table| table.pack == PackName::Terraform)?;
    let spec = review.object.as_ref()?.get("spec")?;
    let is_true = |key| spec.get(key).is_some_and(|value| !value.is_zero());
    let approval = spec.text_at("approvePlan").unwrap_or_default();
    let releases = approval != "disable" && (is_true("force") || !is_true("planOnly") && !approval.is_empty());
    let cause = ["approvePlan", "force", "planOnly"]
        .into_iter()
        .find(|key| spec.get(key) != old.get("spec").and_then(|old| old.get(key)));
    cause.filter(|_| releases).map(|key| {
        let remedy = "Use --live, which reads the plan.";
        unchecked(PLAN, &format!("spec.{key}"), "this may release a plan that is waiting in the cluster", remedy)
    })
}

fn changes(review: &Review, path: &str) -> bool {
    review.object.as_ref().is_some_and(|object| object.at(path) != review.old.as_ref().and_then(|old| old.at(path)))
}

fn unchecked(rule: &'static str, path: &str, problem: &str, remedy: &str) -> Finding {
    let mut finding = Finding::new(rule, Severity::Unchecked, problem, remedy);
    finding.path = field(path);
    finding
}
