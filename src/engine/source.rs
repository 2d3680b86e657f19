//! A kind that rules look up, and what they read of it.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use ipnet::IpNet;

use super::config::Config;
use super::kind::Kind;
use crate::json::{Json, Map, split_at_list};

/// Declare it as a `static`.
///
/// Found objects hold their name, namespace and `deletionTimestamp`, and what is listed here.
#[derive(Debug)]
pub struct Source {
    pub kind: Kind,
    /// Dotted paths.
    pub fields: &'static [&'static str],
    pub labels: &'static [&'static str],
    pub annotations: &'static [&'static str],
    /// The paths by which an object refers to others, for [`Query::referring_to`]. Each leads to a name, or to an
    /// object with a `name`. In `list.*.key`, the star stands for every entry.
    pub references: &'static [&'static str],
    /// A test that a label selector cannot express, for [`Query::marked`]. It may read only what is listed here.
    pub is_marked: fn(&Json) -> bool,
    /// The addresses that an object takes up, for [`Query::overlapping`]. It may read only what is listed here.
    pub address_ranges: fn(&Json) -> Option<Vec<IpNet>>,
    /// Only objects with this label and value belong to the source.
    pub selector: Option<(&'static str, &'static str)>,
    /// The label by which rules query, and the cache indexes.
    pub index: Option<&'static str>,
    /// Whether the server keeps a watch cache. Otherwise every query is read live.
    pub watched: bool,
    /// The dotted key of a setting that lists the namespaces in which the source may be read.
    pub confined_to: Option<&'static str>,
    /// Where the pack's section is a list, the source is read only if one of its entries has this key.
    pub needs_key: Option<&'static str>,
    pub partial_list: PartialList,
}

/// What a rule can conclude from manifests that hold some matches of a query, but perhaps not all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartialList {
    /// A violation among them is real, though the lack of one proves nothing.
    ProvesViolations,
    /// Everything, since a cluster holds only one match.
    Suffices,
    /// Nothing, since rules pick from the list or join it.
    ProvesNothing,
}

impl Source {
    pub const fn of(kind: Kind) -> Self {
        Self {
            kind,
            fields: &[],
            labels: &[],
            annotations: &[],
            references: &[],
            is_marked: |_| false,
            address_ranges: |_| None,
            selector: None,
            index: None,
            watched: true,
            confined_to: None,
            needs_key: None,
            partial_list: PartialList::ProvesViolations,
        }
    }

    /// The namespaces in which the source may be read. If there are none, it may be read anywhere.
    pub fn namespaces<'c>(&self, config: &'c Config) -> BTreeSet<&'c str> {
        self.confined_to.iter().flat_map(|key| config.list_at(key)).filter_map(|name| name.as_str()).collect()
    }

    pub fn is_metadata_only(&self) -> bool {
        self.references.is_empty() && self.fields.iter().all(|field| field.starts_with("metadata."))
    }

    /// The names that `object` holds in its [`references`](Self::references).
    pub fn names_referred_to<'j>(&self, object: &'j Json) -> impl Iterator<Item = &'j str> {
        let references = self.references.iter().flat_map(|path| {
            let (list, path) = split_at_list(path);
            let entries = |list| object.at(list).and_then(Json::as_list).unwrap_or_default();
            list.map_or(std::slice::from_ref(object), entries).iter().filter_map(move |holder| holder.at(path))
        });
        references.filter_map(|reference| reference.get("name").unwrap_or(reference).as_str())
    }

    /// The part of `object` that rules read.
    pub fn project<'a>(&self, object: &Json<'a>) -> Json<'a> {
        const IDENTITY: &[&str] = &["metadata.name", "metadata.namespace", "metadata.deletionTimestamp"];
        let mut kept = Json::Map(Map::default());
        for field in IDENTITY.iter().chain(self.fields).chain(self.references) {
            copy(field.split('.').take_while(|key| *key != "*"), object, &mut kept);
        }
        for label in self.labels.iter().chain(&self.index) {
            copy(["metadata", "labels", label].into_iter(), object, &mut kept);
        }
        for annotation in self.annotations {
            copy(["metadata", "annotations", annotation].into_iter(), object, &mut kept);
        }
        kept
    }
}

fn copy<'k, 'a>(keys: impl Iterator<Item = &'k str> + Clone, from: &Json<'a>, mut to: &mut Json<'a>) {
    let Some(value) = keys.clone().try_fold(from, Json::get) else { return };
    for key in keys {
        if *to == Json::Null {
            *to = Json::Map(Map::default());
        }
        let Json::Map(map) = to else { return };
        to = map.entry(key);
    }
    *to = value.clone();
}

/// Sources are told apart by identity: two may read the same kind differently.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
