//! The `spec` of a ValidatingAdmissionPolicy.

use std::collections::HashSet;

use serde::Deserialize;

use super::document::{SpecFault, require};
use super::expression::{Declarations, PolicyExpression};
use super::matching::MatchResources;
use crate::engine::GroupVersionKind;
use crate::json::{Path, Segment};
use crate::manifests::Identity;
use crate::schema::cel::StaticType;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct PolicySpec {
    pub match_constraints: MatchResources,
    pub param_kind: Option<ParamKind>,
    #[serde(default)]
    pub failure_policy: FailurePolicy,
    #[serde(default)]
    pub match_conditions: Vec<NamedExpression>,
    #[serde(default)]
    pub variables: Vec<NamedExpression>,
    #[serde(default)]
    pub validations: Vec<PolicyValidation>,
    #[serde(default)]
    pub audit_annotations: Vec<AuditAnnotation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct ParamKind {
    pub api_version: String,
    pub kind: String,
}

#[derive(Default, PartialEq, Deserialize)]
pub(super) enum FailurePolicy {
    #[default]
    Fail,
    Ignore,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NamedExpression {
    pub name: String,
    pub expression: PolicyExpression,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct PolicyValidation {
    pub expression: PolicyExpression,
    #[serde(default)]
    pub message: String,
    pub message_expression: Option<PolicyExpression>,
    /// It only chooses the HTTP status.
    #[serde(rename = "reason")]
    _reason: Option<RefusalReason>,
}

#[derive(Deserialize)]
enum RefusalReason {
    Forbidden,
    Invalid,
    RequestEntityTooLarge,
    Unauthorized,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct AuditAnnotation {
    #[serde(rename = "key")]
    _key: String,
    pub value_expression: PolicyExpression,
}

impl ParamKind {
    /// With no namespace and no name.
    pub fn identity(&self) -> Identity {
        let group = GroupVersionKind::new(&self.api_version, &self.kind).group.into();
        Identity { group, kind: self.kind.clone(), ..Identity::default() }
    }
}

impl PolicySpec {
    pub fn check(&self) -> Result<(), SpecFault> {
        require(!self.match_constraints.resource_rules.is_empty(), "matchConstraints", "must have resourceRules")?;
        self.match_constraints.check("matchConstraints")?;
        let has_effect = !self.validations.is_empty() || !self.audit_annotations.is_empty();
        require(has_effect, "", "must have validations or auditAnnotations")?;

        let variables = &Vec::from_iter(self.variables.iter().map(|variable| variable.name.as_str()));
        let has_params = self.param_kind.is_some();
        let usual = Declarations { has_params, has_authorizer: true, variables, results: &[StaticType::Bool] };
        for (index, NamedExpression { expression, .. }) in self.match_conditions.iter().enumerate() {
            compile(
                expression,
                format!("matchConditions.{index}.expression"),
                Declarations { variables: &[], ..usual },
            )?;
        }
        for (index, NamedExpression { expression, .. }) in self.variables.iter().enumerate() {
            let earlier = Declarations { variables: &variables[..index], results: &[], ..usual };
            compile(expression, format!("variables.{index}.expression"), earlier)?;
        }
        for (index, validation) in self.validations.iter().enumerate() {
            compile(&validation.expression, format!("validations.{index}.expression"), usual)?;
            let is_one_line = !validation.message.trim().contains('\n');
            require(is_one_line, &format!("validations.{index}.message"), "must not hold a line break")?;
            if let Some(message) = validation.message_expression.as_ref().filter(|it| !it.source.is_empty()) {
                let text = Declarations { has_authorizer: false, results: &[StaticType::String], ..usual };
                compile(message, format!("validations.{index}.messageExpression"), text)?;
            }
        }
        self.audit_annotations.iter().enumerate().try_for_each(|(index, annotation)| {
            let value = Declarations { results: &[StaticType::String, StaticType::Null], ..usual };
            compile(&annotation.value_expression, format!("auditAnnotations.{index}.valueExpression"), value)
        })
    }

    pub fn variable(&self, name: &str) -> Option<&PolicyExpression> {
        self.variables.iter().find(|variable| variable.name == name).map(|variable| &variable.expression)
    }

    pub fn reads_namespace(&self) -> bool {
        let of_validations =
            self.validations.iter().flat_map(|it| it.message_expression.iter().chain([&it.expression]));
        let of_annotations = self.audit_annotations.iter().map(|it| &it.value_expression);
        let all = self.variables.iter().map(|it| &it.expression).chain(of_validations).chain(of_annotations);
        all.flat_map(PolicyExpression::reads).any(|path| path[0] == "namespaceObject")
    }

    /// The deepest field that holds all that an expression and its variables read of the object.
    pub fn field_read_by(&self, expression: &PolicyExpression) -> Path {
        let (mut open, mut seen, mut common) = (vec![expression], HashSet::new(), None::<&[String]>);
        while let Some(expression) = open.pop() {
            for path in expression.reads() {
                match &path[..] {
                    [input, name, ..] if input == "variables" && seen.insert(name) => open.extend(self.variable(name)),
                    [input, keys @ ..] if input == "object" => {
                        let shared = keys.iter().zip(common.unwrap_or(keys)).take_while(|(one, other)| one == other);
                        common = Some(&keys[..shared.count()]);
                    }
                    _ => {}
                }
            }
        }
        Path(common.unwrap_or_default().iter().map(|key| Segment::Key(key.into())).collect())
    }
}

fn compile(expression: &PolicyExpression, field: String, declared: Declarations) -> Result<(), SpecFault> {
    let fault = |error| Err(SpecFault { field, problem: format!("does not compile: {error}") });
    expression.compile_error(declared).map_or(Ok(()), fault)
}
