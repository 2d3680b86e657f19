//! What a role gains and loses, in words.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use serde_json::Value;

use super::stack::Tags;
use super::template::{ROLE, Template, canonical};

#[derive(Debug, PartialEq)]
pub enum Change {
    Gains(String),
    Loses(String),
    Other(String),
}

/// Empty only if the two mean the same.
pub fn of_template(old: &Template, new: &Template) -> Vec<Change> {
    if old.means_the_same_as(new) {
        return Vec::new();
    }
    let mut changes = of_permissions(Some(old), new);
    changes.extend(between(&trust(old), &trust(new)));
    changes.extend(between(&other_resources(old), &other_resources(new)));
    if changes.is_empty() {
        changes.push(Change::Other("the template, but none of its policies".into()));
    }
    changes
}

/// A policy that comes or goes whole is named. Of one that stays, each changed grant is.
pub fn of_permissions(old: Option<&Template>, new: &Template) -> Vec<Change> {
    let mut changes = between(&old.map(policies).unwrap_or_default(), &policies(new));
    let old_documents = old.map(inline_policies).unwrap_or_default();
    for (id, document) in inline_policies(new) {
        if let Some(old_document) = old_documents.get(&id) {
            changes.extend(between(&grants(&id, old_document), &grants(&id, document)));
        }
    }
    changes
}

/// Tags are never removed.
pub fn of_tags(old: &Tags, new: &Tags) -> Vec<Change> {
    let change = |(key, value)| match old.get(key) {
        None => Some(Change::Gains(format!("tag {key}={value}"))),
        Some(was) => (was != value).then(|| Change::Other(format!("tag {key}={value}, was {was}"))),
    };
    new.iter().filter_map(change).collect()
}

fn between(old: &BTreeSet<String>, new: &BTreeSet<String>) -> Vec<Change> {
    let gains = new.difference(old).cloned().map(Change::Gains);
    gains.chain(old.difference(new).cloned().map(Change::Loses)).collect()
}

fn policies(template: &Template) -> BTreeSet<String> {
    let named = |what, key| each(template.role_property(key)).iter().map(move |arn| format!("{what} {}", shown(arn)));
    let inline = inline_policies(template).into_keys().map(|id| format!("inline policy {id}"));
    named("policy", "ManagedPolicyArns")
        .chain(named("permissions boundary", "PermissionsBoundary"))
        .chain(inline)
        .collect()
}

/// Documents by id: those that are resources, and those that the role embeds.
fn inline_policies(template: &Template) -> BTreeMap<String, &Value> {
    let own = resources(template).filter(|(_, resource)| is_policy(resource));
    let own = own.map(|(id, resource)| (id.clone(), &resource["Properties"]));
    let embedded = each(template.role_property("Policies")).iter().map(|policy| (shown(&policy["PolicyName"]), policy));
    own.chain(embedded).map(|(id, policy)| (id, &policy["PolicyDocument"])).collect()
}

fn trust(template: &Template) -> BTreeSet<String> {
    grants("trust policy", template.role_property("AssumeRolePolicyDocument"))
}

/// What someone added to the stack, and an update deletes.
fn other_resources(template: &Template) -> BTreeSet<String> {
    let others = resources(template).filter(|(id, resource)| *id != ROLE && !is_policy(resource));
    others.map(|(id, resource)| format!("resource {id} ({})", shown(&resource["Type"]))).collect()
}

fn resources(template: &Template) -> impl Iterator<Item = (&String, &Value)> {
    template.0["Resources"].as_object().into_iter().flatten()
}

fn is_policy(resource: &Value) -> bool {
    resource["Type"] == "AWS::IAM::Policy"
}

/// A line for each action of each statement.
fn grants(policy: &str, document: &Value) -> BTreeSet<String> {
    const SCOPES: &[(&str, &str)] = &[
        ("Resource", "on"),
        ("NotResource", "on all but"),
        ("Principal", "to"),
        ("NotPrincipal", "to all but"),
        ("Condition", "if"),
    ];
    let mut grants = BTreeSet::new();
    for statement in each(&document["Statement"]) {
        let scopes = SCOPES.iter().filter(|(key, _)| !statement[key].is_null());
        let scope: String = scopes.map(|(key, word)| format!(" {word} {}", listed(&statement[key]))).collect();
        let excepted = statement.get("NotAction").map(|actions| format!("all but {}", listed(actions)));
        let actions = each(&statement["Action"]).iter().map(shown).chain(excepted);
        grants.extend(actions.map(|action| format!("{policy}: {} {action}{scope}", shown(&statement["Effect"]))));
    }
    grants
}

/// IAM takes a single value wherever it takes a list.
fn each(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        single => slice::from_ref(single),
    }
}

fn listed(values: &Value) -> String {
    each(values).iter().map(shown).collect::<Vec<_>>().join(", ")
}

/// Equal values are shown alike, whatever the order of their keys.
fn shown(value: &Value) -> String {
    if let Some(text) = value.as_str().or(value["Fn::Sub"].as_str()) {
        return text.into();
    }
    let mut value = canonical(value);
    value.sort_all_objects();
    value.to_string()
}
