//! For programs. The shape is a contract, which `docs/reference/review-output.md` describes.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::contents::ReviewReport;
use super::credentials;
use super::impact::{ClusterImpact, Group};
use super::streamed::Streamed;
use super::summary::Summary;
use crate::engine::{Finding, Waiver};
use crate::impact::Cause;
use crate::json::Path;
use crate::manifests::{InputError, SourcePlace};
use crate::simulate::{FilledDefault, JudgedObject, UserField};
use crate::text::write_json;

#[derive(Serialize)]
struct Root<'a, O, I> {
    objects: O,
    impact: I,
    errors: Vec<Value>,
    preexisting: Vec<Value>,
    summary: &'a Summary,
}

pub fn write(out: &mut impl Write, report: &ReviewReport) -> io::Result<()> {
    let objects = Streamed(|| report.objects.iter().map(object));
    let [errors, preexisting] = [report.errors, report.preexisting].map(|all| all.iter().map(error).collect());
    let clusters = || report.impact.iter().flat_map(|impact| &impact.clusters);
    let impact = Streamed(|| clusters().flat_map(|cluster| cluster.groups.iter().map(|it| group(cluster, it))));
    write_json(out, &Root { objects, impact, errors, preexisting, summary: &report.summary })
}

fn object(judged: &JudgedObject) -> Value {
    json!({
        "apiVersion": judged.api_version,
        "kind": judged.identity.kind,
        "namespace": judged.identity.namespace,
        "name": judged.identity.name,
        "managementCluster": judged.management_cluster,
        "location": judged.place(&Path::default()).as_ref().map(location),
        "operation": judged.operation(),
        "result": judged.outcome(),
        "withoutSchema": judged.lacks_schema,
        "findings": Value::from_iter(judged.verdict.findings.iter().map(|found| finding(judged, found))),
        "defaults": Value::from_iter(judged.verdict.defaults.iter().map(|edit| default(edit))),
    })
}

fn finding(judged: &JudgedObject, finding: &Finding) -> Value {
    let waiver = finding.waiver.map(|waiver| match waiver {
        Waiver::WarnMode => "warn-mode",
        Waiver::Preexisting => "preexisting",
        Waiver::MissingReference => "missing-reference",
    });
    json!({
        "rule": finding.rule,
        "severity": finding.severity.name(),
        "waiver": waiver,
        "field": finding.path.to_string(),
        "message": finding.problem,
        "remedy": finding.remedy,
        "location": judged.place_of(finding).as_ref().map(location),
    })
}

fn group(cluster: &ClusterImpact, group: &Group) -> Value {
    let cause = |Cause { spot, message }: &Cause<UserField>| {
        let (field, location) = (spot.path.to_string(), spot.place.as_ref().map(location));
        json!({"kind": spot.kind, "name": spot.name, "field": field, "message": message, "location": location})
    };
    json!({
        "managementCluster": cluster.management_cluster,
        "namespace": group.namespace,
        "cluster": group.cluster,
        "role": group.role,
        "name": group.name,
        "action": group.action,
        "before": group.before,
        "after": group.after,
        "kept": group.kept,
        "causes": Value::from_iter(group.causes.iter().map(cause)),
    })
}

fn default(edit: &FilledDefault) -> Value {
    let (field, mut value) = (edit.path.to_string(), json!(edit.value()));
    credentials::hide(&field, &mut value);
    json!({"rule": edit.rule, "field": field, "value": value})
}

fn error(problem: &InputError) -> Value {
    json!({"message": problem.message, "location": problem.place.as_ref().map(location)})
}

fn location(place: &SourcePlace) -> Value {
    json!({"file": place.file.name, "line": place.line(), "column": place.column()})
}
