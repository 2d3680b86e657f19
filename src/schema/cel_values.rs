//! Gives a value the CEL types that its schema declares.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use kube_cel::cel::functions::duration;
use kube_cel::cel::objects::{Key, Map, OptionalValue};

use super::cel::CelValue;
use super::correlation::identity;
use super::formats::duration_nanoseconds;
use super::node::{ListType, Node, ValueType};
use crate::json::Json;

/// Of a map, only the members that are `wanted` are converted.
pub(super) fn to_cel(node: Option<&Node>, value: &Json, wanted: &dyn Fn(&str) -> bool) -> CelValue {
    match value {
        Json::Null => CelValue::Null,
        Json::Bool(value) => CelValue::Bool(*value),
        Json::Number(number) => {
            let float = number.as_f64().unwrap_or_default();
            match (node.and_then(|node| node.value_type), number.as_i64()) {
                (Some(ValueType::Number), _) | (None, None) => CelValue::Float(float),
                (_, integer) => CelValue::Int(integer.unwrap_or(float as i64)),
            }
        }
        Json::String(text) | Json::Unparsed(text) => {
            node.and_then(|node| formatted(node.format?.name, text)).unwrap_or_else(|| CelValue::from(&**text))
        }
        Json::List(entries) => {
            let items = node.and_then(|node| node.items.as_deref());
            CelValue::List(Arc::new(entries.iter().map(|entry| to_cel(items, entry, &|_| true)).collect()))
        }
        Json::Map(members) => {
            // A field that is null counts as absent, while an entry of a map does not.
            let is_set =
                |key, value: &Json| value.present().is_some() || node.is_none_or(|node| node.property(key).is_none());
            let members = members.iter().filter(|(key, value)| wanted(key) && is_set(key, value));
            let converted = members.map(|(key, value)| {
                (Key::String(Arc::new(key.into())), to_cel(node.and_then(|node| node.member(key)), value, &|_| true))
            });
            CelValue::Map(Map { map: Arc::new(HashMap::from_iter(converted)) })
        }
    }
}

pub(super) fn optional(value: Option<CelValue>) -> CelValue {
    CelValue::Opaque(Arc::new(value.map_or_else(OptionalValue::none, OptionalValue::of)))
}

fn formatted(format: &str, text: &str) -> Option<CelValue> {
    match format {
        // CEL reads the hour and the day in UTC.
        "date-time" => text.parse::<jiff::Timestamp>().ok()?.to_string().parse().ok().map(CelValue::Timestamp),
        "date" => format!("{text}T00:00:00Z").parse().ok().map(CelValue::Timestamp),
        "duration" => duration(Arc::new(format!("{}ns", duration_nanoseconds(text)?))).ok(),
        "byte" => base64::prelude::BASE64_STANDARD.decode(text).ok().map(|bytes| CelValue::Bytes(Arc::new(bytes))),
        _ => None,
    }
}

/// Puts the sets and keyed lists of `old` in the order of `new`, since Kubernetes compares them regardless of order.
pub(super) fn align(node: &Node, old: &mut Json, new: &Json) {
    match (old, new) {
        (Json::Map(old), Json::Map(new)) => {
            for (key, old) in old.iter_mut() {
                if let (Some(member), Some(new)) = (node.member(key), new.get(key)) {
                    align(member, old, new);
                }
            }
        }
        (Json::List(old), Json::List(new)) if old.len() == new.len() => {
            if node.list_type != ListType::Atomic {
                // Ratcheting lets a list keep its duplicates, so each of them needs a position of its own.
                let mut positions = HashMap::<_, Vec<_>>::new();
                for (position, entry) in new.iter().enumerate().rev() {
                    positions.entry(entry_key(node, entry)).or_default().push(position);
                }
                old.sort_by_cached_key(|entry| positions.get_mut(&entry_key(node, entry)).and_then(Vec::pop));
            }
            if let Some(items) = &node.items {
                old.iter_mut().zip(new).for_each(|(old, new)| align(items, old, new));
            }
        }
        _ => {}
    }
}

fn entry_key(list: &Node, entry: &Json) -> Option<String> {
    match &list.list_type {
        ListType::Map(keys) => serde_json::to_string(&identity(keys, entry)).ok(),
        _ => serde_json::to_string(entry).ok(),
    }
}
