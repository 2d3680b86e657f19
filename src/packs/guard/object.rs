//! An object under review, or one that was looked up.

use std::collections::BTreeSet;

use crate::capi::{Reference, links};
use crate::engine::{Context, Field, Kind};
use crate::packs::marks::ALLOW_DESTROY;

/// The value of `infragate.io/allow-destroy` that releases one object.
pub const ON_DELETION: &str = "on-deletion";

#[derive(Clone, Copy)]
pub struct Object<'r> {
    pub id: Reference<'r>,
    pub field: Field<'r>,
}

impl<'r> Object<'r> {
    pub fn under_review(cx: &'r Context) -> Self {
        let field = cx.object();
        let (group, kind) = (Reference::group_of(field), field.get("kind").text());
        Self { id: Reference { group, kind, namespace: cx.namespace(), name: cx.name() }, field }
    }

    pub fn found(kind: &Kind, field: Field<'r>) -> Self {
        Self {
            id: Reference::new(kind, field.at("metadata.namespace").text(), field.at("metadata.name").text()),
            field,
        }
    }

    pub fn is_released(&self) -> bool {
        self.field.annotation(ALLOW_DESTROY).text() == ON_DELETION
    }

    pub fn is_being_deleted(&self) -> bool {
        self.field.at("metadata.deletionTimestamp").is_present()
    }

    /// Whether it may go or is going, and so has no more claim on what it owns and uses.
    pub fn is_leaving(&self) -> bool {
        self.is_released() || self.is_being_deleted()
    }

    pub fn references(&self, paths: &[&'static str]) -> Vec<Reference<'r>> {
        links::at(paths, self.field, self.id.namespace)
    }

    pub fn owners(&self) -> impl Iterator<Item = Reference<'r>> + use<'r> {
        links::owners(self.field, self.id.namespace)
    }

    pub fn named_clusters(&self) -> BTreeSet<Reference<'r>> {
        links::clusters(self.field, self.id.namespace)
    }
}
