//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::entry::Entry;
use super::{Report, Streamed};
use crate::engine::{Finding, Severity};
use crate::manifests::{Place, Problem};
use crate::rules::catalog;
use crate::text::{printable, write_json};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    tool: Value,
    invocations: Value,
    column_kind: &'static str,
    results: R,
}

pub(super) fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let findings = || report.entries.iter().flat_map(|entry| entry.findings.iter().map(move |found| (entry, found)));
    let rules = rules(findings().map(|(_, finding)| finding.rule).collect());
    let run = Run {
        tool: json!({"driver": {"name": "infragate", "version": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        invocations: json!([{
            "executionSuccessful": report.is_whole(),
            "toolExecutionNotifications": Value::from_iter(report.problems.iter().map(notification)),
        }]),
        column_kind: "unicodeCodePoints",
        results: Streamed(|| findings().map(|(entry, finding)| result(entry, finding))),
    };
    write_json(out, &Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn rules(ids: BTreeSet<&str>) -> Value {
    let catalog = catalog::entries();
    let describe = |id| {
        let doc = catalog.iter().find(|entry| entry.id == id).map_or("Manifests do not show this.", |entry| entry.doc);
        json!({"id": id, "shortDescription": {"text": id}, "fullDescription": {"text": doc}, "help": {"text": doc}})
    };
    ids.into_iter().map(describe).collect()
}

fn result(entry: &Entry, finding: &Finding) -> Value {
    let level = match finding.severity {
        Severity::Warning => "warning",
        Severity::Unchecked => "note",
        Severity::Denial | Severity::Unavailable | Severity::Crash => "error",
    };
    let mut location = entry.place(&finding.path).as_ref().map_or_else(|| json!({}), location);
    location["logicalLocations"] = json!([{"fullyQualifiedName": entry.identity.to_string(), "kind": "resource"}]);
    json!({"ruleId": finding.rule, "level": level, "message": message(&entry.describe(finding)), "locations": [location]})
}

fn notification(problem: &Problem) -> Value {
    let locations = Value::from_iter(problem.place.iter().map(location));
    json!({"level": "error", "message": message(&problem.message), "locations": locations})
}

/// Even plain text can hold a link, `[text](target)`.
fn message(text: &str) -> Value {
    let text = printable(text);
    let has_link = text.contains("](");
    json!({"text": if has_link { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").into() } else { text }})
}

fn location(place: &Place) -> Value {
    let scheme = if place.file.name.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(&place.file.name, ESCAPED_IN_PATHS));
    let region = json!({"startLine": place.line(), "startColumn": place.column()});
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
}
