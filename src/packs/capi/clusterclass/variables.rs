//! The definitions of a class's variables.

use std::collections::{BTreeMap, BTreeSet};

use super::structure;
use crate::capi::topology::{ClusterClass, VariableDefinition, VariableSchema, VariableSchemaError};
use crate::engine::{Context, Field, Operation, Rule};
use crate::packs::capi::{checks, violations};
use crate::schema::{Check, Schema, Violation};

const REASONS: [&str; 4] = ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];
const MAX_MESSAGE_BYTES: usize = 2048;
/// What a value's type in CEL and its greatest size depend on.
const CEL_KEYWORDS: [&str; 7] =
    ["enum", "format", "maxItems", "maxLength", "maxProperties", "type", "x-kubernetes-int-or-string"];

pub const NAMES: Rule = Rule::new(
    "capi.clusterclass.variable-names",
    "Each variable has a name of its own, which is not `builtin` and has no dot.",
    "Patches read variables by dotted paths, and Cluster API's own variables are under `builtin`.",
    |cx| {
        let mut seen = BTreeSet::new();
        for name in variables(cx).map(|variable| variable.field.get("name")) {
            let problem = match name.text() {
                "" => "is missing",
                "builtin" => "is reserved",
                text if text.contains('.') => "has a dot",
                text if !seen.insert(text) => "is used by an earlier variable",
                _ => continue,
            };
            name.deny(problem, "Give the variable a name of its own, without dots.");
        }
        Ok(())
    },
);

pub const METADATA: Rule = Rule::new(
    "capi.clusterclass.variable-metadata",
    "The labels and annotations of a variable, and those in its schema's `x-metadata`, are valid in Kubernetes.",
    "Tools that show a class's variables read them as they read any labels and annotations.",
    |cx| {
        for variable in variables(cx) {
            checks::object_meta(variable.metadata());
            for schema in variable.schema().walk(VariableSchema::parts) {
                checks::object_meta(schema.0.get("x-metadata"));
            }
        }
        Ok(())
    },
);

pub const SCHEMAS: Rule = Rule::new(
    "capi.clusterclass.variable-schemas",
    "Each variable has a structural schema, as a CRD has: every value has a type, and patterns and CEL rules compile.",
    "Cluster API defaults and checks the values in Clusters with Kubernetes' own code, which needs such a schema.",
    |cx| {
        for variable in variables(cx) {
            let schema = variable.schema();
            let faults = match schema.compile() {
                Ok(compiled) => compiled.faults(),
                Err(VariableSchemaError::Invalid(fault)) => vec![fault],
                Err(VariableSchemaError::TooLarge) => {
                    schema.0.leave_unchecked("is too large to compile", "Try a server-side dry run.");
                    continue;
                }
            };
            for fault in faults.into_iter().filter(|fault| fault.check == Check::Definition) {
                violations::report(variable.name(), schema.0, fault);
            }
            structure::check(schema);
        }
        Ok(())
    },
);

pub const CEL_RULES: Rule = Rule::new(
    "capi.clusterclass.cel-rules",
    "A CEL rule's `message` is one line of at most 2,048 bytes, and a rule of several lines has one. Its `reason` is \
     one that Kubernetes knows, and its `fieldPath` leads to a field of the schema.",
    "Cluster API builds the answer to a Cluster that breaks the rule from these.",
    |cx| {
        for schema in variables(cx).flat_map(|variable| variable.schema().walk(VariableSchema::parts)) {
            schema.cel_rules().for_each(|rule| check_cel_rule(rule, schema));
        }
        Ok(())
    },
);

pub const CEL_COST: Rule = Rule::new(
    "capi.clusterclass.cel-cost",
    "Reports a CEL rule as not checked if it is new, or if the types or sizes in its variable's schema change. infragate \
     checks few of a rule's types, and does not estimate its cost.",
    "Cluster API refuses a rule that mixes types, or that could take too long on the largest value that fits.",
    |cx| {
        // A stored class has passed Cluster API's check.
        if cx.operation() == Operation::Create && cx.object().at("metadata.uid").is_present() {
            return Ok(());
        }
        let earlier = ClusterClass::of(cx.object().old()).variables();
        let earlier: BTreeMap<_, _> = earlier.map(|variable| (variable.name(), variable.schema())).collect();
        for variable in variables(cx) {
            let (schema, old) = (variable.schema(), earlier.get(variable.name()));
            let admitted = old.map(|old| admitted_rules(*old, schema)).unwrap_or_default();
            for rule in cel_rules(schema).filter(|rule| !admitted.contains(&expressions(*rule))) {
                let problem = "may be refused for its types or its estimated cost";
                rule.get("rule").leave_unchecked(problem, "Try a server-side dry run.");
            }
        }
        Ok(())
    },
);

pub const VALUES: Rule = Rule::new(
    "capi.clusterclass.variable-defaults",
    "Each `default`, `example` and `enum` value in a variable's schema fits that schema.",
    "A Cluster that took such a default or value would be refused.",
    |cx| {
        for variable in variables(cx) {
            let report = |value, found: Vec<Violation>| {
                found.into_iter().for_each(|violation| violations::report(variable.name(), value, violation));
            };
            // Kubernetes does not look for defaults under `additionalProperties`.
            for schema in variable.schema().walk(VariableSchema::fields_and_items) {
                let default = schema.0.get("default");
                if let Some((value, Ok(compiled))) = default.json().map(|value| (value, schema.compile())) {
                    report(default, compiled.prune(&mut value.clone()));
                    report(default, compiled.validate(value, Some(value)));
                }
            }
            for schema in variable.schema().with_descendants() {
                let runs_rules = schema.cel_rules().next().is_some();
                let check = |sample: Field, compiled: &Schema| {
                    let mut found = sample.json().map(|value| compiled.validate(value, None)).unwrap_or_default();
                    found.retain(|violation| runs_rules || violation.check != Check::ValidationRule);
                    found.into_iter().for_each(|violation| violations::report(variable.name(), sample, violation));
                };
                let (example, allowed) = (schema.0.get("example"), schema.0.get("enum"));
                if let Some(Ok(compiled)) = example.present().map(|_| schema.compile()) {
                    check(example, &compiled);
                }
                if let Some(Ok(compiled)) = allowed.present().map(|_| schema.compile_without_enum()) {
                    allowed.items().for_each(|entry| check(entry, &compiled));
                }
            }
        }
        Ok(())
    },
);

fn variables<'r>(cx: &'r Context<'r>) -> impl Iterator<Item = VariableDefinition<'r>> {
    ClusterClass::of(cx.object()).variables()
}

fn cel_rules(schema: VariableSchema<'_>) -> impl Iterator<Item = Field<'_>> {
    schema.walk(VariableSchema::parts).into_iter().flat_map(VariableSchema::cel_rules)
}

fn expressions(rule: Field<'_>) -> [&str; 2] {
    ["rule", "messageExpression"].map(|key| rule.get(key).text())
}

/// The rules of the old schema, unless the new one could give them other types or a higher cost.
fn admitted_rules<'r>(old: VariableSchema<'r>, new: VariableSchema<'r>) -> BTreeSet<[&'r str; 2]> {
    let rules: BTreeSet<_> = cel_rules(old).map(expressions).collect();
    if rules.is_empty() || keeps_types_and_sizes(old, new) { rules } else { BTreeSet::new() }
}

/// A new property is harmless, since no old rule can read it.
fn keeps_types_and_sizes<'r>(old: VariableSchema<'r>, new: VariableSchema<'r>) -> bool {
    let mut pairs = vec![(old.0, new.0)];
    while let Some((old, new)) = pairs.pop() {
        if CEL_KEYWORDS.iter().any(|key| old.get(key).json() != new.get(key).json()) {
            return false;
        }
        pairs.extend(old.get("properties").members().map(|(name, it)| (it, new.get("properties").member(name))));
        let inner = ["items", "additionalProperties"].map(|key| (old.get(key), new.get(key)));
        pairs.extend(inner.into_iter().filter(|(old, _)| old.is_present()));
    }
    true
}

fn check_cel_rule(rule: Field, schema: VariableSchema) {
    let [message, expression, reason, path] =
        ["message", "messageExpression", "reason", "fieldPath"].map(|key| rule.get(key));
    let has_lines = |field: Field| field.text().trim().contains(['\n', '\r']);
    for blank in [message, expression].into_iter().filter(|field| field.is_set() && field.text().trim().is_empty()) {
        blank.deny("is blank", "Remove it.");
    }
    if has_lines(message) || message.text().len() > MAX_MESSAGE_BYTES {
        message.deny("must be one line of at most 2,048 bytes", "Shorten it, and join its lines.").hide_value();
    } else if has_lines(rule.get("rule")) && message.is_unset() {
        message.deny("is required for a rule of several lines", "Say in one line what the rule demands.");
    }
    if reason.non_empty().is_some_and(|text| !REASONS.contains(&text)) {
        reason.deny("is not a reason that Kubernetes knows", format!("Use one of {}.", REASONS.join(", ")));
    }
    if !leads_to_field(path.text(), schema.0) {
        path.deny("does not lead to a field of the schema", "Write a path such as .limits.cpu or ['a.b'].");
    }
}

fn leads_to_field(mut path: &str, mut schema: Field) -> bool {
    while !path.is_empty() {
        let step = match path.strip_prefix('.') {
            Some(rest) => Some(rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()))),
            None => path.strip_prefix("['").and_then(|rest| rest.split_once("']")),
        };
        let Some((key, rest)) = step.filter(|(key, _)| !key.is_empty()) else { return false };
        let member = schema.get("properties").member(key).present().or(schema.get("additionalProperties").present());
        let Some(member) = member else { return false };
        (path, schema) = (rest, member);
    }
    true
}
