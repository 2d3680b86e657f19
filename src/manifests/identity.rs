//! What makes two objects the same one.

use std::fmt;

use super::unknown::{is_unknown, may_be_equal};
use crate::engine::{GroupVersionKind, Kind};
use crate::json::{Json, is_same_key};
use crate::text;

pub const CRD: Kind =
    Kind::new("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions").cluster_scoped();

/// The groups under `k8s.io` that are Kubernetes' own. Others there, such as the Gateway API's, have CRDs.
const BUILT_IN_GROUPS: &[&str] = &[
    "admission",
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "authentication",
    "authorization",
    "certificates",
    "coordination",
    "discovery",
    "events",
    "flowcontrol.apiserver",
    "networking",
    "node",
    "rbac.authorization",
    "resource",
    "scheduling",
    "storage",
    "storagemigration",
];

/// The version is no part of it: one object is served in all of its kind's versions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity {
    pub group: String,
    pub kind: String,
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    /// Empty under `generateName`.
    pub name: String,
}

impl Identity {
    pub fn of(object: &Json) -> Self {
        let kind = kind_of(object);
        let text = |path| object.text_at(path).unwrap_or_default().to_owned();
        Self {
            group: kind.group.into(),
            kind: kind.kind.into(),
            namespace: text("metadata.namespace"),
            name: text("metadata.name"),
        }
    }

    /// Whether a CRD could define its kind. The groups under `config.k8s.io` are for tools' files, such as kustomize's.
    pub fn is_custom(&self) -> bool {
        let is_kubernetes = |name: &str| BUILT_IN_GROUPS.contains(&name) || name.ends_with(".config");
        self.group.contains('.') && !self.group.strip_suffix(".k8s.io").is_some_and(is_kubernetes)
    }

    /// Whether its name or its namespace holds a variable.
    pub fn is_unknown(&self) -> bool {
        is_unknown(&self.name) || is_unknown(&self.namespace)
    }

    /// Whether the two can be the same object once their variables are filled in.
    pub fn may_be(&self, other: &Self) -> bool {
        (&self.group, &self.kind) == (&other.group, &other.kind)
            && may_be_equal(&self.namespace, &other.namespace)
            && may_be_equal(&self.name, &other.name)
    }

    pub fn is_a(&self, kind: &Kind) -> bool {
        is_same_key(&self.kind, kind.name) && is_same_key(&self.group, kind.group)
    }
}

/// Such as `AWSCluster org-acme/prod`.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, namespace, name, .. } = self;
        let slash = if namespace.is_empty() { "" } else { "/" };
        let name = if name.is_empty() { "(generated name)" } else { name };
        f.write_str(&text::shown(&[kind, " ", namespace, slash, name].concat()))
    }
}

pub fn kind_of<'j>(object: &'j Json) -> GroupVersionKind<'j> {
    GroupVersionKind::new(object.text_at("apiVersion").unwrap_or_default(), object.text_at("kind").unwrap_or_default())
}

/// Whether the object was read from a cluster, and so has its defaults and its status.
pub fn is_stored(object: &Json) -> bool {
    object.at("metadata.uid").or(object.at("metadata.resourceVersion")).is_some()
}
