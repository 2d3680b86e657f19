//! What the targets in `tests/.fuzz` do with their input. Each panics when something does not hold.

use std::sync::LazyLock;

use futures_util::FutureExt;
use jiff::Timestamp;
use serde_json::Value;

use crate::admission::{Malformed, Request};
use crate::arm::{ArmTemplate, Job, OPERATIONS};
use crate::engine::{Answer, Engine, Lookups, Phase, Query, parse_settings};
use crate::irsa::{self, ClusterConfig, Stacks};
use crate::manifests::{self, SourceFile};
use crate::packs::PACKS;
use crate::terraform::{Kubeconfigs, ReadOptions, TerraformPlan};

static EVERY_PACK: LazyLock<Engine> = LazyLock::new(|| {
    let mut values: Value = serde_saphyr::from_str(include_str!("../examples/values.yaml")).expect("the demo's values");
    Engine::new(PACKS, values["config"].take()).expect("the demo's settings")
});

struct EmptyCluster;

impl Lookups for EmptyCluster {
    async fn read(&self, _: &Query) -> Answer<'_> {
        Answer::Found(Vec::new())
    }
}

pub fn review(body: &[u8]) {
    let request = match Request::parse(body, Timestamp::UNIX_EPOCH) {
        Ok(request) if request.check_objects().is_ok() => request,
        Err(Malformed::Answerable(envelope, reason)) => return drop(envelope.refuse(400, &reason).expect("a refusal")),
        _ => return,
    };
    for phase in Phase::BOTH {
        let decision = EVERY_PACK.decide(phase, &request.review, &EmptyCluster).now_or_never().expect("nothing waits");
        serde_json::from_slice::<Value>(&request.answer(&decision).expect("an answer")).expect("the answer is JSON");
        for finding in &decision.findings {
            assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        }
        if let Ok(mut sent) = serde_json::from_slice::<Value>(body)
            && let Some(object) = sent.pointer_mut("/request/object")
        {
            json_patch::patch(object, &decision.patch()).expect("the patch applies");
        }
    }
}

pub fn manifests(input: &[u8]) {
    let files = [SourceFile { name: "-".into(), within_folder: None, text: String::from_utf8_lossy(input).into() }];
    let mut problems = Vec::new();
    for manifest in manifests::read(&files, &mut problems) {
        problems.extend(manifest.bad_metadata().into_iter().chain(manifest.unrendered_variable()));
        problems.push(manifest.problem("spec.clusterName", String::new()));
        crate::simulate::crd_defaults::apply(PACKS, &mut manifest.to_json());
    }
    for (line, span) in problems.iter().filter_map(|problem| problem.place.as_ref()?.excerpt()) {
        assert!(line.get(span).is_some());
    }
}

pub fn config(input: &[u8]) {
    drop(parse_settings(&String::from_utf8_lossy(input)).and_then(|settings| Engine::new(PACKS, settings)));
}

pub fn plan(input: &[u8]) {
    for kubeconfigs in [Kubeconfigs::Skip, Kubeconfigs::Read] {
        drop(
            TerraformPlan::read(input, ReadOptions { kubeconfigs, ..ReadOptions::default() }).map(|plan| plan.digest()),
        );
    }
}

pub fn arm(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let Ok(template) = ArmTemplate::parse(&text) else { return };
    for operation in OPERATIONS {
        let job = Job::new(operation, Vec::new(), false).or_else(|_| Job::new(operation, vec!["pool".into()], false));
        if let Ok(result) = job.expect("a job with or without pools").normalize(&template) {
            ArmTemplate::parse(&serde_json::to_string(&result).expect("JSON")).expect("the result is a template");
        }
    }
}

pub fn irsa(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    drop((ClusterConfig::parse(&text), Stacks::parse(&text)));
    let name = Value::from("kept");
    if let Some(named) = irsa::RoleTemplate::parse(&text).ok().and_then(|(template, _)| template.with_role_name(&name))
    {
        let (reread, _) = irsa::RoleTemplate::parse(&named.to_json()).expect("the result is a template");
        assert_eq!(reread.role_name(), Some(&name));
    }
}
