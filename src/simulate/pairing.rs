//! Tells which old manifest each new one replaces.
//!
//! Objects pair by identity. Where several files hold one identity, these twins are taken to be for different
//! management clusters, as in `staging/` and `production/`, and each pairs with at most one old twin.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use crate::capi;
use crate::json::Json;
use crate::manifests::{Identity, Manifest};

#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// By the identity and the file of the new manifest.
    previous: HashMap<(&'a Identity, &'a str), &'a Manifest<'a>>,
    /// The old manifests that no new one replaces, in their order.
    pub removed: Vec<&'a Manifest<'a>>,
    moves: Moves<'a>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &[&'a Manifest<'a>], new: &[&'a Manifest<'a>]) -> Self {
        if old.is_empty() {
            return Self::default();
        }
        let mut matcher = Matcher::new(last_in_each_file(old), last_in_each_file(new));
        let needs_paths = has_twins(old) || has_twins(new);
        if needs_paths {
            matcher.pair_twins();
        } else {
            matcher.pair_by(Candidates::Sole, |_| Some(()));
        }
        let moves = if needs_paths { matcher.moves() } else { Moves::default() };
        let Matcher { old, new, pairs } = matcher;
        let replaced: HashSet<_> = pairs.iter().map(|pair| pair.old).collect();
        Self {
            previous: pairs.iter().map(|pair| (identity_in_file(new[pair.new]), old[pair.old])).collect(),
            removed: (0..old.len()).filter(|at| !replaced.contains(at)).map(|at| old[at]).collect(),
            moves,
        }
    }

    pub fn previous(&self, manifest: &'a Manifest<'a>) -> Option<&'a Manifest<'a>> {
        self.previous.get(&identity_in_file(manifest)).copied()
    }

    /// Where a new manifest lay, or would have lain, among the old files.
    pub fn old_path(&self, manifest: &'a Manifest<'a>) -> PathBuf {
        self.previous(manifest).map_or_else(|| self.moves.undo(manifest.file.path()), |old| old.file.path().into())
    }
}

/// Whether two files hold one identity.
pub(super) fn has_twins(manifests: &[&Manifest]) -> bool {
    let mut files = HashMap::with_capacity(manifests.len());
    manifests
        .iter()
        .map(|manifest| identity_in_file(manifest))
        .any(|(identity, file)| *files.entry(identity).or_insert(file) != file)
}

/// A file is applied to one cluster, which keeps the last of the objects that it repeats.
pub(super) fn last_in_each_file<'a>(manifests: &[&'a Manifest<'a>]) -> Vec<&'a Manifest<'a>> {
    let mut seen = HashSet::with_capacity(manifests.len());
    let mut last: Vec<_> = manifests.iter().rev().copied().filter(|it| seen.insert(identity_in_file(it))).collect();
    last.reverse();
    last
}

fn identity_in_file<'a>(manifest: &'a Manifest) -> (&'a Identity, &'a str) {
    (&manifest.identity, &manifest.file.name)
}

struct Matcher<'a> {
    old: Vec<&'a Manifest<'a>>,
    new: Vec<&'a Manifest<'a>>,
    /// The surest come first.
    pairs: Vec<Pair>,
}

struct Pair {
    old: usize,
    new: usize,
}

/// Which of the twins that share a key are paired.
#[derive(Clone, Copy, PartialEq)]
enum Candidates {
    /// The only old one with the only new one.
    Sole,
    /// The same, among those that are not paired yet.
    SoleUnpaired,
    /// All that are not paired yet, in their order.
    Unpaired,
}

impl<'a> Matcher<'a> {
    fn new(old: Vec<&'a Manifest<'a>>, new: Vec<&'a Manifest<'a>>) -> Self {
        Self { old, new, pairs: Vec::new() }
    }

    fn pair_twins(&mut self) {
        let depths = self.old.iter().chain(&self.new).map(|manifest| depth(manifest.file.path()));
        let deepest = depths.max().unwrap_or_default();

        // Twins that stayed where they were. If the user named several folders, their names tell them apart.
        for named in 0..deepest {
            self.pair_by(Candidates::Sole, |it| tail(it.file.path(), named + depth(it.file.relative_path())));
        }
        self.pair_by(Candidates::Sole, |it| it.file.relative_path().parent());
        self.pair_by(Candidates::Sole, |_| Some(()));

        // A twin that left its folder must keep its labels and annotations. Otherwise a new, unprotected twin would
        // pass for the protected one that is removed.
        for length in (2..=deepest).rev() {
            self.pair_by(Candidates::SoleUnpaired, |it| Some((tail(it.file.path(), length)?, marks(it))));
        }
        self.pair_by(Candidates::SoleUnpaired, |it| Some(it.to_json()));
        self.pair_by(Candidates::SoleUnpaired, |it| Some(marks(it)));
        self.pair_as_neighbours_moved();
        self.pair_by(Candidates::Unpaired, |it| Some(it.to_json()));
        self.pair_by(Candidates::Unpaired, |it| Some(marks(it)));

        self.unpair_moves_between_clusters();
    }

    fn pair_as_neighbours_moved(&mut self) {
        let moves = self.moves();
        self.pair_across(
            Candidates::Unpaired,
            |old| Some((old.file.path().parent()?.to_owned(), marks(old))),
            |new| Some((moves.undo(new.file.path()).parent()?.to_owned(), marks(new))),
        );
    }

    fn pair_by<K: Hash + Eq>(&mut self, candidates: Candidates, key: impl Fn(&'a Manifest<'a>) -> Option<K>) {
        self.pair_across(candidates, &key, &key);
    }

    /// Pairs the manifests that have the same identity and the same key.
    fn pair_across<K: Hash + Eq>(
        &mut self,
        candidates: Candidates,
        old_key: impl Fn(&'a Manifest<'a>) -> Option<K>,
        new_key: impl Fn(&'a Manifest<'a>) -> Option<K>,
    ) {
        if self.pairs.len() == self.old.len().min(self.new.len()) {
            return;
        }
        let (old_paired, new_paired): (HashSet<_>, HashSet<_>) = self.pairs.iter().map(|it| (it.old, it.new)).unzip();
        let counts = |paired: &HashSet<usize>, at| candidates == Candidates::Sole || !paired.contains(&at);
        let old_groups = group(&self.old, |at| counts(&old_paired, at), old_key);
        let first = self.pairs.len();
        for (key, new) in group(&self.new, |at| counts(&new_paired, at), new_key) {
            let Some(old) = old_groups.get(&key) else { continue };
            if candidates == Candidates::Unpaired || old.len() == 1 && new.len() == 1 {
                let pairs = old.iter().zip(new).map(|(&old, new)| Pair { old, new });
                self.pairs.extend(pairs.filter(|it| !old_paired.contains(&it.old) && !new_paired.contains(&it.new)));
            }
        }
        self.pairs[first..].sort_by_key(|pair| pair.new);
    }

    /// Two folders that hold the same Cluster are for different management clusters, so an object that moves from one
    /// to the other is deleted from the first.
    fn unpair_moves_between_clusters(&mut self) {
        let mut clusters_in: HashMap<&Path, HashSet<&Identity>> = HashMap::default();
        for cluster in self.new.iter().filter(|manifest| manifest.identity.is_a(&capi::CLUSTER)) {
            for folder in cluster.file.relative_path().ancestors() {
                clusters_in.entry(folder).or_default().insert(&cluster.identity);
            }
        }
        let mut share_a_cluster = HashMap::default();
        self.pairs.retain(|pair| {
            let (old, new) = (self.old[pair.old], self.new[pair.new]);
            let (from, to) = (old.file.relative_path(), new.file.relative_path());
            let branches = branch(from, to).zip(branch(to, from));
            let Some((from, to)) = branches.filter(|_| !old.identity.is_a(&capi::CLUSTER)) else { return true };
            !*share_a_cluster.entry((from, to)).or_insert_with(|| {
                clusters_in.get(from).zip(clusters_in.get(to)).is_some_and(|(from, to)| !from.is_disjoint(to))
            })
        });
    }

    fn moves(&self) -> Moves<'a> {
        let mut moves = HashMap::default();
        for pair in &self.pairs {
            let (old, new) = (self.old[pair.old].file.path(), self.new[pair.new].file.path());
            for (old, new) in old.ancestors().zip(new.ancestors()).skip(1) {
                moves.entry(new).or_insert(old);
                if old.file_name() != new.file_name() {
                    break;
                }
            }
        }
        Moves(moves)
    }
}

/// The positions of the manifests that are `wanted`, by their identity and key.
fn group<'a, K: Hash + Eq>(
    manifests: &[&'a Manifest<'a>],
    wanted: impl Fn(usize) -> bool,
    key: impl Fn(&'a Manifest<'a>) -> Option<K>,
) -> HashMap<(&'a Identity, K), Vec<usize>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::default();
    for (at, &manifest) in manifests.iter().enumerate().filter(|(at, _)| wanted(*at)) {
        if let Some(key) = key(manifest) {
            groups.entry((&manifest.identity, key)).or_default().push(at);
        }
    }
    groups
}

/// The old path of each new folder, as the objects in it show.
#[derive(Default)]
struct Moves<'a>(HashMap<&'a Path, &'a Path>);

impl Moves<'_> {
    fn undo(&self, path: &Path) -> PathBuf {
        let moved = path.ancestors().find_map(|folder| Some(self.0.get(folder)?.join(path.strip_prefix(folder).ok()?)));
        moved.unwrap_or_else(|| path.to_owned())
    }
}

/// The outermost folder that holds `path` and not `other`, or else the file itself. `None` if they are the same.
pub(super) fn branch<'p>(path: &'p Path, other: &Path) -> Option<&'p Path> {
    path.ancestors().take_while(|folder| !other.starts_with(folder)).last()
}

fn marks<'a>(manifest: &'a Manifest) -> [Option<Json<'a>>; 2] {
    let object = manifest.to_json();
    ["metadata.labels", "metadata.annotations"].map(|path| object.at(path).cloned())
}

fn depth(path: &Path) -> usize {
    path.components().count()
}

/// The last `length` components of a path.
fn tail(path: &Path, length: usize) -> Option<&Path> {
    path.strip_prefix(path.ancestors().nth(length)?).ok()
}
