//! Where each kind keeps its instance types, and what it launches when they are unset.

use super::limit::{Limit, Unset};
use crate::engine::{Binding, CREATE_UPDATE, Context, Field, Outcome, Rule};

const INSTANCE_TYPES: Limit = Limit { noun: "instance type", globs: |policy| &policy.instance_types };

const fn rule(check: fn(&Context) -> Outcome) -> Binding {
    let doc = "Each instance type matches a policy's `instanceTypes`. An AWSMachine that a controller makes, and a \
               template that a ClusterClass patches, only warn.";
    Rule::new("policy.instance-types", doc, check).on(CREATE_UPDATE)
}

fn check(cx: &Context, holder: Field, unset: Unset) -> Outcome {
    INSTANCE_TYPES.check(cx, holder.get("instanceType"), unset)
}

pub const OF_MACHINE: Binding = rule(|cx| check(cx, cx.spec(), Unset::Violates));

pub const OF_BASTION: Binding = rule(|cx| {
    let bastion = cx.spec().get("bastion");
    let unset = match (bastion.get("enabled").is_true(), cx.spec().get("region").text()) {
        (false, _) => Unset::Unused,
        (true, "us-east-1") => Unset::Means("t2.micro"),
        (true, _) => Unset::Means("t3.micro"),
    };
    check(cx, bastion, unset)
});

pub const OF_POOL: Binding = rule(|cx| {
    let mut overrides = cx.spec().at("mixedInstancesPolicy.overrides").items();
    let unset = if overrides.len() == 0 { Unset::Violates } else { Unset::Unused };
    check(cx, cx.spec().get("awsLaunchTemplate"), unset)?;
    overrides.try_for_each(|entry| check(cx, entry, Unset::Violates))
});

pub const OF_MANAGED_POOL: Binding = rule(|cx| {
    const EKS_DEFAULT: Unset = Unset::Means("t3.medium");
    let (pool, template) = (cx.spec(), cx.spec().get("awsLaunchTemplate"));
    let template_decides = template.is_present() && pool.get("instanceType").is_unset();
    let (deciding, other) = if template_decides { (template, pool) } else { (pool, template) };
    check(cx, deciding, EKS_DEFAULT)?;
    check(cx, other, Unset::Unused)
});

// Which of these two holds the masters' type depends on the release.
pub const OF_GIANTSWARM_MASTER: Binding = rule(|cx| check(cx, cx.spec().at("provider.master"), Unset::Unused));
pub const OF_GIANTSWARM_CONTROL_PLANE: Binding = rule(|cx| check(cx, cx.spec(), Unset::Unused));

pub const OF_GIANTSWARM_WORKER: Binding = rule(|cx| check(cx, cx.spec().at("provider.worker"), Unset::Violates));
