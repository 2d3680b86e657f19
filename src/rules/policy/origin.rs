//! Objects that only earn a warning, because the policy is enforced a step before or after them.

use super::classes::{self, CLUSTER_CLASS};
use crate::engine::{Context, Outcome};
use crate::rules::kinds::capa;

/// Cluster API puts this on what it makes from a template.
const CLONED_FROM: &str = "cluster.x-k8s.io/cloned-from-name";
/// The kinds whose controllers make AWSMachines.
const MACHINE_MAKERS: &[&str] = &["MachineSet", "KubeadmControlPlane", "AWSMachinePool"];

/// A sentence that says why a violation in this object is let through.
pub fn excuse(cx: &Context) -> Outcome<Option<&'static str>> {
    let kind = cx.object().get("kind").text();
    if kind == capa::AWS_MACHINE.name && (cx.annotation(CLONED_FROM).is_present() || is_owned_by(cx, MACHINE_MAKERS)) {
        return Ok(Some("Do so in this machine's template; it is admitted so that nodes can still be replaced."));
    }
    // An owner that is out of sight, as in the review of one exported file, gets the benefit of the doubt.
    let is_patched = kind.ends_with("Template")
        && classes::is_patched(cx)?.unwrap_or_else(|| is_owned_by(cx, &[CLUSTER_CLASS.name]));
    Ok(is_patched.then_some("Unless a ClusterClass patches it, what is made from this template will be refused."))
}

fn is_owned_by(cx: &Context, kinds: &[&str]) -> bool {
    cx.object().at("metadata.ownerReferences").items().any(|owner| kinds.contains(&owner.get("kind").text()))
}
