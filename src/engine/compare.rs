//! The one comparison behind every rule about what an update may change.

use super::field::Field;
use super::reporting::FindingBuilder;
use crate::json::Json;

/// What a value means, as far as telling a change goes.
pub enum Shape {
    /// A string, number or boolean. Absent equals `""`, `0` and `false`.
    Scalar,
    /// A map with any keys. Absent equals `{}`; the members are compared exactly.
    Map,
    /// An object, of which only these members count. Absent equals `{}`.
    Object(&'static [(&'static str, Shape)]),
    /// A list, whose order matters. Absent equals `[]`.
    List(&'static Shape),
    /// Absent differs from every present value, as with a pointer in Go.
    Optional(&'static Shape),
    /// Equal when the function says so, such as two spellings of one duration.
    Equivalent(fn(Field, Field) -> bool),
    /// Anything, compared exactly.
    Any,
}

/// A field whose value an update changes.
#[derive(Clone, Copy)]
pub struct FieldChange<'r> {
    pub old: Field<'r>,
    pub new: Field<'r>,
}

impl<'r> FieldChange<'r> {
    /// Whether the change is at `field` or below it.
    pub fn is_within(self, field: Field) -> bool {
        self.new.path().0.starts_with(&field.path().0)
    }

    /// Refuses the change, naming both values.
    pub fn deny(self, remedy: impl Into<String>) -> FindingBuilder<'r> {
        let Self { old, new } = self;
        new.deny(format!("cannot be changed from {old} to {new}"), remedy).hide_value()
    }
}

impl<'r> Field<'r> {
    /// What differs from the old object, each change as deep as both sides go.
    pub fn changes(self, shape: &Shape) -> Vec<FieldChange<'r>> {
        let mut changes = Vec::new();
        compare(self.old(), self, shape, &mut changes);
        changes
    }

    pub fn has_changed(self, shape: &Shape) -> bool {
        !self.changes(shape).is_empty()
    }

    /// Refuses every change.
    pub fn deny_changes(self, shape: &Shape, remedy: &str) {
        for change in self.changes(shape) {
            change.deny(remedy);
        }
    }
}

fn compare<'r>(old: Field<'r>, new: Field<'r>, shape: &Shape, changes: &mut Vec<FieldChange<'r>>) {
    if old.value == new.value {
        return;
    }
    let is_map = |field: Field| matches!(field.value, Some(Json::Map(_)));
    match shape {
        Shape::Scalar if old.is_unset() && new.is_unset() => {}
        Shape::Equivalent(same) if same(old, new) => {}
        Shape::Optional(inner) if old.is_present() && new.is_present() => {
            compare(old, new, inner, changes);
        }
        Shape::Object(members) => {
            for (key, shape) in *members {
                compare(old.get(key), new.get(key), shape, changes);
            }
        }
        Shape::List(item) if old.items().len() == new.items().len() => {
            for (old, new) in old.items().zip(new.items()) {
                compare(old, new, item, changes);
            }
        }
        Shape::Map => compare_members(old, new, changes),
        Shape::Any if is_map(old) && is_map(new) => compare_members(old, new, changes),
        _ => changes.push(FieldChange { old, new }),
    }
}

fn compare_members<'r>(old: Field<'r>, new: Field<'r>, changes: &mut Vec<FieldChange<'r>>) {
    let mut keys: Vec<_> = old.members().chain(new.members()).map(|(key, _)| key).collect();
    keys.sort_unstable();
    keys.dedup();
    for key in keys {
        compare(old.member(key), new.member(key), &Shape::Any, changes);
    }
}
