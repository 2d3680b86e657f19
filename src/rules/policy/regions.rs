use super::limit::{Limit, Unset};
use crate::engine::{Binding, CREATE_UPDATE, Context, Outcome, Rule};

const REGIONS: Limit = Limit { noun: "region", globs: |policy| &policy.regions };

const fn rule(check: fn(&Context) -> Outcome) -> Binding {
    let doc = "The region is set, and matches a policy's `regions`. A template that a ClusterClass patches only warns.";
    Rule::new("policy.regions", doc, check).on(CREATE_UPDATE)
}

pub const OF_CAPA: Binding = rule(|cx| REGIONS.check(cx, cx.spec().get("region"), Unset::Violates));

pub const OF_GIANTSWARM: Binding = rule(|cx| REGIONS.check(cx, cx.spec().at("provider.region"), Unset::Violates));
