//! The kinds of object that rules judge and look up.

use std::borrow::Cow;

use crate::json::is_same_key;

#[derive(Clone, Debug, Default)]
pub struct GroupVersionKind<'a> {
    pub group: Cow<'a, str>,
    pub version: Cow<'a, str>,
    pub kind: Cow<'a, str>,
}

impl<'a> GroupVersionKind<'a> {
    /// From a manifest's `apiVersion` and `kind`.
    pub fn new(api_version: &'a str, kind: &'a str) -> Self {
        let (group, version) = api_version.rsplit_once(['/']).unwrap_or(("", api_version));
        Self { group: group.into(), version: version.into(), kind: kind.into() }
    }

    pub fn into_owned(self) -> GroupVersionKind<'static> {
        let [group, version, kind] = [self.group, self.version, self.kind].map(|text| text.into_owned().into());
        GroupVersionKind { group, version, kind }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub group: &'static str,
    /// `None` stands for every version.
    pub version: Option<&'static str>,
    pub name: &'static str,
    pub resource: &'static str,
    pub namespaced: bool,
}

impl Kind {
    /// A namespaced kind.
    pub const fn new(group: &'static str, version: &'static str, name: &'static str, resource: &'static str) -> Self {
        Self { group, version: Some(version), name, resource, namespaced: true }
    }

    pub const fn cluster_scoped(self) -> Self {
        Self { namespaced: false, ..self }
    }

    pub const fn in_any_version(self) -> Self {
        Self { version: None, ..self }
    }

    /// Whether it stands for a subresource, such as `*/scale`, of which no object is stored.
    pub fn is_subresource(&self) -> bool {
        self.resource.contains('/')
    }

    pub fn matches(&self, other: &GroupVersionKind) -> bool {
        is_same_key(self.name, &other.kind)
            && is_same_key(self.group, &other.group)
            && self.version.is_none_or(|version| is_same_key(version, &other.version))
    }
}
pub const SECRET: Kind = Kind::new("", "v1", "Secret", "secrets");
