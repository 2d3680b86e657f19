//! The variables that a class defines, and what they make of a Cluster's values.

use std::collections::BTreeMap;

#[cfg(feature = "schemas")]
use super::variable_schema::{MAX_BYTES, VariableSchema};
use crate::capi::ApiVersion;
use crate::engine::Field;
use crate::json::{Json, Path, Segment};
#[cfg(feature = "schemas")]
use crate::schema::Violation;

/// An entry of a class's `spec.variables`.
#[derive(Clone, Copy)]
pub struct VariableDefinition<'r> {
    pub field: Field<'r>,
    pub(super) version: ApiVersion,
}

impl<'r> VariableDefinition<'r> {
    pub fn name(self) -> &'r str {
        self.field.get("name").text()
    }

    /// Whether a Cluster must set it, since it is required and has no default.
    pub fn must_be_set(self) -> bool {
        self.field.get("required").is_true() && self.schema_field().get("default").is_absent()
    }

    pub fn metadata(self) -> Field<'r> {
        self.field.get(self.version.pick("metadata", "deprecatedV1Beta1Metadata"))
    }

    fn schema_field(self) -> Field<'r> {
        self.field.at("schema.openAPIV3Schema")
    }

    /// The value that Cluster API stores for what a Cluster gives. `None` if neither has one.
    pub fn defaulted(self, given: Option<&Json<'r>>) -> Option<Json<'r>> {
        let mut value = given.or_else(|| self.schema_field().get("default").json())?.clone();
        fill_defaults(self.schema_field(), &mut value);
        Some(value)
    }

    /// Where the class has the default of a part of the variable.
    pub fn default_at(self, part: &[Segment]) -> Path {
        let schemas = part.iter().scan(self.schema_field(), |schema, segment| {
            *schema = match segment {
                Segment::Key(key) => schema.get("properties").member(key),
                Segment::Index(_) => schema.get("items"),
            };
            Some(*schema)
        });
        let defaults = [self.schema_field()].into_iter().chain(schemas).filter_map(|it| it.get("default").present());
        defaults.last().unwrap_or(self.field).path()
    }
}

fn fill_defaults<'r>(schema: Field<'r>, value: &mut Json<'r>) {
    match value {
        _ if schema.is_absent() => {}
        Json::Map(members) => {
            let properties = schema.get("properties");
            for (name, property) in properties.members() {
                if let (None, Some(default)) =
                    (members.get(name).and_then(Json::present), property.get("default").json())
                {
                    *members.entry(name) = default.clone();
                }
            }
            for (name, member) in members.iter_mut() {
                fill_defaults(properties.member(name).present().unwrap_or(schema.get("additionalProperties")), member);
            }
        }
        Json::List(entries) => entries.iter_mut().for_each(|entry| fill_defaults(schema.get("items"), entry)),
        _ => {}
    }
}

#[cfg(feature = "schemas")]
impl<'r> VariableDefinition<'r> {
    pub fn schema(self) -> VariableSchema<'r> {
        VariableSchema(self.schema_field())
    }

    /// What is wrong with a defaulted value. `None` if the schema is invalid, or either is too large to check.
    pub fn violations(self, value: &Json, old: Option<&Json>) -> Option<Vec<Violation>> {
        let schema = self.schema().compile().ok().filter(|_| value.memory() <= MAX_BYTES)?;
        let mut known = value.clone();
        let mut violations = schema.prune(&mut known);
        violations.extend(schema.validate(&known, old));
        Some(violations)
    }
}

/// All of a class's variables.
pub struct VariableDefinitions<'r> {
    by_name: BTreeMap<&'r str, VariableDefinition<'r>>,
    /// Whether an extension defines more variables, which only the class's status shows.
    pub has_external: bool,
}

impl<'r> VariableDefinitions<'r> {
    pub(super) fn new(definitions: impl Iterator<Item = VariableDefinition<'r>>, has_external: bool) -> Self {
        Self { by_name: definitions.map(|definition| (definition.name(), definition)).collect(), has_external }
    }

    pub fn get(&self, name: &str) -> Option<VariableDefinition<'r>> {
        self.by_name.get(name).copied()
    }

    /// By name, which is the order in which Cluster API adds defaults to a Cluster.
    pub fn iter(&self) -> impl Iterator<Item = VariableDefinition<'r>> {
        self.by_name.values().copied()
    }
}
