//! A schema in the form that the walks read.

use super::cel::ValidationRule;
use super::formats::Format;
use super::pattern::Pattern;
use super::violation::{Check, Trail, Violation};
use crate::json::{Json, is_same_key};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueType {
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    IntOrString,
}

impl ValueType {
    pub fn admits(self, value: &Json) -> bool {
        match (self, value) {
            (Self::Object, Json::Map(_))
            | (Self::Array, Json::List(_))
            | (Self::String | Self::IntOrString, Json::String(_))
            | (Self::Number, Json::Number(_))
            | (Self::Boolean, Json::Bool(_)) => true,
            (Self::Integer | Self::IntOrString, Json::Number(number)) => {
                number.is_i64() || number.as_f64().is_some_and(is_whole)
            }
            _ => false,
        }
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Object => "a map",
            Self::Array => "a list",
            Self::String => "a string",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::IntOrString => "an integer or a string",
        }
    }
}

/// As the API server tells it: small enough to be exact, and whole but for a rounding error.
pub(super) fn is_whole(number: f64) -> bool {
    number.abs() < 2_f64.powi(53) && (number - number.round()).abs() <= 1e-9 * number.abs()
}

#[derive(Default, PartialEq)]
pub(super) enum ListType {
    #[default]
    Atomic,
    Set,
    /// With the fields that identify an entry.
    Map(Vec<String>),
}

#[derive(Clone, Copy)]
pub(super) struct NumberBound {
    pub value: f64,
    pub is_exclusive: bool,
}

/// The bounds on a count of characters, entries or fields.
#[derive(Clone, Copy, Default)]
pub(super) struct SizeBounds {
    pub min: Option<usize>,
    pub max: Option<usize>,
}

#[derive(Default)]
pub(super) struct Node {
    pub value_type: Option<ValueType>,
    pub is_nullable: bool,
    pub default: Option<Json<'static>>,
    pub allowed: Vec<Json<'static>>,

    pub format: Option<Format>,
    pub pattern: Option<Pattern>,
    pub length: SizeBounds,

    pub is_int32: bool,
    pub minimum: Option<NumberBound>,
    pub maximum: Option<NumberBound>,
    pub multiple_of: Option<f64>,

    pub items: Option<Box<Node>>,
    pub item_count: SizeBounds,
    pub list_type: ListType,
    pub has_unique_items: bool,

    /// The names of `properties`, sorted as in a map. Apart from them, a search reads little memory.
    pub names: Vec<String>,
    pub properties: Vec<Node>,
    /// The positions of the properties that have a default.
    pub defaulted: Vec<usize>,
    pub additional: Option<Box<Node>>,
    pub forbids_additional: bool,
    pub required: Vec<String>,
    pub property_count: SizeBounds,
    pub preserves_unknown_fields: bool,
    /// It has the `apiVersion`, `kind` and `metadata` of a Kubernetes object.
    pub is_resource: bool,

    pub all_of: Vec<Node>,
    pub any_of: Vec<Node>,
    pub one_of: Vec<Node>,
    /// At most one.
    pub not: Vec<Node>,
    pub rules: Vec<ValidationRule>,

    /// Whether there is any default further down.
    pub holds_defaults: bool,
    /// Whether there is any CEL rule here or further down.
    pub holds_rules: bool,
}

impl Node {
    pub fn read(source: &Json, at: &Trail) -> Result<Self, Violation> {
        let members = expect(source.as_map(), source, at, "a map")?;
        let mut node = Self::default();
        let is_set = |key| source.get(key) == Some(&Json::Bool(true));
        for (key, value) in members.iter().filter(|(_, value)| value.present().is_some()) {
            let at = &at.key(key);
            let text = || expect(value.as_str(), value, at, "a string");
            let list = || expect(value.as_list(), value, at, "a list");
            let flag = || expect(matches!(value, Json::Bool(_)).then(|| is_set(key)), value, at, "true or false");
            let number = || expect(as_number(value), value, at, "a number");
            let count = || number().map(|number| Some(number as usize));
            let bound = |exclusive| number().map(|value| Some(NumberBound { value, is_exclusive: is_set(exclusive) }));
            let child = || Self::read(value, at).map(|node| Some(Box::new(node)));
            match key {
                "type" => node.value_type = read_type(text()?, at)?,
                "nullable" => node.is_nullable = flag()?,
                "default" => node.default = Some(value.clone().into_owned()),
                "enum" => node.allowed = list()?.iter().cloned().map(Json::into_owned).collect(),
                "format" => (node.format, node.is_int32) = (Format::named(text()?), text()? == "int32"),
                "pattern" => node.pattern = Some(Pattern::new(text()?)),
                "minLength" => node.length.min = count()?,
                "maxLength" => node.length.max = count()?,
                "minimum" => node.minimum = bound("exclusiveMinimum")?,
                "maximum" => node.maximum = bound("exclusiveMaximum")?,
                "multipleOf" => node.multiple_of = Some(number()?),
                "items" => node.items = child()?,
                "minItems" => node.item_count.min = count()?,
                "maxItems" => node.item_count.max = count()?,
                "uniqueItems" => node.has_unique_items = flag()?,
                "x-kubernetes-list-type" => node.list_type = read_list_type(text()?, source, at)?,
                "properties" => {
                    for (name, property) in expect(value.as_map(), value, at, "a map")?.iter() {
                        node.names.push(name.into());
                        node.properties.push(Self::read(property, &at.key(name))?);
                    }
                }
                "additionalProperties" if matches!(value, Json::Bool(_)) => {
                    node.additional = Some(Box::new(Self { is_nullable: true, ..Self::default() }));
                    node.forbids_additional = !flag()?;
                }
                "additionalProperties" => node.additional = child()?,
                "required" => node.required = each(value, at, read_name)?,
                "minProperties" => node.property_count.min = count()?,
                "maxProperties" => node.property_count.max = count()?,
                "x-kubernetes-preserve-unknown-fields" => node.preserves_unknown_fields = flag()?,
                "x-kubernetes-embedded-resource" => node.is_resource = flag()?,
                "allOf" => node.all_of = each(value, at, Self::read)?,
                "anyOf" => node.any_of = each(value, at, Self::read)?,
                "oneOf" => node.one_of = each(value, at, Self::read)?,
                "not" => node.not = vec![Self::read(value, at)?],
                "x-kubernetes-validations" => node.rules = each(value, at, read_rule)?,
                "$ref" | "patternProperties" | "dependencies" | "additionalItems" | "definitions" => {
                    return Err(fault(at, "is not supported by Kubernetes"));
                }
                _ => {}
            }
        }
        if is_set("x-kubernetes-int-or-string") {
            node.value_type = Some(ValueType::IntOrString);
        }
        Ok(node.summarised())
    }

    fn summarised(mut self) -> Self {
        self.format = self.format.filter(|_| matches!(self.value_type, None | Some(ValueType::String)));
        self.defaulted = (0..self.properties.len()).filter(|&index| self.properties[index].default.is_some()).collect();
        let holds_defaults = self.children().any(|child| child.default.is_some() || child.holds_defaults);
        let holds_rules = !self.rules.is_empty() || self.children().any(|child| child.holds_rules);
        Self { holds_defaults, holds_rules, ..self }
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        self.properties.iter().chain(self.items.as_deref()).chain(self.additional.as_deref())
    }

    pub fn mentions_old_self(&self) -> bool {
        let is_here = || self.rules.iter().any(|it| it.rule.source.contains("oldSelf"));
        self.holds_rules && (is_here() || self.children().any(Self::mentions_old_self))
    }

    pub fn admits_type_of(&self, value: &Json) -> bool {
        // The API server lets a list pass for a string that has a format.
        self.value_type.is_none_or(|expected| expected.admits(value)) || self.format.and(value.as_list()).is_some()
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        // Most comparisons end at the lengths, which makes a scan quicker than a binary search.
        self.names.iter().position(|known| is_same_key(known, name)).map(|index| &self.properties[index])
    }

    /// [`Self::member`] for the keys of one map, asked in their order. The names are read only once.
    pub fn members_in_order<'n>(&'n self) -> impl FnMut(&str) -> Option<&'n Self> {
        let mut passed = 0;
        move |key| match self.names[passed..].iter().position(|known| is_same_key(known, key)) {
            Some(skipped) => {
                passed += skipped + 1;
                Some(&self.properties[passed - 1])
            }
            None => self.additional.as_deref(),
        }
    }

    /// The schema of a map's member, whether it is named or not.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.property(key).or(self.additional.as_deref())
    }
}

pub(super) fn as_number(value: &Json) -> Option<f64> {
    match value {
        Json::Number(number) => number.as_f64(),
        _ => None,
    }
}

/// Something wrong with a schema itself.
pub(super) fn fault(at: &Trail, problem: impl Into<String>) -> Violation {
    Violation::new(Check::Definition, at, problem, "Correct the schema.")
}

fn expect<T>(read: Option<T>, value: &Json, at: &Trail, expected: &str) -> Result<T, Violation> {
    read.ok_or_else(|| match value {
        Json::Unparsed(_) => fault(at, "is nested too deeply"),
        _ => fault(at, format!("must be {expected}")),
    })
}

fn each<T>(value: &Json, at: &Trail, read: fn(&Json, &Trail) -> Result<T, Violation>) -> Result<Vec<T>, Violation> {
    let entries = expect(value.as_list(), value, at, "a list")?;
    entries.iter().enumerate().map(|(index, entry)| read(entry, &at.index(index))).collect()
}

fn read_name(value: &Json, at: &Trail) -> Result<String, Violation> {
    expect(value.as_str(), value, at, "a string").map(String::from)
}

fn read_rule(value: &Json, at: &Trail) -> Result<ValidationRule, Violation> {
    expect(ValidationRule::read(value), value, at, "a map with a `rule`")
}

fn read_type(name: &str, at: &Trail) -> Result<Option<ValueType>, Violation> {
    Ok(Some(match name {
        "" => return Ok(None),
        "object" => ValueType::Object,
        "array" => ValueType::Array,
        "string" => ValueType::String,
        "integer" => ValueType::Integer,
        "number" => ValueType::Number,
        "boolean" => ValueType::Boolean,
        _ => return Err(fault(at, "must be object, array, string, integer, number or boolean")),
    }))
}

fn read_list_type(name: &str, schema: &Json, at: &Trail) -> Result<ListType, Violation> {
    match (name, schema.get("x-kubernetes-list-map-keys")) {
        ("atomic", _) => Ok(ListType::Atomic),
        ("set", _) => Ok(ListType::Set),
        ("map", Some(keys)) => each(keys, at, read_name).map(ListType::Map),
        _ => Err(fault(at, "must be atomic, set, or map with x-kubernetes-list-map-keys")),
    }
}
