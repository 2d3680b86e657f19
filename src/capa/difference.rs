//! Finds the values in which two specs differ. It takes time in proportion to their size.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::spelling::{FieldName, ListKind};
use crate::json::{Json, Map, Path, Segment};

pub static ABSENT: Json = Json::Null;

/// No field of CAPA lies deeper, or has fields below a longer key. This bounds the memory of each path.
const MAX_DEPTH: usize = 10;
const MAX_KEY_BYTES: usize = 63;

pub struct Difference<'j> {
    pub path: Path,
    /// The keys below the spec, without the indexes of lists.
    pub keys: Vec<&'j str>,
    pub old: &'j Json<'j>,
    pub new: &'j Json<'j>,
}

/// The differences between the specs that two objects have at the dotted path `root`.
pub fn between<'j>(old: &'j Json<'j>, new: &'j Json<'j>, root: &str) -> Vec<Difference<'j>> {
    within(old, new, root, &[Vec::new()])
}

/// The same, at and below these keys of the spec.
pub fn within<'j>(old: &'j Json<'j>, new: &'j Json<'j>, root: &str, fields: &[Vec<&str>]) -> Vec<Difference<'j>> {
    let mut walk = Walk { path: Path::dotted(root), keys: Vec::new(), fields, found: Vec::new() };
    walk.values(old.at(root).unwrap_or(&ABSENT), new.at(root).unwrap_or(&ABSENT));
    walk.found.retain(|difference| fields.iter().any(|field| difference.keys.starts_with(field)));
    walk.found
}

struct Walk<'j, 'f> {
    path: Path,
    keys: Vec<&'j str>,
    fields: &'f [Vec<&'f str>],
    found: Vec<Difference<'j>>,
}

impl<'j> Walk<'j, '_> {
    fn values(&mut self, old: &'j Json<'j>, new: &'j Json<'j>) {
        if old == new {
            return;
        }
        let mut upwards = self.keys.iter().rev().copied();
        let name = FieldName { key: upwards.next().unwrap_or("spec"), parent: upwards.next().unwrap_or("spec") };
        let is_leaf = self.path.0.len() > MAX_DEPTH || name.key.len() > MAX_KEY_BYTES;
        match (old, new) {
            _ if is_leaf => self.record(old, new),
            (Json::Null, _) | (_, Json::Null) if name.counts_when_empty() => self.record(old, new),
            (Json::Map(_) | Json::Null, Json::Map(_) | Json::Null) => self.maps(old, new),
            (Json::List(_) | Json::Null, Json::List(_) | Json::Null) => self.lists(name.list_kind(), old, new),
            _ if name.means_the_same(old, new) => {}
            _ => self.record(old, new),
        }
    }

    fn maps(&mut self, old: &'j Json<'j>, new: &'j Json<'j>) {
        let members = [old, new].into_iter().filter_map(Json::as_map).flat_map(Map::iter);
        let is_on_the_way =
            |key: &&str| self.fields.iter().any(|field| self.keys.iter().chain([key]).zip(field).all(|(a, b)| a == b));
        for key in members.map(|(key, _)| key).filter(is_on_the_way).collect::<BTreeSet<_>>() {
            self.path.0.push(Segment::Key(key.into()));
            self.keys.push(key);
            self.values(old.get(key).unwrap_or(&ABSENT), new.get(key).unwrap_or(&ABSENT));
            self.keys.pop();
            self.path.0.pop();
        }
    }

    fn lists(&mut self, kind: ListKind, old: &'j Json<'j>, new: &'j Json<'j>) {
        let (before, after) = (old.as_list().unwrap_or_default(), new.as_list().unwrap_or_default());
        match kind {
            ListKind::KeyedBy(key) => self.keyed_lists(key, before, after),
            ListKind::Unordered if before.iter().collect::<HashSet<_>>() == after.iter().collect() => {}
            ListKind::Ordered if before.len() == after.len() => {
                for (index, (old, new)) in before.iter().zip(after).enumerate() {
                    self.at_index(index, |walk| walk.values(old, new));
                }
            }
            _ => self.record(old, new),
        }
    }

    fn keyed_lists(&mut self, key: &str, before: &'j [Json<'j>], after: &'j [Json<'j>]) {
        let identity = |entry: &'j Json<'j>| entry.get(key).unwrap_or(entry);
        let by_identity: HashMap<_, _> = before.iter().map(|entry| (identity(entry), entry)).collect();
        let unchanged: HashSet<_> = before.iter().collect();
        let mut matched = HashSet::new();
        for (index, entry) in after.iter().enumerate() {
            let is_first = matched.insert(identity(entry));
            match by_identity.get(identity(entry)) {
                _ if unchanged.contains(entry) => {}
                Some(&old) if is_first => self.at_index(index, |walk| walk.values(old, entry)),
                _ => self.at_index(index, |walk| walk.record(&ABSENT, entry)),
            }
        }
        for removed in before.iter().filter(|entry| !matched.contains(identity(entry))) {
            self.record(removed, &ABSENT);
        }
    }

    fn at_index(&mut self, index: usize, visit: impl FnOnce(&mut Self)) {
        self.path.0.push(Segment::Index(index));
        visit(self);
        self.path.0.pop();
    }

    fn record(&mut self, old: &'j Json<'j>, new: &'j Json<'j>) {
        self.found.push(Difference { path: self.path.clone(), keys: self.keys.clone(), old, new });
    }
}
