//! Takes a whole change through the API server in the order that GitOps tools follow: apply, and then prune.

use std::cell::LazyCell;
use std::convert;

use anyhow::Result;
use foldhash::HashSet;

use super::api_server::ApiServer;
use super::change::{ObjectChange, StoredObject, converge_defaults};
use super::change_set::ChangeSet;
use super::forecast::Snapshot;
use super::judge::{judge_change, judge_recorded};
use super::kinds::judges;
use super::live;
use super::pairing::{Pairing, has_twins, last_in_each_file};
use super::prune::Prune;
use super::recorded::RecordedReview;
use super::removal;
use super::verdict::JudgedObject;
use crate::engine::{CREATE_UPDATE, DELETE, Operation, SECRET};
use crate::impact;
use crate::lookup::cluster::Cluster;
use crate::manifests::{Identity, Manifest};

/// Objects of one kind run the same code, and neighbours look up the same objects. Judging this many neighbours kind
/// by kind keeps both in the processor's caches. Twins must be judged in the order of their files.
const NEIGHBOURS: usize = 1024;

pub struct Simulation<'a> {
    changes: Vec<ObjectChange<'a>>,
    recorded: &'a [RecordedReview<'a>],
    deletions: Vec<ObjectChange<'a>>,
    unjudged_deletions: Vec<ObjectChange<'a>>,
    /// The objects that are only looked up.
    others: Vec<&'a Manifest<'a>>,
    /// The objects that have left the manifests and are not deleted, or not for certain.
    spared: Vec<JudgedObject<'a>>,
}

impl<'a> Simulation<'a> {
    /// Pairs the manifests with their stored objects, which come from `cluster` or else from the old manifests. This
    /// leaves the server's look-ups as they would be once the changes are applied.
    pub async fn prepare(
        input: &'a ChangeSet<'a>,
        cluster: Option<&Cluster>,
        server: &mut ApiServer<'a>,
    ) -> Result<Self> {
        let kinds = server.kinds;
        let is_known = |it: &&Manifest| !it.identity.name.is_empty() && kinds.is_namespaced(&it.identity).is_some();
        let [new, old, mut others] =
            [&input.new, &input.old, &input.others].map(|all| all.iter().filter(is_known).collect::<Vec<_>>());
        if [&new, &old, &others].into_iter().any(|manifests| has_twins(manifests)) {
            server.store.expect_twins();
        }
        let mut simulation = Self::pair(input, Pairing::new(&old, &new));
        // A schema has nothing to say about a deletion.
        let is_unjudged = |deletion: &mut ObjectChange| {
            let identity = &deletion.manifest.identity;
            kinds.of_rules(identity).is_none() && !kinds.has_policy(identity, DELETE)
        };
        simulation.unjudged_deletions = simulation.deletions.extract_if(.., is_unjudged).collect();
        let [in_new, in_old] =
            [&new, &old].map(|all| LazyCell::new(|| HashSet::from_iter(all.iter().map(|it| &it.identity))));
        others.retain(|manifest| !in_old.contains(&manifest.identity));

        if let Some(cluster) = cluster {
            simulation.read_stored_objects(cluster, server).await?;
        } else if !input.old.is_empty() {
            converge_defaults(looked_up(others.iter().chain(&old), server), Vec::new(), server).await;
            simulation.derive_stored_objects(server).await;
        }

        for replaced in others.extract_if(.., |manifest| in_new.contains(&manifest.identity)) {
            server.store.forget(&replaced.identity);
        }
        simulation.others.clone_from(&others);
        let applied: HashSet<_> = looked_up(new.iter(), server).into_iter().map(std::ptr::from_ref).collect();
        let is_applied = |change: &ObjectChange<'a>| applied.contains(&std::ptr::from_ref(change.manifest));
        let mut changes: Vec<_> = simulation.changes.iter_mut().filter(|change| is_applied(change)).collect();
        changes.sort_by(|a, b| a.file.cmp(&b.file));
        converge_defaults(looked_up(others.iter(), server), changes, server).await;
        simulation.deletions.iter().for_each(|deletion| server.store.expect_deletion(&deletion.manifest.identity));
        for change in simulation.changes.iter().filter(|change| is_applied(change)) {
            if change.stored.is_none() || change.mutated.is_some() || change.request(server).is_some() {
                server
                    .store
                    .put_before_change(&change.manifest.identity, change.stored.as_ref().map(|it| it.object.clone()));
            }
        }
        Ok(simulation)
    }

    fn pair(input: &'a ChangeSet<'a>, pairing: Pairing<'a>) -> Self {
        let changes = input.new.iter().map(|manifest| ObjectChange {
            manifest,
            previous: pairing.previous(manifest),
            stored: None,
            is_stored_unreadable: false,
            mutated: None,
            file: pairing.old_path(manifest),
        });
        let (deleted, spared) = if input.is_whole { removal::sort_out(&pairing, &input.new) } else { <_>::default() };
        let deletions = deleted.into_iter().map(|old| ObjectChange {
            manifest: old,
            previous: Some(old),
            stored: None,
            is_stored_unreadable: false,
            mutated: None,
            file: old.file.path().into(),
        });
        let (changes, deletions) = (changes.collect(), deletions.collect());
        Self {
            changes,
            recorded: &input.recorded,
            deletions,
            unjudged_deletions: Vec::new(),
            others: Vec::new(),
            spared,
        }
    }

    async fn read_stored_objects(&mut self, cluster: &Cluster, server: &mut ApiServer<'a>) -> Result<()> {
        // The user may have no right to read what no rule needs, and must never need the right to read Secrets.
        let is_needed = |change: &&mut ObjectChange| {
            let identity = &change.manifest.identity;
            let is_judged = |table| judges(table, Operation::Create) || judges(table, Operation::Update);
            server.kinds.tables(identity).any(is_judged)
                || server.store.is_looked_up(identity) && server.kinds.can_judge(identity)
                || identity.is_a(&SECRET) && server.kinds.has_policy(identity, CREATE_UPDATE)
        };
        let is_served = |change: &&mut ObjectChange| !server.kinds.crds.refuses_version(&change.manifest.kind());
        let (needed, mut for_schemas): (Vec<_>, Vec<_>) =
            self.changes.iter_mut().filter(is_served).partition(is_needed);
        let is_judged = |deletion: &&mut ObjectChange| server.kinds.can_judge(&deletion.manifest.identity);
        let needed = needed.into_iter().chain(self.deletions.iter_mut().filter(is_judged));
        let (secrets, others): (Vec<_>, Vec<_>) = needed.partition(|change| change.manifest.identity.is_a(&SECRET));
        let objects = live::read_stored(cluster, server.kinds, others.iter().map(|change| change.manifest)).await?;
        for (change, object) in others.into_iter().zip(objects) {
            change.stored = object.map(|object| StoredObject::from_cluster(object, server));
        }
        let is_of_use = |identity: &Identity| {
            server.kinds.has_crd(identity)
                || server.kinds.has_policy(identity, CREATE_UPDATE)
                || impact::is_tracked(&identity.group)
        };
        for_schemas.retain(|change| is_of_use(&change.manifest.identity));
        let objects = live::read_if_allowed(cluster, server.kinds, for_schemas.iter().map(|it| it.manifest)).await?;
        for (change, object) in for_schemas.into_iter().zip(objects) {
            change.is_stored_unreadable = object.is_none() && change.previous.is_none();
            let object = object.unwrap_or_else(|| change.previous.map(Manifest::to_json));
            change.stored = object.map(|object| StoredObject::from_cluster(object, server));
        }
        for change in secrets {
            change.stored = change.previous.map(|old| StoredObject::from_cluster(old.to_json(), server));
        }
        // An object is there until its deletion is admitted, and a twin in the new manifests must not hide it.
        for deletion in self.deletions.iter().filter(|deletion| deletion.stored.is_some()) {
            server.store.reserve(&deletion.manifest.identity, &deletion.file);
        }
        for ObjectChange { manifest, stored, file, .. } in &self.deletions {
            if let Some(stored) = stored {
                server.store.look_from(file);
                server.store.put(&manifest.identity, file, Some(stored.object.clone()));
            }
        }
        Ok(())
    }

    async fn derive_stored_objects(&mut self, server: &mut ApiServer<'a>) {
        let mut all: Vec<_> = self.changes.iter_mut().chain(&mut self.deletions).collect();
        all.sort_by(|a, b| a.file.cmp(&b.file));
        for change in all {
            if let Some(previous) = change.previous {
                server.store.look_from(&change.file);
                change.stored = Some(StoredObject::from_manifest(previous, server).await);
            }
        }
    }

    /// Both sides of all that bears on machines.
    pub async fn snapshot(&self, is_live: bool, server: &ApiServer<'_>) -> Snapshot<'a> {
        let mut snapshot = Snapshot::default();
        let is_read = |it: &Identity| !it.name.is_empty() && server.kinds.is_namespaced(it).is_some();
        for manifest in self.others.iter().copied().chain(self.spared.iter().filter_map(|spared| spared.manifest)) {
            snapshot.add_unchanged(manifest, server).await;
        }
        for change in self.changes.iter().filter(|change| is_read(&change.manifest.identity)) {
            snapshot.add_applied(change, is_live, server).await;
        }
        let is_there = |it: &&ObjectChange| it.stored.is_some() || !server.kinds.can_judge(&it.manifest.identity);
        for deletion in self.deletions.iter().filter(is_there).chain(&self.unjudged_deletions) {
            snapshot.add_deleted(deletion, is_live, server).await;
        }
        snapshot.finish();
        snapshot
    }

    /// Judges every request. The results keep their defaulted objects only if `keeps_objects` is set.
    pub async fn run(self, server: &mut ApiServer<'a>, keeps_objects: bool) -> Vec<JudgedObject<'a>> {
        let trimmed =
            |judged: JudgedObject<'a>| if keeps_objects { judged } else { JudgedObject { object: None, ..judged } };
        let prune = Prune::new(self.deletions, &self.changes);

        let mut changes: Vec<_> = self.changes.into_iter().enumerate().collect();
        if server.store.has_twins() {
            changes.sort_by(|(_, a), (_, b)| a.file.cmp(&b.file));
        } else {
            changes.chunks_mut(NEIGHBOURS).for_each(|all| all.sort_by_key(|(_, it)| &it.manifest.identity.kind));
        }
        let mut applied = Vec::from_iter(changes.iter().map(|_| None));
        for (position, change) in changes {
            server.store.look_from(&change.file);
            let identity = &change.manifest.identity;
            let lacks_schema = identity.is_custom() && !server.kinds.has_crd(identity);
            applied[position] = Some(trimmed(JudgedObject { lacks_schema, ..judge_change(change, server).await }));
        }
        // Every place is filled by now. Unlike `flatten`, this reuses their memory.
        let mut results: Vec<_> = applied.into_iter().map_while(convert::identity).collect();

        for recorded in self.recorded {
            server.store.look_from(recorded.manifest.file.path());
            results.push(trimmed(judge_recorded(recorded, server).await));
        }
        results.extend(prune.run(server).await);
        results.extend(self.spared);
        results
    }
}

/// The manifests that rules look up.
fn looked_up<'a: 'm, 'm>(all: impl Iterator<Item = &'m &'a Manifest<'a>>, server: &ApiServer) -> Vec<&'a Manifest<'a>> {
    last_in_each_file(
        &all.copied().filter(|manifest| server.store.is_looked_up(&manifest.identity)).collect::<Vec<_>>(),
    )
}
