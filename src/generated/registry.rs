//! The chart's copy of the rule tables, from which it derives registrations and RBAC.

use serde_json::{Value, json};

use super::NOTICE;
use crate::config::{File, Mode, PackName};
use crate::engine::{Binding, Kind, Pack, Phase, Source, Table};
use crate::rules::PACKS;

/// YAML with a line of JSON for each binding, so that a change to a rule is a small diff.
pub fn file() -> String {
    let defaults = json!(PackName::DEFAULT.map(PackName::name));
    let packs: String = PACKS.iter().map(pack).collect();
    format!("# {NOTICE}\ndefaultPacks: {defaults}\npacks:\n{packs}")
}

fn pack(pack: &Pack) -> String {
    let mut hooks: Vec<_> = pack.bindings().filter_map(|(_, _, binding)| binding.rule.hook).collect();
    hooks.sort_by_key(|hook| hook.name);
    hooks.dedup();
    assert!(hooks.is_sorted_by(|a, b| a.name < b.name), "two hooks of {} share a name", pack.name.name());

    let mut text = format!("- name: {}\n  lenient: {}\n  hooks:\n", pack.name.name(), pack.lenient);
    for hook in hooks {
        text += &format!("    {}: {}\n", hook.name, json!({"failsOpen": hook.fails_open, "condition": hook.condition}));
    }
    text + "  tables:\n" + &pack.tables.iter().map(table).collect::<String>()
}

fn table(table: &Table) -> String {
    let mut text = format!("  - kind: {}\n", kind(&table.kind));
    for phase in Phase::BOTH.into_iter().filter(|phase| !table.bindings(*phase).is_empty()) {
        text += &format!("    {}:\n", phase.name());
        text.extend(table.bindings(phase).iter().map(|bound| format!("    - {}\n", binding(bound))));
    }
    text
}

fn kind(kind: &Kind) -> Value {
    json!({
        "name": kind.name,
        "group": kind.group,
        "version": kind.version.unwrap_or("*"),
        "resource": kind.resource,
        "scope": if kind.namespaced { "Namespaced" } else { "Cluster" },
    })
}

fn binding(Binding { rule, operations }: &Binding) -> Value {
    without_nulls(json!({
        "rule": rule.id,
        "operations": operations.iter().map(|operation| operation.name()).collect::<Value>(),
        "mode": (rule.default_mode != Mode::Enforce).then(|| rule.default_mode.name()),
        "hook": rule.hook.map(|hook| hook.name),
        "looksUp": (!rule.looks_up.is_empty()).then(|| rule.looks_up.iter().copied().map(source).collect::<Value>()),
        "writes": rule.writes.map(|kind| json!({"group": kind.group, "resource": kind.resource})),
    }))
}

fn source(source: &Source) -> Value {
    without_nulls(json!({
        "group": source.kind.group,
        "resource": source.kind.resource,
        "watched": source.watched,
        "confinedTo": confining_setting(source),
    }))
}

/// The key of the setting that lists a source's namespaces, found by giving each such setting its key as its value.
fn confining_setting(source: &Source) -> Option<String> {
    let mut config = File::default().complete().unwrap();
    config.giantswarm.credential_namespaces = vec!["giantswarm.credentialNamespaces".into()];
    config.terraform.namespaces = vec!["terraform.namespaces".into()];
    let setting = source.confined_to?(&config).first().expect("the setting that confines a source is listed here");
    Some(setting.clone())
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    object
}
