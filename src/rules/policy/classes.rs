//! Whether a ClusterClass patches the template under review.

use wildmatch::WildMatch;

use crate::engine::{Context, Field, Kind, Outcome, Severity, Source, Stop};
use crate::rules::kinds::capi;

pub const CLUSTER_CLASS: Kind =
    Kind { name: "ClusterClass", resource: "clusterclasses", ..capi::CLUSTER.in_any_version() };

/// Read only for a template that breaks a policy, which is too rare to keep a cache for.
pub static CLUSTER_CLASSES: Source = Source {
    fields: &["spec.infrastructure", "spec.controlPlane", "spec.workers.machineDeployments", "spec.patches"],
    watched: false,
    ..Source::of(CLUSTER_CLASS)
};

/// What a class uses a template for, in the terms of a patch's `matchResources`.
#[derive(Clone, Copy)]
enum Purpose<'r> {
    InfrastructureCluster,
    ControlPlane,
    Workers(&'r str),
}

/// `None` if no class in sight uses the template.
pub fn is_patched(cx: &Context) -> Outcome<Option<bool>> {
    let classes = match cx.list(&CLUSTER_CLASSES.all().within(cx.namespace())) {
        // Manifests that show no such class are no reason to let the template through.
        Err(Stop::Unanswered(finding)) if finding.severity == Severity::Unchecked => Vec::new(),
        classes => classes?,
    };
    let kind = cx.object().get("kind").text();
    let uses = classes.into_iter().map(|class| class.get("spec")).flat_map(|class| {
        let is_patched_as = move |purpose| class.get("patches").items().any(|patch| selects(patch, kind, purpose));
        purposes(class, kind, cx.name()).map(is_patched_as)
    });
    Ok(uses.reduce(|one, other| one || other))
}

fn purposes<'r>(class: Field<'r>, kind: &'r str, name: &'r str) -> impl Iterator<Item = Purpose<'r>> {
    let of_cluster = [
        (class.get("infrastructure"), Purpose::InfrastructureCluster),
        (class.get("controlPlane"), Purpose::ControlPlane),
        (class.at("controlPlane.machineInfrastructure"), Purpose::ControlPlane),
    ];
    // Of each pair of spellings, the first is v1beta1's and the second v1beta2's.
    let of_workers = class.at("workers.machineDeployments").items().flat_map(|pool| {
        ["template.infrastructure", "infrastructure"]
            .map(|path| (pool.at(path), Purpose::Workers(pool.get("class").text())))
    });
    let is_ours = move |reference: Field| reference.get("kind").text() == kind && reference.get("name").text() == name;
    of_cluster.into_iter().chain(of_workers).filter_map(move |(holder, purpose)| {
        (is_ours(holder.get("ref")) || is_ours(holder.get("templateRef"))).then_some(purpose)
    })
}

/// An external patch may change any template.
fn selects(patch: Field, kind: &str, purpose: Purpose) -> bool {
    let mut selectors = patch.get("definitions").items().map(|definition| definition.get("selector"));
    patch.get("external").is_present()
        || selectors
            .any(|selector| selector.get("kind").text() == kind && covers(selector.get("matchResources"), purpose))
}

fn covers(resources: Field, purpose: Purpose) -> bool {
    let mut pools = resources.at("machineDeploymentClass.names").items();
    match purpose {
        _ if resources.is_absent() => true,
        Purpose::InfrastructureCluster => resources.get("infrastructureCluster").is_true(),
        Purpose::ControlPlane => resources.get("controlPlane").is_true(),
        Purpose::Workers(class) => pools.any(|glob| WildMatch::new(glob.text()).matches(class)),
    }
}
