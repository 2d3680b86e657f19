//! The reports of openreports.io, which Policy Reporter reads. Each object that has a finding gets one.

use std::io::Write;

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::contents::ReviewReport;
use super::object::headline;
use crate::engine::{Finding, Severity};
use crate::manifests::Identity;
use crate::simulate::JudgedObject;

const GROUP: &str = "openreports.io";
const SOURCE: &str = "infragate";
/// A finding's texts can be long, and etcd takes no object of more than 1.5 MiB.
const MAX_RESULT_BYTES: usize = 1 << 20;

pub fn write(out: &mut impl Write, report: &ReviewReport) -> Result<()> {
    let now = Timestamp::now();
    // Under a policy for every kind, reports about reports would multiply with each audit.
    let is_reported = |judged: &&JudgedObject| !judged.verdict.findings.is_empty() && judged.identity.group != GROUP;
    for judged in report.objects.iter().filter(is_reported) {
        let cannot_write = || format!("cannot write the report on {}", judged.identity);
        write!(out, "---\n{}", serde_saphyr::to_string(&report_on(judged, now)).with_context(cannot_write)?)?;
    }
    Ok(())
}

fn report_on(judged: &JudgedObject, now: Timestamp) -> Value {
    let Identity { kind, namespace, name, .. } = &*judged.identity;
    let findings = &judged.verdict.findings;
    let count = |wanted| findings.iter().filter(|finding| outcome(finding) == wanted).count();
    let mut bytes = 0;
    let results = findings.iter().map(|finding| result(finding, now)).take_while(|result| {
        bytes += result.to_string().len();
        bytes <= MAX_RESULT_BYTES
    });
    let mut report = json!({
        "apiVersion": format!("{GROUP}/v1alpha1"),
        "kind": if namespace.is_empty() { "ClusterReport" } else { "Report" },
        "metadata": {"name": report_name(&judged.identity), "labels": {"app.kubernetes.io/managed-by": SOURCE}},
        "source": SOURCE,
        "scope": {"apiVersion": judged.api_version, "kind": kind, "name": name},
        "summary": {"pass": 0, "fail": count("fail"), "warn": count("warn"), "error": count("error"), "skip": 0},
        "results": Value::from_iter(results),
    });
    // Without it, Policy Reporter takes a Cluster and its AWSCluster of the same name for one object.
    if let Some(uid) = judged.object.as_ref().and_then(|object| object.text_at("metadata.uid")) {
        report["scope"]["uid"] = json!(uid);
    }
    if !namespace.is_empty() {
        report["metadata"]["namespace"] = json!(namespace);
        report["scope"]["namespace"] = json!(namespace);
    }
    report
}

/// The same in every audit. The object's own name may be too long, or hold what a report's cannot, as a Role's does.
fn report_name(Identity { group, kind, name, .. }: &Identity) -> String {
    let digest = Sha256::digest(format!("{group}/{kind}/{name}"));
    let hash = String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")));
    format!("{SOURCE}-{}-{hash}", kind.to_ascii_lowercase())
}

fn result(finding: &Finding, now: Timestamp) -> Value {
    let properties = [("field", finding.path.to_string()), ("remedy", finding.remedy.clone())];
    json!({
        "source": SOURCE,
        "category": finding.rule.split('.').next(),
        "policy": finding.rule,
        "result": outcome(finding),
        "scored": finding.severity != Severity::Warning,
        "message": headline(finding).to_string(),
        "properties": Value::from_iter(properties.into_iter().filter(|(_, text)| !text.is_empty())),
        "timestamp": {"seconds": now.as_second(), "nanos": 0},
    })
}

/// In this format, `error` means that a rule could not be evaluated, and `skip` that it does not apply.
fn outcome(finding: &Finding) -> &'static str {
    match finding.severity {
        Severity::Denial => "fail",
        Severity::Warning => "warn",
        Severity::Unchecked | Severity::Unavailable | Severity::Crash => "error",
    }
}
