//! The objects that rules look up, as they are seen from one file.
//!
//! A cluster has one object of each identity, but files can hold twins. A request sees the twin that is nearest to its
//! own file, which is the one that shares the most folders with it.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use futures_util::FutureExt;

use super::pairing::branch;
use crate::engine::{Answer, Lookups, Query};
use crate::json::Json;
use crate::lookup::files::{Files, View};
use crate::manifests::Identity;

/// The copies of one identity, by their files. `None` is a copy that was deleted.
type Copies<'j> = BTreeMap<PathBuf, Option<Arc<Json<'j>>>>;
/// The files that still hold a twin of an object that is deleted, with their names after the change.
pub(super) type Survivors = Rc<BTreeMap<PathBuf, String>>;

pub(super) struct ObjectStore<'a> {
    /// Holds the copy of each identity that is seen from `viewpoint`.
    files: Files<'a>,
    /// Without twins every file sees the same, and the other fields stay empty.
    has_twins: bool,
    copies: HashMap<Identity, Copies<'a>>,
    identities_by_file: BTreeMap<PathBuf, HashSet<Identity>>,
    viewpoint: PathBuf,
    /// Set while a deletion is judged.
    survivors: Option<Survivors>,
    /// The identities with several different twins that are equally near.
    tied: HashSet<Identity>,
    /// Which of those twins is seen, counted from the last.
    choice: usize,
    /// The tied identities that have a twin beyond that choice.
    with_further_twin: HashSet<Identity>,
    reads: Cell<usize>,
}

impl<'a> ObjectStore<'a> {
    pub fn new(files: Files<'a>) -> Self {
        Self {
            files,
            has_twins: false,
            copies: HashMap::new(),
            identities_by_file: BTreeMap::new(),
            viewpoint: PathBuf::new(),
            survivors: None,
            tied: HashSet::new(),
            choice: 0,
            with_further_twin: HashSet::new(),
            reads: Cell::new(0),
        }
    }

    /// Call this before the first object is put.
    pub fn expect_twins(&mut self) {
        self.has_twins = true;
    }

    pub fn has_twins(&self) -> bool {
        self.has_twins
    }

    pub fn is_looked_up(&self, identity: &Identity) -> bool {
        self.files.is_looked_up(identity)
    }

    /// How many look-ups it has answered.
    pub fn reads(&self) -> usize {
        self.reads.get()
    }

    /// Adds or replaces the copy in `file`, or with `None` deletes it. Returns whether any answer may have changed.
    pub fn put(&mut self, identity: &Identity, file: &Path, object: Option<Arc<Json<'a>>>) -> bool {
        if !self.is_looked_up(identity) {
            return false;
        }
        if !self.has_twins {
            return self.files.put(identity, object.as_ref());
        }
        let copies = self.copies.entry(identity.clone()).or_default();
        if copies.get(file) == Some(&object) {
            return false;
        }
        copies.insert(file.to_owned(), object);
        self.identities_by_file.entry(file.to_owned()).or_default().insert(identity.clone());
        self.show_nearest(identity);
        true
    }

    /// See [`Files::put_before_change`]. Of twins that both change, the last one counts.
    pub fn put_before_change(&mut self, identity: &'a Identity, stored: Option<Arc<Json<'a>>>) {
        self.files.put_before_change(identity, stored);
    }

    /// See [`Files::expect_deletion`].
    pub fn expect_deletion(&mut self, identity: &Identity) {
        self.files.expect_deletion(identity);
    }

    /// Announces a copy that is about to be put. Until then its file would look at the twins of all other files.
    pub fn reserve(&mut self, identity: &Identity, file: &Path) {
        if self.has_twins && self.is_looked_up(identity) {
            self.copies.entry(identity.clone()).or_default().entry(file.to_owned()).or_default();
            self.identities_by_file.entry(file.to_owned()).or_default().insert(identity.clone());
        }
    }

    /// Drops every copy of an object that is about to be put again.
    pub fn forget(&mut self, identity: &Identity) {
        self.copies.remove(identity);
    }

    /// Makes look-ups see what `file` sees. It costs as much as the folders that are left and entered hold, so visit
    /// files in the order of their paths.
    pub fn look_from(&mut self, file: &Path) {
        self.survivors = None;
        if !self.has_twins {
            return;
        }
        let left = std::mem::replace(&mut self.viewpoint, file.to_owned());
        let folders = [branch(&left, file), branch(file, &left)].into_iter().flatten();
        let identities = folders.flat_map(|folder| below(&self.identities_by_file, folder)).flat_map(|(_, held)| held);
        let is_twin = |identity: &&Identity| self.copies.get(identity).is_some_and(|copies| copies.len() > 1);
        for identity in identities.filter(is_twin).cloned().collect::<HashSet<_>>() {
            self.show_nearest(&identity);
        }
    }

    /// The same for the deletion of an object. If a twin of it survives, either nothing is deleted or the twin is in
    /// another cluster. In both cases the objects that are nearer to the twin come to no harm, so they are not seen.
    pub fn look_from_deletion(&mut self, file: &Path, survivors: Survivors) {
        self.look_from(file);
        self.survivors = Some(survivors).filter(|files| !files.is_empty());
    }

    /// Where twins are equally near, makes look-ups see the one with this number. The usual choice is 0.
    pub fn choose_twins(&mut self, choice: usize) {
        if std::mem::replace(&mut self.choice, choice) != choice {
            for identity in self.tied.clone() {
                self.show_nearest(&identity);
            }
        }
    }

    /// Whether the next choice shows the current file a twin that it has not seen.
    pub fn has_further_choice(&self) -> bool {
        !self.with_further_twin.is_empty()
    }

    /// The look-ups of one request. An object that is being created does not find itself.
    pub fn view<'v>(&'v self, creating: Option<&'v Identity>) -> StoreView<'v> {
        StoreView { store: self, files: self.files.view(creating) }
    }

    fn show_nearest(&mut self, identity: &Identity) {
        let copies = self.copies.get(identity).into_iter().flat_map(|copies| nearest(copies, &self.viewpoint));
        let mut twins: Vec<_> = copies.filter_map(|(_, object)| object.as_ref()).collect();
        if twins.len() > 1 {
            let mut seen = HashSet::new();
            twins.reverse();
            twins.retain(|twin| seen.insert(*twin));
        }
        self.files.put(identity, twins.get(self.choice).or(twins.first()).copied());
        for (identities, seen) in [(&mut self.tied, 1), (&mut self.with_further_twin, self.choice + 1)] {
            if twins.len() > seen {
                identities.insert(identity.clone())
            } else {
                identities.remove(identity)
            };
        }
    }

    fn is_nearer_to_a_survivor(&self, identity: &Identity, survivors: &Survivors) -> bool {
        let has_survivor = |folder| below(survivors, folder).next().is_some();
        self.copies.get(identity).is_some_and(|copies| {
            nearest(copies, &self.viewpoint).all(|(file, _)| branch(file, &self.viewpoint).is_some_and(has_survivor))
        })
    }
}

pub(super) struct StoreView<'v> {
    store: &'v ObjectStore<'v>,
    files: View<'v>,
}

impl StoreView<'_> {
    /// See [`View::with_partial_lists`].
    pub fn with_partial_lists(&self) -> Option<Self> {
        Some(Self { store: self.store, files: self.files.with_partial_lists()? })
    }
}

impl Lookups for StoreView<'_> {
    fn read_at_once(&self, query: &Query) -> Option<Answer<'_>> {
        if self.store.files.is_live() { None } else { self.read(query).now_or_never() }
    }

    async fn read(&self, query: &Query) -> Answer<'_> {
        self.store.reads.update(|reads| reads + 1);
        let answer = self.files.read(query).await;
        let Some(survivors) = &self.store.survivors else { return answer };
        let kind = query.source.kind;
        let is_seen = |object: &Arc<Json>| {
            let identity = Identity { group: kind.group.into(), kind: kind.name.into(), ..Identity::of(object) };
            !self.store.is_nearer_to_a_survivor(&identity, survivors)
        };
        if !matches!(&answer, Answer::Found(objects) if !objects.iter().all(is_seen)) {
            return answer;
        }
        // A match that is not seen must not stand in for those that are.
        let mut objects = match self.files.read(&Query { wants_one: false, ..query.clone() }).await {
            Answer::Found(objects) => objects,
            unanswered => return unanswered,
        };
        objects.retain(is_seen);
        if objects.is_empty() && (query.name.is_some() || query.among.is_some()) {
            let remedy = "The files hold it only for another management cluster. Review each folder on its own.";
            return Answer::Unknown(remedy.into());
        }
        Answer::Found(objects)
    }

    fn is_partial(&self) -> bool {
        self.files.is_partial()
    }
}

/// The copies that share the most folders with `file`.
fn nearest<'c, 'j>(
    copies: &'c Copies<'j>,
    file: &Path,
) -> impl Iterator<Item = (&'c PathBuf, &'c Option<Arc<Json<'j>>>)> {
    let folder = file.ancestors().find(|folder| below(copies, folder).next().is_some());
    below(copies, folder.unwrap_or(Path::new("")))
}

fn below<'m, T>(by_file: &'m BTreeMap<PathBuf, T>, folder: &Path) -> impl Iterator<Item = (&'m PathBuf, &'m T)> {
    let from_folder_on = by_file.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
    from_folder_on.take_while(move |(file, _)| file.starts_with(folder))
}
