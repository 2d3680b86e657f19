//! Removes what a schema does not know, as the API server does when it decodes an object.

use std::sync::LazyLock;

use super::metadata;
use super::nearest::nearest;
use super::node::Node;
use super::violation::{Check, Trail, Violation};
use crate::json::{Json, Map, Segment};

static UNDESCRIBED: LazyLock<Node> = LazyLock::new(Node::default);

pub(super) fn prune(node: &Node, value: &mut Json, drops_nulls: bool) -> Vec<Violation> {
    let mut pruner = Pruner { drops_nulls, found: Vec::new() };
    pruner.value(node, value, &Trail::Root, false);
    pruner.found
}

struct Pruner {
    drops_nulls: bool,
    found: Vec<Violation>,
}

impl Pruner {
    /// A list that preserves unknown fields does so for its entries too.
    fn value(&mut self, node: &Node, value: &mut Json, at: &Trail, list_preserves: bool) {
        // Validation reports the wrong type, which says more than a list of all the fields inside. A status
        // may never be validated.
        if !node.admits_type_of(value) && at.path().0.first() != Some(&Segment::Key("status".into())) {
            return;
        }
        let preserves = list_preserves || node.preserves_unknown_fields;
        match value {
            Json::Map(members) => self.members(node, members, at, preserves),
            Json::List(entries) => {
                for (index, entry) in entries.iter_mut().enumerate() {
                    self.value(node.items.as_deref().unwrap_or(&UNDESCRIBED), entry, &at.index(index), preserves);
                }
            }
            _ => {}
        }
    }

    fn members(&mut self, node: &Node, members: &mut Map, at: &Trail, preserves: bool) {
        let mut schema_of = node.members_in_order();
        members.retain(|key, value| {
            let at = &at.key(key);
            match (key, schema_of(key)) {
                ("apiVersion" | "kind", _) if node.is_resource => true,
                ("metadata", _) if node.is_resource => {
                    metadata::prune(value, at, &mut self.found);
                    true
                }
                (_, Some(member)) if matches!(value, Json::Null) => {
                    !self.drops_nulls || member.is_nullable || member.default.is_some()
                }
                (_, Some(member)) => {
                    self.value(member, value, at, false);
                    true
                }
                (_, None) if preserves => true,
                (_, None) => {
                    self.found.push(Violation::new(Check::UnknownField, at, "is not a known field", remedy(node, key)));
                    false
                }
            }
        });
    }
}

fn remedy(node: &Node, key: &str) -> String {
    let names = || node.names.iter().map(String::as_str);
    let parent = || names().find(|name| node.property(name).is_some_and(|child| child.property(key).is_some()));
    match (nearest(key, names()), parent()) {
        (Some(name), _) => format!("Did you mean `{name}`?"),
        (None, Some(parent)) => format!("Did you mean `{parent}.{key}`?"),
        (None, None) => "Remove it, or check its indentation and the apiVersion.".into(),
    }
}
