//! A parsed value that remembers where it was written.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Number;

use crate::json::{Json, Map, Segment, value_in};

/// Bytes of a file, and the line and column of the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub column: u32,
}

/// The spot of a map's member starts at its key.
#[derive(Clone, Debug)]
pub(super) struct Node<'a> {
    pub spot: Spot,
    pub value: NodeValue<'a>,
}

pub(super) type Member<'a> = (Cow<'a, str>, Node<'a>);

/// Collections are shared, so that an alias costs nothing until its object is judged.
#[derive(Clone, Debug)]
pub(super) enum NodeValue<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    /// Sorted by key, each key once.
    Map(Rc<[Member<'a>]>),
}

impl<'a> Node<'a> {
    /// The member `key` of a map. Null counts as absent.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).filter(|node| !matches!(node.value, NodeValue::Null))
    }

    pub fn child(&self, segment: &Segment) -> Option<&Self> {
        match segment {
            Segment::Key(key) => self.member(key),
            Segment::Index(index) => self.items().get(*index),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            NodeValue::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match &self.value {
            NodeValue::List(items) => items,
            _ => &[],
        }
    }

    pub fn members(&self) -> &[Member<'a>] {
        match &self.value {
            NodeValue::Map(members) => members,
            _ => &[],
        }
    }

    /// The first string, here or below, that passes `test`.
    pub fn find_string(&self, test: fn(&str) -> bool) -> Option<&Self> {
        let mut children = self.items().iter().chain(self.members().iter().map(|(_, node)| node));
        self.as_str().is_some_and(test).then_some(self).or_else(|| children.find_map(|node| node.find_string(test)))
    }

    pub fn to_json(&self) -> Json<'_> {
        match &self.value {
            NodeValue::Null => Json::Null,
            NodeValue::Bool(value) => Json::Bool(*value),
            NodeValue::Number(number) => Json::Number(number.clone()),
            NodeValue::String(text) => Json::String(Cow::Borrowed(text)),
            NodeValue::List(items) => Json::List(items.iter().map(Self::to_json).collect()),
            NodeValue::Map(members) => {
                Json::Map(Map::new(members.iter().map(|(key, node)| (Cow::Borrowed(&**key), node.to_json())).collect()))
            }
        }
    }

    fn member(&self, key: &str) -> Option<&Self> {
        value_in(self.members(), key)
    }
}
