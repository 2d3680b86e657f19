use super::limit::{policies, report};
use crate::engine::{Binding, CREATE_UPDATE, Rule};

pub const REQUIRED: Binding = Rule::new(
    "policy.required-tags",
    "Each key of a policy's `requiredTags` has a value in `spec.additionalTags`, from which the cluster's AWS \
     resources inherit it.",
    |cx| {
        for policy in policies(cx) {
            for key in &policy.required_tags {
                let tag = cx.spec().get("additionalTags").get(key);
                if tag.text().trim().is_empty() {
                    report(cx, policy, tag, "the policy requires this tag".into(), "Give it a value.")?;
                }
            }
        }
        Ok(())
    },
)
.on(CREATE_UPDATE);
