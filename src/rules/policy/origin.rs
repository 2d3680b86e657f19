//! Objects that only earn a warning, because the policy is enforced a step before or after them.

use crate::engine::{Context, Field, Kind, Outcome, Severity, Source, Stop};
use crate::rules::kinds::{capa, capi};

/// Cluster API puts this on what it makes from a template.
const CLONED_FROM: &str = "cluster.x-k8s.io/cloned-from-name";
/// The kinds whose controllers make AWSMachines.
const MACHINE_MAKERS: &[&str] = &["MachineSet", "KubeadmControlPlane", "AWSMachinePool"];

const CLUSTER_CLASS: Kind = Kind { name: "ClusterClass", resource: "clusterclasses", ..capi::CLUSTER.in_any_version() };

/// Read only for a template that breaks a policy, which is too rare to keep a cache for.
pub static CLUSTER_CLASSES: Source = Source {
    fields: &["spec.controlPlane.machineInfrastructure", "spec.workers.machineDeployments", "spec.patches"],
    watched: false,
    ..Source::of(CLUSTER_CLASS)
};

/// A sentence that says why a violation in this object is let through.
pub fn excuse(cx: &Context) -> Outcome<Option<&'static str>> {
    let is = |kind: Kind| cx.object().get("kind").text() == kind.name;
    if is(capa::AWS_MACHINE) && (cx.annotation(CLONED_FROM).is_present() || is_owned_by(cx, MACHINE_MAKERS)) {
        return Ok(Some("Do so in this machine's template; it is admitted so that nodes can still be replaced."));
    }
    // Nothing but a ClusterClass uses the first two.
    let is_patched = is(capa::AWS_CLUSTER_TEMPLATE)
        || is(capa::AWS_MANAGED_CONTROL_PLANE_TEMPLATE)
        || is(capa::AWS_MACHINE_TEMPLATE) && (is_owned_by(cx, &[CLUSTER_CLASS.name]) || is_patched_by_a_class(cx)?);
    Ok(is_patched.then_some("Unless a ClusterClass patches it, what is made from this template will be refused."))
}

fn is_owned_by(cx: &Context, kinds: &[&str]) -> bool {
    cx.object().at("metadata.ownerReferences").items().any(|owner| kinds.contains(&owner.get("kind").text()))
}

/// A class owns its templates only once Cluster API has seen both.
fn is_patched_by_a_class(cx: &Context) -> Outcome<bool> {
    let classes = match cx.list(&CLUSTER_CLASSES.all().within(cx.namespace())) {
        // Manifests that show no such class are no reason to let the template through.
        Err(Stop::Unanswered(finding)) if finding.severity == Severity::Unchecked => Vec::new(),
        classes => classes?,
    };
    let mut specs = classes.into_iter().map(|class| class.get("spec"));
    Ok(specs.any(|spec| uses(spec, cx.name()) && spec.get("patches").items().any(may_patch_machines)))
}

fn uses(class: Field, template: &str) -> bool {
    let pools = class.at("workers.machineDeployments").items();
    let of_workers = pools.flat_map(|pool| [pool.at("template.infrastructure"), pool.get("infrastructure")]);
    let holders = of_workers.chain([class.at("controlPlane.machineInfrastructure")]);
    // v1beta1 says `ref`, and v1beta2 `templateRef`.
    let mut references = holders.flat_map(|holder| [holder.get("ref"), holder.get("templateRef")]);
    references.any(|reference| is_of_machines(reference) && reference.get("name").text() == template)
}

fn may_patch_machines(patch: Field) -> bool {
    patch.get("external").is_present()
        || patch.get("definitions").items().any(|definition| is_of_machines(definition.get("selector")))
}

fn is_of_machines(reference: Field) -> bool {
    reference.get("kind").text() == capa::AWS_MACHINE_TEMPLATE.name
}
