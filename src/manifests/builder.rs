//! Builds nodes from the events of one YAML document, within limits.

use std::borrow::Cow;
use std::collections::BTreeMap;

use granit_parser::{Event, ScalarStyle};

use super::documents::DocumentFault;
use super::node::{Member, Node, NodeValue, Spot};
use super::scalar;
use crate::json::{is_same_key, key_order};

const MAX_DEPTH: usize = 128;
const MAX_VALUES: usize = 10_000_000;
/// Aliases may add this many bytes to a document, and `ALIAS_FACTOR` times its own size.
const ALIAS_ALLOWANCE: usize = 1 << 20;
const ALIAS_FACTOR: usize = 10;
/// What a value counts for in that, besides its text.
const VALUE_BYTES: usize = 8;

#[derive(Default)]
pub(super) struct NodeBuilder<'a> {
    pub roots: Vec<Node<'a>>,
    /// The collections that have begun and not ended, and their contents so far. The innermost come last.
    open: Vec<OpenCollection>,
    members: Vec<Member<'a>>,
    items: Vec<Node<'a>>,
    anchors: BTreeMap<usize, Anchored<'a>>,
    values: usize,
    /// The size of all that was built, with aliases written out.
    bytes: usize,
    aliased_bytes: usize,
    max_aliased_bytes: usize,
}

struct OpenCollection {
    awaits: Awaited,
    spot: Spot,
    anchor: Option<usize>,
    /// Where its contents start among the members or the items.
    first: usize,
    bytes_before: usize,
    /// How many levels lie below it.
    height: usize,
}

#[derive(Clone, Copy)]
enum Awaited {
    Item,
    Key,
    Value,
    MapsToMerge,
}

struct Anchored<'a> {
    value: NodeValue<'a>,
    bytes: usize,
    height: usize,
}

impl<'a> NodeBuilder<'a> {
    pub fn new(document_bytes: usize) -> Self {
        Self {
            open: Vec::with_capacity(8),
            members: Vec::with_capacity(16),
            max_aliased_bytes: ALIAS_ALLOWANCE + ALIAS_FACTOR * document_bytes,
            ..Self::default()
        }
    }

    pub fn take(&mut self, event: Event<'a>, spot: Spot) -> Result<(), DocumentFault> {
        let (anchor, bytes_before) = (event.anchor_id(), self.bytes);
        let opening = |awaits, first| OpenCollection { awaits, spot, anchor, first, bytes_before, height: 0 };
        if event.is_node() {
            self.values += 1;
            self.bytes += VALUE_BYTES;
            self.check_limits(spot, 0)?;
        }
        match event {
            Event::SequenceStart(..) => self.open.push(opening(Awaited::Item, self.items.len())),
            Event::MappingStart(..) => self.open.push(opening(Awaited::Key, self.members.len())),
            Event::SequenceEnd | Event::MappingEnd => self.close(spot.end)?,
            Event::Alias(id) => self.alias(id, spot)?,
            Event::Scalar(text, style, _, tag) => {
                self.bytes += text.len();
                let after_key =
                    if style == ScalarStyle::Plain && text == "<<" { Awaited::MapsToMerge } else { Awaited::Value };
                let value = scalar::read(text, style, tag.as_deref()).map_err(|it| DocumentFault::new(spot, it))?;
                self.remember(anchor, &value, bytes_before, 0);
                self.add(Node { spot, value }, 0, after_key)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, end: u32) -> Result<(), DocumentFault> {
        let Some(OpenCollection { awaits, spot, anchor, first, bytes_before, height }) = self.open.pop() else {
            return Ok(());
        };
        let value = match awaits {
            Awaited::Item => NodeValue::List(self.items.drain(first..).collect()),
            _ => self.map(first),
        };
        self.remember(anchor, &value, bytes_before, height);
        self.add(Node { spot: Spot { end, ..spot }, value }, height, Awaited::Value)
    }

    /// As in kubectl, the last of equal keys wins, and a merge key overrides what stands above it.
    fn map(&mut self, first: usize) -> NodeValue<'a> {
        self.members[first..].sort_by(|a, b| key_order(&a.0, &b.0));
        if self.members[first..].is_sorted_by(|a, b| !is_same_key(&a.0, &b.0)) {
            return NodeValue::Map(self.members.drain(first..).collect());
        }
        let of_each_key = self.members[first..].chunk_by(|a, b| a.0 == b.0);
        let members = of_each_key.filter_map(<[_]>::last).cloned().collect();
        self.members.truncate(first);
        NodeValue::Map(members)
    }

    fn remember(&mut self, anchor: Option<usize>, value: &NodeValue<'a>, bytes_before: usize, height: usize) {
        if let Some(id) = anchor {
            self.anchors.insert(id, Anchored { value: value.clone(), bytes: self.bytes - bytes_before, height });
        }
    }

    fn alias(&mut self, id: usize, spot: Spot) -> Result<(), DocumentFault> {
        let Some(&Anchored { ref value, bytes, height }) = self.anchors.get(&id) else {
            return Err(DocumentFault::new(spot, "an anchor cannot contain itself"));
        };
        self.bytes += bytes;
        self.aliased_bytes += bytes;
        self.check_limits(spot, height)?;
        self.add(Node { spot, value: value.clone() }, height, Awaited::Value)
    }

    /// Hands a whole node to the innermost collection. If it is a key there, the map then awaits `after_key`.
    #[inline]
    fn add(&mut self, node: Node<'a>, height: usize, after_key: Awaited) -> Result<(), DocumentFault> {
        let Some(parent) = self.open.last_mut() else {
            self.roots.push(node);
            return Ok(());
        };
        parent.height = parent.height.max(height + 1);
        match (parent.awaits, self.members.last_mut()) {
            (Awaited::Item, _) => self.items.push(node),
            (Awaited::Key, _) | (_, None) => {
                parent.awaits = after_key;
                // The value is later written in place, which is quicker than passing the key along.
                let unfilled = Node { spot: node.spot, value: NodeValue::Null };
                self.members.push((key_text(node)?, unfilled));
            }
            (Awaited::Value, Some((_, member))) => {
                parent.awaits = Awaited::Key;
                member.spot.end = member.spot.end.max(node.spot.end);
                member.value = node.value;
            }
            (Awaited::MapsToMerge, Some((_, key))) => {
                parent.awaits = Awaited::Key;
                let source = Node { spot: Spot { end: key.spot.end.max(node.spot.end), ..key.spot }, ..node };
                self.members.pop();
                merge(&source, &mut self.members)?;
            }
        }
        Ok(())
    }

    /// `height` is how many levels lie below the node at `spot`.
    fn check_limits(&self, spot: Spot, height: usize) -> Result<(), DocumentFault> {
        let message = if self.open.len() + height > MAX_DEPTH {
            too_deep()
        } else if self.values > MAX_VALUES {
            format!("the document has more than the limit of {MAX_VALUES} values")
        } else if self.aliased_bytes > self.max_aliased_bytes {
            format!("aliases expand past the limit of 1 MiB and {ALIAS_FACTOR} times the document's size")
        } else {
            return Ok(());
        };
        Err(DocumentFault::new(spot, message))
    }
}

pub(super) fn too_deep() -> String {
    format!("values are nested deeper than the limit of {MAX_DEPTH} levels")
}

/// Of a list of maps, the first wins.
fn merge<'a>(source: &Node<'a>, members: &mut Vec<Member<'a>>) -> Result<(), DocumentFault> {
    let maps = if matches!(source.value, NodeValue::List(_)) { source.items() } else { std::slice::from_ref(source) };
    for map in maps.iter().rev() {
        if !matches!(map.value, NodeValue::Map(_)) {
            return Err(DocumentFault::new(source.spot, "`<<` merges a map or a list of maps"));
        }
        members.extend_from_slice(map.members());
    }
    Ok(())
}

fn key_text(key: Node<'_>) -> Result<Cow<'_, str>, DocumentFault> {
    match key.value {
        NodeValue::String(text) => Ok(text),
        NodeValue::Bool(value) => Ok(value.to_string().into()),
        NodeValue::Number(number) => Ok(number.to_string().into()),
        _ => Err(DocumentFault::new(key.spot, "a key must be a string")),
    }
}
