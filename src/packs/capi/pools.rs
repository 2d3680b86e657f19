//! Rules that MachineDeployments, MachineSets and MachinePools share.

use super::selector;
use crate::capi::layout::Machines;
use crate::engine::{Context, Field, Outcome, Rule};

const MIN_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
const MAX_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";
const SKIPPED_CHECKS: &str = "machineset.cluster.x-k8s.io/skip-preflight-checks";
const PREFLIGHT_CHECKS: [&str; 5] =
    ["All", "ControlPlaneIsStable", "ControlPlaneVersionSkew", "KubeadmVersionSkew", "KubernetesVersionSkew"];

pub const DEFAULT_REPLICAS: Rule = Rule::new(
    "capi.common.default-replicas",
    "Sets absent `replicas` to 1. With both of the autoscaler's size annotations, it takes the former count, moved \
     into their range, or else their minimum.",
    "A manifest can then leave the count to the autoscaler without resetting it.",
    |cx| {
        let replicas = cx.spec().get("replicas");
        let (min, max) = (cx.annotation(MIN_SIZE), cx.annotation(MAX_SIZE));
        if replicas.is_absent() && min.is_present() && max.is_present() {
            let (min, max) = (size(min)?, size(max)?);
            replicas.set(replicas.old().int().filter(|former| *former >= min).map_or(min, |former| former.min(max)));
        } else if replicas.is_absent() {
            replicas.set(1);
        }
        Ok(())
    },
);

fn size(annotation: Field) -> Outcome<i64> {
    let parsed = annotation.text().parse::<i32>().map(i64::from);
    parsed.map_err(|_| annotation.deny("is not a whole number", "Write a number of machines, in quotes.").stop())
}

pub const SELECTOR: Rule = Rule::new(
    "capi.common.selector",
    "The selector is valid, and selects the labels of the template.",
    "The pool would not count the machines that it makes, and would make more without end.",
    |cx| {
        let (selector, labels) = (cx.spec().get("selector"), template_labels(cx));
        if selector::check(selector)
            && let Some(term) = selector::unmet_term(selector, labels)
        {
            let problem = format!("do not match {}, which is {term}", term.path());
            labels.deny(problem, "Give the template the labels that the selector asks for.");
        }
        Ok(())
    },
);

pub const SKIPPED_PREFLIGHT_CHECKS: Rule = Rule::new(
    "capi.common.skipped-preflight-checks",
    "The annotation `machineset.cluster.x-k8s.io/skip-preflight-checks` lists only checks that exist.",
    "A misspelt check would still run, and hold new machines back.",
    |cx| {
        let skipped = cx.annotation(SKIPPED_CHECKS);
        if skipped.non_empty().is_some_and(|list| list.split(',').any(|name| !PREFLIGHT_CHECKS.contains(&name.trim())))
        {
            let remedy = format!("List any of {}, with commas between them.", PREFLIGHT_CHECKS.join(", "));
            skipped.deny("names a check that does not exist", remedy);
        }
        Ok(())
    },
);

/// Gives the machines a label, and selects them by it.
pub fn select_by(cx: &Context, key: &str, value: &str) {
    cx.spec().at("selector.matchLabels").member(key).set(value);
    template_labels(cx).member(key).set(value);
}

fn template_labels<'r>(cx: &'r Context) -> Field<'r> {
    Machines::of(cx.object()).metadata().get("labels")
}
