//! The objects of one source, found by name, namespace or label without a scan.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use crate::engine::{Json, Query, Source};
use crate::manifests::Identity;

pub(super) struct Index {
    pub source: &'static Source,
    entries: Vec<Entry>,
    /// By namespace and name.
    positions: HashMap<(String, String), usize>,
    /// The entries that have or once had a term, by its hash. Queries check each against the entry.
    postings: HashMap<u64, BTreeSet<usize>>,
    hasher: RandomState,
}

#[derive(Default, PartialEq)]
pub(super) struct Entry {
    /// What rules read, and all labels. Null once the object is deleted, which no query matches.
    pub object: Json<'static>,
    /// The source reads the status, and only the cluster has it.
    pub lacks_status: bool,
}

#[derive(Hash)]
enum Term<'t> {
    Name(&'t str),
    Namespace(&'t str),
    Label(&'t str, &'t str),
}

impl Index {
    pub fn new(source: &'static Source) -> Self {
        let hasher = RandomState::new();
        Self { source, entries: Vec::new(), positions: HashMap::new(), postings: HashMap::new(), hasher }
    }

    /// Returns whether that changed anything.
    pub fn put(&mut self, identity: &Identity, entry: Entry) -> bool {
        let key = (identity.namespace.clone(), identity.name.clone());
        let position = *self.positions.entry(key).or_insert_with(|| {
            self.entries.push(Entry::default());
            self.entries.len() - 1
        });
        if self.entries[position] == entry {
            return false;
        }
        let labels = entry.object.at("metadata.labels").and_then(Json::as_map).into_iter().flat_map(|map| map.iter());
        let labels = labels.filter_map(|(key, value)| Some(Term::Label(key, value.as_str()?)));
        for term in labels.chain([Term::Name(&identity.name), Term::Namespace(&identity.namespace)]) {
            self.postings.entry(self.hasher.hash_one(term)).or_default().insert(position);
        }
        self.entries[position] = entry;
        true
    }

    /// Whether the files say what becomes of this object, its deletion included.
    pub fn knows(&self, (namespace, name): (&str, &str)) -> bool {
        self.positions.contains_key(&(namespace.to_owned(), name.to_owned()))
    }

    pub fn matching(&self, query: &Query) -> Vec<&Entry> {
        static NONE: BTreeSet<usize> = BTreeSet::new();
        let terms = (query.name.as_deref().map(Term::Name).into_iter())
            .chain(query.namespace.as_deref().map(Term::Namespace))
            .chain(query.selector().map(|(key, value)| Term::Label(key, value)));
        let postings = terms.map(|term| self.postings.get(&self.hasher.hash_one(term)).unwrap_or(&NONE));
        let is_match = |entry: &&Entry| entry.object.present().is_some_and(|object| query.matches(object));
        match postings.min_by_key(|positions| positions.len()) {
            Some(positions) => positions.iter().map(|position| &self.entries[*position]).filter(is_match).collect(),
            None => self.entries.iter().filter(is_match).collect(),
        }
    }
}
