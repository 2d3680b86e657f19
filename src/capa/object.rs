//! The edits of one object on its own.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::circumstances::Side;
use super::difference::{self, ABSENT};
use super::edit::{FieldEdit, PoolInput};
use super::row::{Effect, Table};
use super::{pool, tables};
use crate::json::Json;

/// By kind, the fields that CAPA may never read.
static SUSPECTS: LazyLock<BTreeMap<&str, Vec<Vec<&str>>>> =
    LazyLock::new(|| tables::KINDS.iter().map(|table| (table.kind, table.fields_with(Effect::NeverRead))).collect());

/// Every edit of one object's spec. None if the kind is not CAPA's.
pub fn of_object(old: &Json, new: &Json) -> Option<Vec<FieldEdit>> {
    let table = tables::for_object(new)?;
    let sides = [old, new].map(|object| Side::alone(object, table.root));
    Some(pool::combine(table.judge(PoolInput::Infrastructure, [old, new], sides), &sides[1]))
}

/// The fields of an object, or of what a template makes, that are set although CAPA never reads them.
pub fn never_read(object: &Json) -> Vec<FieldEdit> {
    let Some(own) = tables::for_object(object) else { return Vec::new() };
    let made = tables::KINDS.iter().find(|table| own.kind.strip_suffix("Template") == Some(table.kind));
    let table = made.map_or(*own, |made| Table { root: "spec.template.spec", ..*made });
    let spec = object.at(table.root).unwrap_or(&Json::Null);
    let is_set = |path: &&Vec<&str>| leads_to_a_value(path, spec);
    let suspects: Vec<_> = SUSPECTS.get(table.kind).into_iter().flatten().filter(is_set).cloned().collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let edits = difference::within(&ABSENT, object, table.root, &suspects);
    let sides = [&ABSENT, object].map(|it| Side::alone(it, table.root));
    let rulings = table.rule_on(PoolInput::Infrastructure, edits, sides);
    rulings.into_iter().filter(|(_, effect)| *effect == Effect::NeverRead).map(|(edit, _)| edit).collect()
}

/// An empty value does not count. A path passes through every entry of a list.
fn leads_to_a_value(path: &[&str], from: &Json) -> bool {
    match (path, from) {
        ([], _) => !from.is_zero(),
        (_, Json::List(entries)) => entries.iter().any(|entry| leads_to_a_value(path, entry)),
        ([key, rest @ ..], _) => from.get(key).is_some_and(|member| leads_to_a_value(rest, member)),
    }
}
