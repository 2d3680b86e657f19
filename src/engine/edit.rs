//! Edits that mutators record, and the JSON Patch that they become.

use std::borrow::Cow;

use json_patch::jsonptr::{PointerBuf, Token};
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::{Value, json};

use crate::json::{Json, Map, Path, Segment};
use crate::text;

#[derive(Clone, Debug)]
pub struct Edit {
    pub rule: &'static str,
    pub path: Path,
    /// `None` removes the field.
    pub value: Option<Cow<'static, Value>>,
}

impl Edit {
    /// What is done to the field: `set to "x"` or `removed`.
    pub fn action(&self) -> String {
        Self::action_of(self.value.as_deref().map(Value::to_string).as_deref())
    }

    /// The same for a value in compact JSON.
    pub fn action_of(json: Option<&str>) -> String {
        json.map_or_else(|| "removed".into(), |json| ["set to ", &text::shown(json)].concat())
    }

    /// `None` if there is nothing to do, or if the path leads through a value of the wrong type.
    pub fn apply(&self, object: &mut Json) -> Option<Applied> {
        match &self.value {
            Some(Cow::Borrowed(constant)) => set(object, &self.path.0, Json::from(*constant)),
            Some(Cow::Owned(value)) => set(object, &self.path.0, Json::from(value).into_owned()),
            None => remove(object, &self.path.0),
        }
    }

    /// The operation that does the same to the object as it was before [`apply`](Self::apply).
    pub(super) fn as_patch(&self, Applied { depth, replaces }: Applied) -> PatchOperation {
        let (existing, missing) = self.path.0.split_at(depth);
        let path = pointer(existing);
        let Some(value) = self.value.as_deref().cloned() else {
            return PatchOperation::Remove(RemoveOperation { path });
        };
        let value = missing.iter().rev().fold(value, |value, segment| match segment {
            Segment::Key(key) => json!({ key.as_str(): value }),
            Segment::Index(_) => json!([value]),
        });
        if replaces {
            PatchOperation::Replace(ReplaceOperation { path, value })
        } else {
            PatchOperation::Add(AddOperation { path, value })
        }
    }
}

/// What an edit found in the object.
#[derive(Clone, Copy, Debug)]
pub struct Applied {
    /// How much of its path leads to the value that was written or removed.
    depth: usize,
    replaces: bool,
}

fn set<'a>(mut node: &mut Json<'a>, path: &[Segment], value: Json<'a>) -> Option<Applied> {
    let mut depth = 0;
    while depth < path.len() && node.present().is_some() {
        node = child(node, &path[depth])?;
        depth += 1;
    }
    // The first missing parent is added whole, with the value inside it.
    let (existing, missing) = path.split_at(depth);
    // In a list, `add` would insert.
    let replaces = node.present().is_some() || matches!(existing.last(), Some(Segment::Index(_)));
    *node = missing.iter().rev().fold(value, |value, segment| match segment {
        Segment::Key(key) => Json::Map(Map::new(vec![(key.clone().into(), value)])),
        Segment::Index(_) => Json::List(vec![value]),
    });
    Some(Applied { depth, replaces })
}

fn remove(object: &mut Json, path: &[Segment]) -> Option<Applied> {
    let (last, parents) = path.split_last()?;
    match (parents.iter().try_fold(object, child)?, last) {
        (Json::Map(map), Segment::Key(key)) => map.remove(key)?,
        (Json::List(items), Segment::Index(index)) if *index < items.len() => items.remove(*index),
        _ => return None,
    };
    Some(Applied { depth: path.len(), replaces: true })
}

fn child<'n, 'a>(node: &'n mut Json<'a>, segment: &Segment) -> Option<&'n mut Json<'a>> {
    match (node, segment) {
        (Json::Map(map), Segment::Key(key)) => Some(map.entry(key)),
        (Json::List(items), Segment::Index(index)) => items.get_mut(*index),
        _ => None,
    }
}

fn pointer(path: &[Segment]) -> PointerBuf {
    PointerBuf::from_tokens(path.iter().map(|segment| match segment {
        Segment::Key(key) => Token::new(key.as_str()),
        Segment::Index(index) => Token::from(*index),
    }))
}
