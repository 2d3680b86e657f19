//! JSON that keeps the order of keys and the digits of numbers, which `serde_json::Value` rounds.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Node<'t> {
    Object(Object<'t>),
    List(Vec<Node<'t>>),
    String(String),
    Literal(Literal<'t>),
}

/// A number, `true`, `false` or `null`, as it was written.
#[derive(Clone, Debug, Serialize)]
pub struct Literal<'t>(&'t RawValue);

impl PartialEq for Literal<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl<'t> Node<'t> {
    pub fn parse(text: &'t str) -> serde_json::Result<Self> {
        Self::open(serde_json::from_str(text)?, 0)
    }

    fn open(raw: &'t RawValue, depth: usize) -> serde_json::Result<Self> {
        if depth > MAX_DEPTH {
            return Err(Error::custom(format_args!("it nests deeper than the limit of {MAX_DEPTH} levels")));
        }
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'{') => {
                let members = serde_json::Deserializer::from_str(text).deserialize_map(RawMembers)?.into_iter();
                let opened = members.map(|(key, raw)| Ok((key, Self::open(raw, depth + 1)?)));
                Self::Object(Object(opened.collect::<serde_json::Result<_>>()?))
            }
            Some(b'[') => {
                let items = serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter();
                Self::List(items.map(|raw| Self::open(raw, depth + 1)).collect::<serde_json::Result<_>>()?)
            }
            Some(b'"') => Self::String(serde_json::from_str(text)?),
            _ => Self::Literal(Literal(raw)),
        })
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_object_mut(&mut self) -> Option<&mut Object<'t>> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Literal(literal) if literal.0.get() == "null")
    }
}

impl From<&str> for Node<'_> {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

/// Members in their order, each key once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object<'t>(Vec<(String, Node<'t>)>);

impl<'t> Object<'t> {
    pub fn get(&self, key: &str) -> Option<&Node<'t>> {
        self.0.iter().find(|member| member.0 == key).map(|member| &member.1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node<'t>> {
        self.0.iter_mut().find(|member| member.0 == key).map(|member| &mut member.1)
    }

    pub fn object_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.get_mut(key)?.as_object_mut()
    }

    /// Replaces a member where it stands, or adds it at the end.
    pub fn set(&mut self, key: &str, value: Node<'t>) {
        match self.get_mut(key) {
            Some(member) => *member = value,
            None => self.0.push((key.into(), value)),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|member| member.0 != key);
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &Node<'t>)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.members())
    }
}

/// Of duplicate keys the last value wins, in the place of the first.
struct RawMembers;

impl<'t> Visitor<'t> for RawMembers {
    type Value = Vec<(String, &'t RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut members, mut places) = (Self::Value::new(), HashMap::new());
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            let place = *places.entry(key.clone()).or_insert(members.len());
            match members.get_mut(place) {
                Some(earlier) => earlier.1 = value,
                None => members.push((key, value)),
            }
        }
        Ok(members)
    }
}
