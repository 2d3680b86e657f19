//! The JSON tree that rules read. It borrows its text from the request.

use std::borrow::Cow;

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Number, Value};

use super::keys::{key_order, keys, search, value_in};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Map(Map<'a>),
    /// The source text of a part that no rule reads. It can still be compared.
    Unparsed(Cow<'a, str>),
}

impl<'a> Json<'a> {
    /// The most memory that one value takes in a tree, apart from text that it owns.
    pub const VALUE_BYTES: usize = size_of::<(Cow<str>, Json)>();

    /// The member `key` of a map. Null counts as absent.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.get(key)?.present()
    }

    /// The value at a dotted path.
    pub fn at(&self, path: &str) -> Option<&Self> {
        keys(path).try_fold(self, Self::get)
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.as_str()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.at("metadata.labels")?.get(key)?.as_str()
    }

    pub fn present(&self) -> Option<&Self> {
        (!matches!(self, Self::Null)).then_some(self)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Number(number) => number.as_i64(),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map<'a>> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// Whether this is null, `""`, `0`, `false`, `[]` or `{}`.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Bool(value) => !value,
            Self::Number(number) => number.as_f64() == Some(0.0),
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) => map.0.is_empty(),
            Self::Unparsed(_) => false,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Number(_) | Self::String(_))
    }

    /// About how many bytes an owned copy takes.
    pub fn memory(&self) -> usize {
        let inside = match self {
            Self::Null | Self::Bool(_) | Self::Number(_) => 0,
            Self::String(text) | Self::Unparsed(text) => text.len(),
            Self::List(items) => items.iter().map(Self::memory).sum(),
            Self::Map(map) => map.iter().map(|(key, value)| key.len() + value.memory()).sum(),
        };
        Self::VALUE_BYTES + inside
    }

    pub fn into_owned(self) -> Json<'static> {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(value),
            Self::Number(number) => Json::Number(number),
            Self::String(text) => Json::String(text.into_owned().into()),
            Self::Unparsed(text) => Json::Unparsed(text.into_owned().into()),
            Self::List(items) => Json::List(items.into_iter().map(Self::into_owned).collect()),
            Self::Map(Map(members)) => Json::Map(Map(members
                .into_iter()
                .map(|(key, value)| (key.into_owned().into(), value.into_owned()))
                .collect())),
        }
    }
}

/// Members sorted by key, which is how the API server sends them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Map<'a> {
    /// Of duplicate keys the last wins.
    pub fn new(mut members: Vec<(Cow<'a, str>, Json<'a>)>) -> Self {
        if !members.is_sorted_by(|a, b| key_order(&a.0, &b.0).is_lt()) {
            members.reverse();
            members.sort_by(|a, b| key_order(&a.0, &b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Self(members)
    }

    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        value_in(&self.0, key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json<'a>> {
        let index = search(&self.0, key).ok()?;
        Some(&mut self.0[index].1)
    }

    /// The member `key`, which is added as null if it is missing.
    pub fn entry(&mut self, key: &str) -> &mut Json<'a> {
        let index = search(&self.0, key).unwrap_or_else(|index| {
            self.0.insert(index, (key.to_owned().into(), Json::Null));
            index
        });
        &mut self.0[index].1
    }

    pub fn remove(&mut self, key: &str) -> Option<Json<'a>> {
        Some(self.0.remove(search(&self.0, key).ok()?).1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Json<'a>)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Json<'a>)> {
        self.0.iter_mut().map(|(key, value)| (&**key, value))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Json<'a>) -> bool) {
        self.0.retain_mut(|(key, value)| keep(key, value));
    }
}

impl<'a> From<&'a Value> for Json<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => Self::String(text.into()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(members) => {
                Self::Map(Map::new(members.iter().map(|(key, value)| (key.into(), value.into())).collect()))
            }
        }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(map) => serializer.collect_map(map.iter()),
            Self::Unparsed(text) => {
                serde_json::from_str::<&RawValue>(text).map_err(S::Error::custom)?.serialize(serializer)
            }
        }
    }
}
