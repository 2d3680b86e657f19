//! Where each kind must set its own tags, and where it can override the ones that it inherits.

use crate::engine::{Binding, Field, Rule};
use crate::packs::policy::enforce::{bind, enforce};
use crate::packs::policy::settings::Policy;
use crate::packs::policy::subject::{Form, Subject};
use crate::packs::policy::violation::{Standing, Violation, Violations};
use crate::text;

pub const REQUIRED: Binding = bind(Rule::new(
    "policy.required-tags",
    "Each key in a policy's `requiredTags` must have a value on a cluster, and on anything that does not inherit the \
     cluster's tags. An object that inherits them cannot override one with an empty value.",
    "AWS resources without your organisation's tags cannot be traced to an owner or a budget.",
    |cx| enforce(cx, find_missing),
));

pub const VALUES: Binding = bind(
    Rule::new(
        "policy.tag-values",
        "Wherever a tag in a policy's `tagValues` is set or overridden, its value must match one of that tag's patterns.",
        "A tag with a value that nobody knows is of no more use to billing or access control than a missing one.",
        |cx| enforce(cx, find_wrong_values),
    )
    .needs_key("tagValues"),
);

/// Giant Swarm makes a tag of each label of a Cluster that starts with this.
const GIANTSWARM_TAG: &str = "tag.provider.giantswarm.io/";

/// What a map of tags is to the AWS resources that get it.
#[derive(Clone, Copy, PartialEq)]
enum TagRole {
    OfCluster,
    /// The cluster's tags are not inherited.
    Standalone,
    Overrides,
    /// CAPA fills it with what it finds in AWS.
    WrittenBack,
    /// CAPA ignores it, and overwrites it once the resource exists.
    Ignored,
}

fn for_each_map<'r>(subject: Subject<'r>, mut visit: impl FnMut(Field<'r>, TagRole)) {
    let (spec, own) = (subject.spec, subject.spec.get("additionalTags"));
    match subject.form {
        Form::Ec2Cluster | Form::EksControlPlane => {
            visit(own, TagRole::OfCluster);
            for subnet in spec.at("network.subnets").items() {
                let exists = subnet.get("id").text().starts_with("subnet-");
                visit(subnet.get("tags"), if exists { TagRole::WrittenBack } else { TagRole::Overrides });
            }
            let vpc = spec.at("network.vpc");
            visit(vpc.get("tags"), if vpc.get("id").is_set() { TagRole::WrittenBack } else { TagRole::Ignored });
            if let Some(provider) = spec.get("oidcIdentityProviderConfig").present() {
                visit(provider.get("tags"), TagRole::Standalone);
            }
        }
        Form::FargateProfile => visit(own, TagRole::Standalone),
        Form::Instance => {
            visit(own, TagRole::Overrides);
            visit(spec.at("dynamicHostAllocation.tags"), TagRole::Overrides);
        }
        Form::AutoScalingGroup | Form::NodeGroup => visit(own, TagRole::Overrides),
        _ => {}
    }
}

pub fn find_missing<'r>(policy: &Policy, subject: Subject<'r>, found: &mut Violations<'r>) {
    const MISSING: &str = "the policy requires this tag";
    for_each_map(subject, |tags, role| {
        let (problem, remedy) = match role {
            TagRole::OfCluster => (MISSING, "Give it a value."),
            TagRole::Standalone => (MISSING, "Give it a value here: the cluster's tags are not inherited."),
            TagRole::Overrides => (
                "the policy requires this tag, and a blank overrides the cluster's value",
                "Give it a value, or remove it.",
            ),
            TagRole::WrittenBack | TagRole::Ignored => return,
        };
        let blank = policy.required_tags.iter().map(|key| tags.member(key)).filter(|tag| tag.text().trim().is_empty());
        let at_fault = blank.filter(|tag| role != TagRole::Overrides || tag.is_present());
        found.add_all(at_fault.map(|tag| Violation::new(tag, problem, remedy)));
    });
}

pub fn find_wrong_values<'r>(policy: &Policy, subject: Subject<'r>, found: &mut Violations<'r>) {
    let mut check = |tags: Field<'r>, prefix: &str, standing| {
        for (key, allowed) in &policy.tag_values {
            let tag = tags.member(&format!("{prefix}{key}"));
            if let Some(value) = tag.str().filter(|value| !allowed.allow(value)) {
                let problem =
                    format!("{} is not allowed: the policy limits this tag to {allowed}", text::quoted(value));
                found.add(Violation::new(tag, problem, "Set an allowed value.").standing(standing));
            }
        }
    };
    if subject.form == Form::Cluster {
        check(subject.object.at("metadata.labels"), GIANTSWARM_TAG, Standing::Breach);
    }
    for_each_map(subject, |tags, role| {
        let written_back = Standing::Excused("Do so in AWS. CAPA copies these tags from there, so they are admitted.");
        check(tags, "", if role == TagRole::WrittenBack { written_back } else { Standing::Breach });
    });
}
