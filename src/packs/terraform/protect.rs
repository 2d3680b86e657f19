//! The rules that close the ways round an approval, on objects that ask for it.

use std::collections::BTreeSet;

use super::object::{HOW_TO_ANNOTATE, Release, has_protection, is_protected, pending_plan};
use crate::engine::{Field, Hook, Rule, Shape};
use crate::packs::marks::{ALLOW_DESTROY, PROTECT};
use crate::text;

pub const BYPASS: Rule = Rule::new(
    "terraform.protect.bypass",
    "An object marked `infragate.io/protect: \"true\"` cannot be given `approvePlan: auto`, `force`, \
     `backendConfig.disable`, `cloud` or a `storeReadablePlan` other than `json`. Its `approvePlan` can name only the \
     pending plan, by its whole id. The Branch Planner's plan-only copies are exempt.",
    "Each of these lets tofu-controller apply a plan that infragate has not checked.",
    |cx| {
        if !is_protected(cx) || cx.is_being_deleted() || is_branch_plan(cx.object()) {
            return Ok(());
        }
        let was_checked = has_protection(cx.object().old()) && !is_branch_plan(cx.object().old());
        for bypass in &BYPASSES {
            let field = cx.spec().at(bypass.field);
            if (bypass.is_on)(field) && !(was_checked && (bypass.is_on)(field.old())) {
                field.deny(format!("{}, which {PROTECT} forbids", bypass.effect), bypass.remedy);
            }
        }
        let approval = cx.spec().get("approvePlan");
        let is_new = approval.has_changed(&Shape::Scalar);
        if is_new && !is_neutral(approval) && !is_auto(approval) && approval.str() != pending_plan(cx) {
            let remedy = match pending_plan(cx) {
                Some(id) => format!("Give its whole id, {}.", text::quoted(id)),
                None => "Leave it empty until status.plan.pending shows a plan.".into(),
            };
            approval.deny(format!("can only approve the pending plan under {PROTECT}"), remedy);
        }
        Ok(())
    },
);

/// The Branch Planner copies an object for each pull request, labels included, and stores that plan as text.
///
/// Anyone can set its label, so the spec must also be one under which the controller applies nothing.
fn is_branch_plan(object: Field) -> bool {
    let spec = object.get("spec");
    object.label("infra.weave.works/branch-planner").text() == "true"
        && spec.get("planOnly").is_true()
        && !spec.get("force").is_true()
        && is_neutral(spec.get("approvePlan"))
}

/// A setting under which the controller applies plans that were not read at their approval.
struct Bypass {
    field: &'static str,
    is_on: fn(Field) -> bool,
    effect: &'static str,
    remedy: &'static str,
}

const BYPASSES: [Bypass; 5] = [
    Bypass {
        field: "approvePlan",
        is_on: is_auto,
        effect: "applies every plan unchecked",
        remedy: "Clear it, and approve each plan by its id.",
    },
    Bypass {
        field: "force",
        is_on: |field| field.is_true(),
        effect: "applies plans without approval",
        remedy: "Set it to false.",
    },
    Bypass {
        field: "storeReadablePlan",
        is_on: |field| field.text() != "json",
        effect: "leaves no plan that can be checked",
        remedy: "Set it to json.",
    },
    Bypass {
        field: "backendConfig.disable",
        is_on: |field| field.is_true(),
        effect: "applies without a stored plan",
        remedy: "Set it to false.",
    },
    Bypass {
        field: "cloud",
        is_on: |field| field.is_present(),
        effect: "plans and applies outside the cluster",
        remedy: "Remove it.",
    },
];

/// The fields that do not alter what a plan contains.
const NOT_INPUTS: [&str; 8] = [
    "approvePlan",
    "planOnly",
    "force",
    "suspend",
    "interval",
    "retryInterval",
    "storeReadablePlan",
    "destroyResourcesOnDeletion",
];

pub const INPUTS: Rule = Rule::new(
    "terraform.protect.inputs",
    "While `spec.approvePlan` holds an approval, the inputs of a protected object, such as `vars`, cannot change. An \
     object that is not protected gets a warning if one request both changes its inputs and approves a plan.",
    "An approval covers every later plan of the same source revision, so tofu-controller would apply the new plan \
     unchecked.",
    |cx| {
        let (spec, protected) = (cx.spec(), is_protected(cx));
        if cx.is_being_deleted() || is_neutral(spec.get("approvePlan")) || !(protected || Release::of(cx).is_some()) {
            return Ok(());
        }
        let keys: BTreeSet<_> = spec.members().chain(spec.old().members()).map(|(key, _)| key).collect();
        let inputs = keys.into_iter().filter(|key| !NOT_INPUTS.contains(key)).map(|key| spec.member(key));
        for input in inputs.filter(|input| input.has_changed(&Shape::Scalar)) {
            let problem = "would be applied unchecked, because spec.approvePlan still holds an approval";
            let remedy = "Clear spec.approvePlan along with this change, then approve the new plan.";
            // Inputs hold credentials.
            if protected { input.deny(problem, remedy) } else { input.warn(problem, remedy) }.hide_value();
        }
        Ok(())
    },
);

pub const DELETION: Rule = Rule::new(
    "terraform.protect.delete",
    "A protected object with `spec.destroyResourcesOnDeletion` can be deleted only once it has the annotation \
     `infragate.io/allow-destroy: on-deletion`.",
    "tofu-controller would destroy everything that the object manages, without asking for an approval.",
    |cx| {
        let destroys = cx.spec().get("destroyResourcesOnDeletion");
        if is_protected(cx) && destroys.is_true() && cx.annotation(ALLOW_DESTROY).text() != "on-deletion" {
            destroys.deny(
                "makes this deletion destroy everything that a protected object manages, with no approval",
                format!(
                    "Set it to false first. If the destruction is intended, set the annotation \
                     {ALLOW_DESTROY}=on-deletion before you remove the object. {HOW_TO_ANNOTATE}"
                ),
            );
        }
        Ok(())
    },
)
.registered_as(&DESTROYING_DELETIONS);

/// Other objects can be deleted while infragate is down.
const DESTROYING_DELETIONS: Hook = Hook {
    name: "deletion",
    fails_open: false,
    condition: Some(
        "oldObject.?spec.?destroyResourcesOnDeletion.orValue(false) == true && \
         (oldObject.metadata.?labels[?'infragate.io/protect'].orValue('') == 'true' || \
         oldObject.metadata.?annotations[?'infragate.io/protect'].orValue('') == 'true')",
    ),
};

fn is_auto(approval: Field) -> bool {
    approval.text() == "auto"
}

/// Whether `approvePlan` approves nothing. `replan…` asks the controller for a new plan.
fn is_neutral(approval: Field) -> bool {
    matches!(approval.text(), "" | "disable") || approval.text().starts_with("replan")
}
