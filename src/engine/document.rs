//! Parses a Kubernetes object in one pass, leaving out what no rule reads.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::json::{Json, Map};

/// Anything nested deeper stays unparsed: the API server stores 10,000 levels.
const MAX_DEPTH: usize = 48;
/// Bounds the memory of a tree that a client sends, which can be many times that of its text.
pub const MAX_VALUES: usize = 200_000;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object in a review, without its `managedFields`.
#[derive(Debug)]
pub struct Document<'a> {
    pub json: Json<'a>,
    /// How many values were parsed. Past [`MAX_VALUES`] the rest is left out.
    pub values: usize,
}

impl<'a> Document<'a> {
    fn read<'de: 'a, D: Deserializer<'de>>(deserializer: D, limit: usize) -> Result<Self, D::Error> {
        let mut progress = Progress { values: 0, limit, members: Vec::with_capacity(32) };
        let json = Node { place: Place::Root, depth: 0, progress: &mut progress }.deserialize(deserializer)?;
        Ok(Self { json, values: progress.values })
    }

    pub fn is_whole(&self) -> bool {
        self.values <= MAX_VALUES
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Document<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, MAX_VALUES)
    }
}

impl<'a> Json<'a> {
    /// Parses a stored object, whose size the API server has bounded.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let document = Document::read(&mut deserializer, usize::MAX)?;
        deserializer.end().map(|()| document.json)
    }
}

struct Progress<'de> {
    values: usize,
    limit: usize,
    /// The members of every map that is still open, so that each is allocated once, at its final size.
    members: Vec<(Cow<'de, str>, Json<'de>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    Metadata,
    ManagedFields,
    Annotations,
    LastApplied,
    Elsewhere,
}

struct Node<'p, 'de> {
    place: Place,
    depth: usize,
    progress: &'p mut Progress<'de>,
}

impl<'de> Node<'_, 'de> {
    fn is_full(&self) -> bool {
        self.progress.values > self.progress.limit
    }

    fn child(&mut self, key: &str) -> Node<'_, 'de> {
        let place = match (self.place, key) {
            (Place::Root, "metadata") => Place::Metadata,
            (Place::Metadata, "managedFields") => Place::ManagedFields,
            (Place::Metadata, "annotations") => Place::Annotations,
            (Place::Annotations, LAST_APPLIED) => Place::LastApplied,
            _ => Place::Elsewhere,
        };
        Node { place, depth: self.depth + 1, progress: self.progress }
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_, 'de> {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        self.progress.values += 1;
        if self.depth > MAX_DEPTH || self.place == Place::LastApplied {
            return <&RawValue>::deserialize(deserializer).map(|raw| Json::Unparsed(raw.get().into()));
        }
        deserializer.deserialize_any(self)
    }
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for Node<'_, 'de> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(serde_json::Number::from_f64(value).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'de>, E> {
        Ok(Json::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.child(""))? {
            items.push(item);
            if self.is_full() {
                return IgnoredAny.visit_seq(access).map(|_| Json::List(items));
            }
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Json<'de>, A::Error> {
        let first = self.progress.members.len();
        while let Some(Key(key)) = access.next_key()? {
            let child = self.child(&key);
            if child.place == Place::ManagedFields || child.is_full() {
                access.next_value::<IgnoredAny>()?;
            } else {
                let value = access.next_value_seed(child)?;
                self.progress.members.push((key, value));
            }
        }
        Ok(Json::Map(Map::new(self.progress.members.split_off(first))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_as_deep_as_the_api_server_stores_is_carried_unparsed() {
        let deep = format!("{}1{}", r#"{"a":"#.repeat(10_000), "}".repeat(10_000));
        let text = format!(r#"{{"metadata":{{"managedFields":{deep},"name":"n"}},"spec":{deep}}}"#);
        let json = Json::parse(&text).unwrap();
        assert_eq!(serde_json::to_string(&json).unwrap(), format!(r#"{{"metadata":{{"name":"n"}},"spec":{deep}}}"#));
    }

    #[test]
    fn the_last_of_duplicate_keys_wins() {
        let json = Json::parse(r#"{"b":"1","a":"2","b":"3"}"#).unwrap();
        assert_eq!(serde_json::to_string(&json).unwrap(), r#"{"a":"2","b":"3"}"#);
    }

    #[test]
    fn values_past_the_limit_are_left_out_of_a_review_but_not_of_a_stored_object() {
        let text = format!(r#"{{"a":[{}0],"b":1}}"#, "0,".repeat(2 * MAX_VALUES));
        let document: Document = serde_json::from_str(&text).unwrap();
        assert_eq!((document.is_whole(), document.values), (false, MAX_VALUES + 1));
        assert!(Json::parse(&text).unwrap().get("b").is_some());
    }
}
