//! The edits of one object on its own.

use super::circumstances::Side;
use super::difference::{self, ABSENT};
use super::edit::{FieldEdit, PoolInput};
use super::row::{Effect, Table};
use super::{pool, tables};
use crate::json::Json;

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
    let suspects = table.set_fields(Effect::NeverRead, object);
    if suspects.is_empty() {
        return Vec::new();
    }
    let edits = difference::within(&ABSENT, object, table.root, &suspects);
    let sides = [&ABSENT, object].map(|it| Side::alone(it, table.root));
    let rulings = table.rule_on(PoolInput::Infrastructure, edits, sides);
    rulings.into_iter().filter(|(_, effect)| *effect == Effect::NeverRead).map(|(edit, _)| edit).collect()
}
