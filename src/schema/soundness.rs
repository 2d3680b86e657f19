//! Checks a schema itself, for the commonest reasons why the API server refuses one.

use super::cel::{CelFailure, StaticType, ValidationRule};
use super::node::{ListType, Node, ValueType, fault};
use super::violation::{Trail, Violation};
use super::{prune, rules, validate};
use crate::json::Json;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Structure,
    /// Also what needs compiling.
    Everything,
}

pub(super) fn faults(root: &Node, depth: Depth) -> Vec<Violation> {
    let mut audit = SchemaAudit { depth, found: Vec::new() };
    audit.visit(root, &Trail::Root, true);
    audit.found
}

struct SchemaAudit {
    depth: Depth,
    found: Vec<Violation>,
}

impl SchemaAudit {
    /// `has_old` says whether a value here can be paired with an old one.
    fn visit(&mut self, node: &Node, at: &Trail, has_old: bool) {
        self.structure(node, at);
        if self.depth == Depth::Everything {
            if node.pattern.as_ref().is_some_and(|pattern| pattern.matches("").is_none()) {
                self.found.push(fault(&at.key("pattern"), "is not a regular expression in Go's syntax"));
            }
            if let Some(default) = &node.default {
                self.default(node, default.clone(), &at.key("default"));
            }
            for (index, rule) in node.rules.iter().enumerate() {
                self.rule(node, rule, &at.key("x-kubernetes-validations").index(index), has_old);
            }
        }
        for (name, property) in node.names.iter().zip(&node.properties) {
            self.visit(property, &at.key("properties").key(name), has_old);
        }
        if let Some(items) = &node.items {
            self.visit(items, &at.key("items"), has_old && matches!(node.list_type, ListType::Map(_)));
        }
        if let Some(additional) = typed_additional(node) {
            self.visit(additional, &at.key("additionalProperties"), has_old);
        }
    }

    fn structure(&mut self, node: &Node, at: &Trail) {
        if node.value_type.is_none() && !node.preserves_unknown_fields {
            self.found.push(fault(&at.key("type"), "is required"));
        }
        if node.value_type == Some(ValueType::Array) && node.items.is_none() {
            self.found.push(fault(&at.key("items"), "is required for an array"));
        }
        if !node.properties.is_empty() && typed_additional(node).is_some() {
            self.found.push(fault(&at.key("additionalProperties"), "cannot be set beside properties"));
        }
        if let (ListType::Map(keys), Some(items)) = (&node.list_type, &node.items)
            && keys.iter().any(|key| items.property(key).is_none())
        {
            self.found.push(fault(&at.key("x-kubernetes-list-map-keys"), "must name properties of the items"));
        }
    }

    /// The API server checks a default as it is written, without the defaults inside it.
    fn default(&mut self, node: &Node, mut value: Json, at: &Trail) {
        let mut found = prune::prune(node, &mut value, false);
        found.extend(validate::validate(node, &value, None));
        if found.is_empty() {
            rules::evaluate(node, &value, None, &mut found);
        }
        for mut violation in found.into_iter().filter(Violation::refuses) {
            violation.path.0.splice(..0, at.path().0);
            self.found.push(violation);
        }
    }

    fn rule(&mut self, node: &Node, rule: &ValidationRule, at: &Trail, has_old: bool) {
        for (key, source, wanted, described) in [
            ("rule", Some(&rule.rule), StaticType::Bool, "a boolean"),
            ("messageExpression", rule.message_expression.as_ref(), StaticType::String, "a string"),
        ] {
            let problem = match source.map(|source| source.compiled()) {
                Some(Err(CelFailure::Error(reason))) => format!("does not compile: {reason}"),
                Some(Ok(expression)) if expression.static_type().is_some_and(|result| result != wanted) => {
                    format!("must give {described}")
                }
                Some(Ok(expression)) if expression.is_transition_rule() && !has_old => {
                    "reads oldSelf inside a list whose entries cannot be paired with old ones".into()
                }
                Some(Ok(expression))
                    if !node.is_resource && !node.properties.is_empty() && !rule.has_optional_old_self =>
                {
                    let Some(field) = expression.named_fields().iter().find(|field| node.member(field).is_none())
                    else {
                        continue;
                    };
                    format!("reads `{field}`, which is not a property")
                }
                _ => continue,
            };
            self.found.push(fault(&at.key(key), problem));
        }
    }
}

/// `additionalProperties`, unless it was only `true` or `false`.
fn typed_additional(node: &Node) -> Option<&Node> {
    node.additional.as_deref().filter(|additional| additional.value_type.is_some() || !additional.is_nullable)
}
