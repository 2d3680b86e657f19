//! Where each kind says how large a pool is, or may become.

use crate::capi::topology::{ClusterClass, Topology};
use crate::engine::{Binding, Context, Field, Outcome, Rule};
use crate::packs::policy::copies;
use crate::packs::policy::enforce::{bind, enforce_unless};
use crate::packs::policy::settings::Policy;
use crate::packs::policy::sources::{AUTOSCALER_MAX, AUTOSCALER_MIN, MACHINE_DEPLOYMENTS, MACHINE_POOLS, scaled};
use crate::packs::policy::subject::{Form, Subject};
use crate::packs::policy::violation::{Extent, Violation, Violations};
use crate::{capi, text};

/// With this on a MachinePool, CAPA copies the size of the group in AWS into `replicas`.
const REPLICAS_MANAGED_BY: &str = "cluster.x-k8s.io/replicas-managed-by";

pub const RULE: Binding = bind(
    Rule::new(
        "policy.max-pool-size",
        "A pool's replicas, scaling limits and autoscaler annotations cannot exceed the `maxPoolSize` of any policy that \
         applies. A pool that shrinks towards the limit only warns.",
        "Without a limit, one mistyped number can launch hundreds of machines.",
        |cx| enforce_unless(cx, find, |violation| excuse_of_controller(cx, violation.field)),
    )
    .needs_key("maxPoolSize"),
);

pub fn find<'r>(policy: &Policy, subject: Subject<'r>, found: &mut Violations<'r>) {
    let Some(limit) = policy.max_pool_size.map(|limit| i64::from(limit.get())) else { return };
    // `pool` tells the pools of one object apart, and `setting` the sizes of one pool.
    let mut check = |pool: &str, setting: &str, field: Field<'r>, size: Option<i64>| {
        if let Some(size) = size.filter(|size| *size > limit) {
            let problem = format!("{size} is too many{pool}: the policy limits pools to {limit} machines");
            let violation = Violation::new(field, problem, "Lower it.");
            found.add(violation.measuring(format!("{setting}{pool}"), Extent::Amount(size)));
        }
    };
    let mut check_pool = |pool: &str, holder: Field<'r>, numbers: &[&'static str], metadata: Option<Field<'r>>| {
        numbers.iter().for_each(|path| check(pool, path, holder.at(path), holder.at(path).int()));
        let Some(annotations) = metadata.and_then(|metadata| metadata.get("annotations").present()) else { return };
        for key in [AUTOSCALER_MIN, AUTOSCALER_MAX] {
            let bound = annotations.get(key);
            check(pool, key, bound, bound.text().parse().ok());
        }
    };
    let (object, spec) = (subject.object, subject.spec);
    match subject.form {
        Form::Pool => check_pool("", spec, &["replicas"], Some(object.get("metadata"))),
        Form::Scale => check_pool("", spec, &["replicas"], None),
        Form::AutoScalingGroup => check_pool("", spec, &["minSize", "maxSize"], None),
        Form::NodeGroup => check_pool("", spec, &["scaling.minSize", "scaling.maxSize"], None),
        Form::GiantSwarmPool => check_pool("", spec, &["nodePool.scaling.min", "nodePool.scaling.max"], None),
        Form::Cluster => {
            for pool in Topology::of(object).into_iter().flat_map(Topology::workers) {
                let name = format!(" for pool {}", text::quoted(pool.name()));
                check_pool(&name, pool.field, &["replicas"], Some(pool.metadata()));
            }
        }
        Form::ClusterClass => {
            for pool in ClusterClass::of(object).workers() {
                check_pool(
                    &format!(" for class {}", text::quoted(pool.class())),
                    pool.field,
                    &[],
                    Some(pool.metadata()),
                );
            }
        }
        _ => {}
    }
}

/// A controller goes on setting `replicas` within the bounds that it had before the policy. Those are what is reported.
fn excuse_of_controller(cx: &Context, field: Field) -> Outcome<Option<&'static str>> {
    let (replicas, kind) = (cx.spec().get("replicas"), cx.object().get("kind").text());
    if field.path() != replicas.path() {
        return Ok(None);
    }
    if copies::is_by_topology(cx) {
        return Ok(Some(copies::SAID_BY_CLUSTER));
    }
    let mut stored = cx.object().old();
    if Subject::of(cx.object()).is_some_and(|subject| subject.form == Form::Scale) {
        stored = scaled(cx, &MACHINE_DEPLOYMENTS)?.or(scaled(cx, &MACHINE_POOLS)?).unwrap_or(stored);
    }
    let is_managed = |pool: Field| pool.annotation(REPLICAS_MANAGED_BY).str().is_some_and(|by| by != "false");
    Ok(if kind == capi::MACHINE_POOL.name && is_managed(stored) && is_managed(cx.object()) {
        Some("Do so in the pool's scaling limits. CAPA copies this number from AWS, so it is admitted.")
    } else if stored.annotation(AUTOSCALER_MAX).text().parse::<i64>().ok() >= replicas.int() {
        Some("Do so in the autoscaler's annotations. They allowed this size before, so it is admitted.")
    } else {
        None
    })
}
