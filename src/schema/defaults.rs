//! Fills in a schema's defaults, from the top down.

use super::node::Node;
use super::violation::Trail;
use crate::json::{Json, Path};

pub(super) type Filled<'s> = Vec<(Path, &'s Json<'static>)>;

pub(super) fn fill<'s>(node: &'s Node, value: &mut Json) -> Filled<'s> {
    let mut filled = Vec::new();
    fill_inside(node, value, &Trail::Root, &mut filled);
    filled
}

fn fill_inside<'s>(node: &'s Node, value: &mut Json, at: &Trail, filled: &mut Filled<'s>) {
    if !node.holds_defaults {
        return;
    }
    match value {
        Json::Map(members) => {
            for &index in &node.defaulted {
                let name = &node.names[index];
                if let (None, Some(default)) = (members.get(name), &node.properties[index].default) {
                    *members.entry(name) = default.clone();
                    filled.push((at.key(name).path(), default));
                }
            }
            let mut schema_of = node.members_in_order();
            for (key, member) in members.iter_mut().filter(|(_, member)| !member.is_scalar()) {
                fill_child(schema_of(key), member, &at.key(key), filled);
            }
        }
        Json::List(entries) => {
            for (index, entry) in entries.iter_mut().enumerate() {
                fill_child(node.items.as_deref(), entry, &at.index(index), filled);
            }
        }
        _ => {}
    }
}

fn fill_child<'s>(node: Option<&'s Node>, value: &mut Json, at: &Trail, filled: &mut Filled<'s>) {
    let Some(node) = node else { return };
    if let (Json::Null, false, Some(default)) = (&*value, node.is_nullable, &node.default) {
        *value = default.clone();
        filled.push((at.path(), default));
    }
    fill_inside(node, value, at, filled);
}
