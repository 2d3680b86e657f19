//! Look-ups in manifests, alone or laid over a live cluster.
//!
//! Files are never the whole cluster. They vouch for an object that they hold and for one that they
//! delete. For a miss or a list they vouch only if the user says that they hold all of the kind.

mod index;
mod postings;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cluster::Live;
use crate::engine::{Answer, Engine, Kind, Lookups, PartialList, Query, Source};
use crate::json::Json;
use crate::manifests::{Identity, is_stored};
use index::{Index, SharedObject};

pub struct Files<'a> {
    shelves: Vec<Shelf<'a>>,
    /// The position of each source's shelf.
    shelf_of: HashMap<&'static Source, usize>,
    /// What was stored of the objects that the change creates or edits.
    before_change: HashMap<&'a Identity, Option<SharedObject<'a>>>,
    /// What the change means to delete.
    leaving: HashSet<Identity>,
    complete: Vec<Kind>,
    is_partial: bool,
    live: Option<Live<'a>>,
    /// The cluster's answers, so that a thousand objects that name one Release read it once.
    remembered: RefCell<HashMap<Query, Result<Index<'static>, Answer<'static>>>>,
}

/// The objects that the sources of one kind share, if they may read the same namespaces.
struct Shelf<'a> {
    kind: Kind,
    /// Empty for all.
    namespaces: BTreeSet<&'a str>,
    index: Index<'a>,
}

impl<'a> Files<'a> {
    pub fn new(engine: &'a Engine, complete: Vec<Kind>, live: Option<Live<'a>>) -> Self {
        let mut sources = engine.sources();
        let scope = |source: &Source| (source.kind.group, source.kind.name, source.confined_to);
        sources.sort_by_key(|source| scope(source));
        let groups = || sources.chunk_by(|a, b| scope(a) == scope(b));
        let shelf_of = groups().zip(0..).flat_map(|(alike, at)| alike.iter().map(move |it| (*it, at))).collect();
        let shelves = groups().map(|alike| Shelf {
            kind: alike[0].kind,
            namespaces: alike[0].namespaces(engine.config()),
            index: Index::new(alike.iter().copied()),
        });
        let is_partial = live.is_none() && sources.iter().any(|source| !complete.contains(&source.kind));
        let (before_change, leaving, remembered) = Default::default();
        Self { shelves: shelves.collect(), shelf_of, before_change, leaving, complete, is_partial, live, remembered }
    }

    /// Whether any rule looks up objects of this one's kind.
    pub fn is_looked_up(&self, identity: &Identity) -> bool {
        !identity.name.is_empty() && self.shelves.iter().any(|shelf| identity.is_a(&shelf.kind))
    }

    /// Adds or replaces an object, or with `None` deletes it. Returns whether any answer may have changed.
    pub fn put(&mut self, identity: &Identity, object: Option<&Arc<Json<'a>>>) -> bool {
        let mut changed = false;
        for Shelf { namespaces, index, .. } in self.shelves.iter_mut().filter(|shelf| identity.is_a(&shelf.kind)) {
            if namespaces.is_empty() || namespaces.contains(identity.namespace.as_str()) {
                changed |= index.put((&identity.namespace, &identity.name), object.cloned());
            }
        }
        changed
    }

    /// Keeps the answer to [`Query::before_change`] for an object that the change edits, or with `None` creates.
    pub fn put_before_change(&mut self, identity: &'a Identity, stored: Option<SharedObject<'a>>) {
        self.before_change.insert(identity, stored);
    }

    /// Keeps an object from the answers to [`Query::staying`].
    pub fn expect_deletion(&mut self, identity: &Identity) {
        self.leaving.insert(identity.clone());
    }

    fn is_leaving(&self, kind: &Kind, object: &Json) -> bool {
        self.leaving.contains(&Identity { group: kind.group.into(), kind: kind.name.into(), ..Identity::of(object) })
    }

    /// `None` if the change leaves the object alone.
    fn read_before_change(&self, query: &Query) -> Option<Answer<'a>> {
        let identity = Identity {
            name: query.name.as_deref().filter(|_| query.before_change)?.into(),
            namespace: query.namespace.as_deref().unwrap_or_default().into(),
            group: query.source.kind.group.into(),
            kind: query.source.kind.name.into(),
        };
        let stored = self.before_change.get(&&identity)?;
        Some(Answer::Found(Vec::from_iter(stored.clone())))
    }

    /// Whether what the files cannot answer is asked of a cluster.
    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// The look-ups of one request. An object that is being created does not find itself.
    pub fn view<'v>(&'v self, creating: Option<&'v Identity>) -> View<'v> {
        View { files: self, creating, accepts_part: false, withheld_part: Cell::new(false) }
    }

    /// The cluster's matches that are `wanted`. Queries that the API server cannot tell apart share one read.
    async fn read_live(&self, live: Live<'_>, query: &Query, wanted: impl Fn(&Json) -> bool) -> Answer<'static> {
        let asked = query.as_the_api_server_sees_it();
        if !self.remembered.borrow().contains_key(&asked) {
            let answer = indexed(query.source, live.read(&asked).await);
            self.remembered.borrow_mut().insert(asked.clone(), answer);
        }
        match &self.remembered.borrow()[&asked] {
            Ok(index) => {
                // The API server has matched the labels, and they may not have been kept.
                let candidates: Box<dyn Iterator<Item = _>> =
                    if query.selector().next().is_some() { Box::new(index.objects()) } else { index.candidates(query) };
                let matches = candidates.filter(|object| query.passes_own_filters(object) && wanted(object));
                Answer::Found(matches.take(most_matches(query)).cloned().collect())
            }
            Err(failure) => failure.clone(),
        }
    }
}

fn indexed(source: &'static Source, answer: Answer<'static>) -> Result<Index<'static>, Answer<'static>> {
    let Answer::Found(objects) = answer else { return Err(answer) };
    let mut index = Index::new([source]);
    for object in &objects {
        index.put(key(object), Some(object.clone()));
    }
    Ok(index)
}

fn most_matches(query: &Query) -> usize {
    if query.wants_one { 1 } else { query.limit.unwrap_or(usize::MAX) }
}

/// Whether the source reads the status, and only the cluster has it.
fn lacks_status(source: &Source, object: &Json) -> bool {
    source.fields.iter().any(|field| field.starts_with("status"))
        && object.get("status").is_none()
        && !is_stored(object)
}

pub struct View<'a> {
    files: &'a Files<'a>,
    creating: Option<&'a Identity>,
    accepts_part: bool,
    withheld_part: Cell<bool>,
}

impl View<'_> {
    /// If part of a list was at hand but withheld, a view that gives it as the whole. A clash that
    /// is found in it is real, though the lack of one proves nothing.
    pub fn with_partial_lists(&self) -> Option<Self> {
        self.withheld_part.get().then(|| Self { accepts_part: true, ..self.files.view(self.creating) })
    }

    fn is_other(&self, query: &Query, object: &Json) -> bool {
        self.creating.is_none_or(|own| !own.is_a(&query.source.kind) || key(object) != (&own.namespace, &own.name))
    }

    fn vouches_for_list(&self, query: &Query, hits: &[SharedObject]) -> bool {
        if self.files.complete.contains(&query.source.kind) {
            return true;
        }
        match query.source.partial_list {
            _ if hits.is_empty() => false,
            PartialList::Suffices => true,
            PartialList::ProvesNothing => false,
            PartialList::ProvesViolations => {
                self.withheld_part.set(self.withheld_part.get() || !self.accepts_part);
                self.accepts_part
            }
        }
    }
}

impl Lookups for View<'_> {
    async fn read(&self, query: &Query) -> Answer<'_> {
        let Some(Shelf { index, .. }) = self.files.shelf_of.get(query.source).map(|at| &self.files.shelves[*at]) else {
            return Answer::Failed("no rule in force declares this look-up".into());
        };
        if let Some(answer) = self.files.read_before_change(query) {
            return answer;
        }
        let is_left_out = |object: &Json| query.staying && self.files.is_leaving(&query.source.kind, object);
        let is_match = |object: &Json| query.matches(object) && self.is_other(query, object) && !is_left_out(object);
        let matches = index.candidates(query).filter(|object| is_match(object));
        let mut hits: Vec<_> = matches.take(most_matches(query)).cloned().collect();
        let is_answered = hits.len() == most_matches(query)
            || possible_keys(query).is_some_and(|mut keys| keys.all(|key| index.knows(key)));
        if !is_answered {
            let is_only_stored = |object: &Json| !index.knows(key(object)) && self.is_other(query, object);
            match self.files.live {
                Some(live) => match self.files.read_live(live, query, is_only_stored).await {
                    Answer::Found(stored) => hits.extend(stored),
                    failure => return failure,
                },
                None if self.vouches_for_list(query, &hits) => {}
                None => return Answer::Unknown(what_to_supply(query, &hits)),
            }
        }
        if self.files.live.is_none() && hits.iter().any(|object| lacks_status(query.source, object)) {
            return Answer::Unknown("Manifests do not hold its status: use --live.".into());
        }
        hits.sort_by(|a, b| key(a).cmp(&key(b)));
        Answer::Found(hits)
    }

    fn is_partial(&self) -> bool {
        self.files.is_partial
    }
}

fn key<'j>(object: &'j Json) -> (&'j str, &'j str) {
    let text = |path| object.text_at(path).unwrap_or_default();
    (text("metadata.namespace"), text("metadata.name"))
}

/// The namespace and name of each object that can answer `query`, if it names them.
fn possible_keys(query: &Query) -> Option<impl Iterator<Item = (&str, &str)>> {
    let namespace = if query.source.kind.namespaced { query.namespace.as_deref()? } else { "" };
    let names = match &query.name {
        Some(name) => std::slice::from_ref(name),
        None => query.among.as_ref()?.as_slice(),
    };
    Some(names.iter().map(move |name| (namespace, name.as_str())))
}

fn what_to_supply(query: &Query, hits: &[SharedObject]) -> String {
    let kind = query.source.kind.name;
    if possible_keys(query).is_some_and(|keys| keys.count() == 1) {
        format!("Add it with --objects, use --live, or pass --complete {kind} if it does not exist.")
    } else if hits.is_empty() {
        format!("Add any that exist with --objects and pass --complete {kind}, or use --live.")
    } else {
        format!("Pass --complete {kind} if the files hold all that exist, or use --live.")
    }
}
