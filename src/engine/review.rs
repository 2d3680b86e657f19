//! The request that rules judge, wherever it came from.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;

use super::kind::GroupVersionKind;
use crate::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Phase {
    Mutate,
    Validate,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Mutate, Self::Validate];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mutate => "mutate",
            Self::Validate => "validate",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Create, Self::Update, Self::Delete, Self::Connect];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
            Self::Connect => "CONNECT",
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct User {
    pub username: String,
    pub groups: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Review<'a> {
    pub kind: GroupVersionKind<'a>,
    pub operation: Operation,
    /// Empty for a cluster-scoped object.
    pub namespace: Cow<'a, str>,
    pub user: Arc<User>,
    pub dry_run: bool,
    /// Absent on DELETE. In a simulation, look-ups may find the very same object.
    pub object: Option<Arc<Json<'a>>>,
    /// Absent on CREATE.
    pub old: Option<Arc<Json<'a>>>,
    pub now: Timestamp,
}

impl<'a> Review<'a> {
    /// The object that the request is about: on DELETE, the old one.
    pub fn subject(&self) -> &Json<'a> {
        self.object.as_deref().or(self.old.as_deref()).unwrap_or(&Json::Null)
    }

    /// Empty while the API server has yet to generate it.
    pub fn name(&self) -> &str {
        self.subject().text_at("metadata.name").unwrap_or_default()
    }
}
