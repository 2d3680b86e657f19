//! Judges the deletions that a prune would send.

use std::collections::{BTreeMap, HashMap};

use super::api_server::ApiServer;
use super::change::ObjectChange;
use super::judge::judge_request;
use super::store::Survivors;
use super::verdict::JudgedObject;
use crate::json::Json;
use crate::manifests::Identity;
use crate::{capi, text};

/// A round frees one more link of a chain such as node pool, template, identity, Secret.
const MAX_ROUNDS: usize = 8;

pub(super) struct Prune<'a> {
    deletions: Vec<ObjectChange<'a>>,
    survivors: HashMap<&'a Identity, Survivors>,
}

impl<'a> Prune<'a> {
    pub fn new(mut deletions: Vec<ObjectChange<'a>>, applied: &[ObjectChange<'a>]) -> Self {
        deletions.retain(|deletion| deletion.stored.is_some());
        deletions.sort_by_key(|deletion| !is_cluster(deletion));
        let mut survivors: HashMap<_, _> =
            deletions.iter().map(|deletion| (&deletion.manifest.identity, BTreeMap::new())).collect();
        for ObjectChange { manifest, file, .. } in applied {
            if let Some(files) = survivors.get_mut(&manifest.identity) {
                files.insert(file.clone(), manifest.file.name.clone());
            }
        }
        Self { deletions, survivors: survivors.into_iter().map(|(identity, files)| (identity, files.into())).collect() }
    }

    /// Clusters go first, since whether a part may go depends on whether its Cluster has. The order of the others does
    /// not matter: GitOps tools try a refused deletion again, and it may pass once whatever needed the object is gone.
    pub async fn run(&self, server: &mut ApiServer<'_>) -> Vec<JudgedObject<'a>> {
        let (clusters, others): (Vec<_>, _) =
            (0..self.deletions.len()).partition(|at| is_cluster(&self.deletions[*at]));
        let mut results: BTreeMap<usize, JudgedObject> = BTreeMap::new();
        for mut pending in [clusters, others] {
            for _ in 0..MAX_ROUNDS {
                for (at, judged) in self.judge(pending.clone(), server).await {
                    // An admitted deletion is judged again only to drop the warnings that no longer hold.
                    if results.get(&at).is_none_or(|it| it.verdict.is_refused() || judged.verdict.findings.is_empty()) {
                        results.insert(at, judged);
                    }
                }
                let mut has_progressed = false;
                for at in pending.iter().filter(|at| !results[*at].verdict.is_refused()) {
                    let ObjectChange { manifest, file, .. } = &self.deletions[*at];
                    server.store.look_from(file);
                    has_progressed |= server.store.put(&manifest.identity, file, None);
                }
                pending.retain(|at| !results[at].verdict.findings.is_empty());
                if !has_progressed {
                    break;
                }
            }
        }
        results.into_values().collect()
    }

    /// If it is unclear which of several twins an object belongs with, its deletion must pass with each of them.
    async fn judge(&self, mut undecided: Vec<usize>, server: &mut ApiServer<'_>) -> BTreeMap<usize, JudgedObject<'a>> {
        let (mut results, mut choice) = (BTreeMap::<usize, JudgedObject>::new(), 0);
        while !undecided.is_empty() {
            server.store.choose_twins(choice);
            for at in std::mem::take(&mut undecided) {
                let ObjectChange { manifest, stored, file, .. } = &self.deletions[at];
                let survivors = &self.survivors[&manifest.identity];
                server.store.look_from_deletion(file, survivors.clone());
                let review = server.request(stored.as_ref().map(|stored| Json::clone(&stored.object)), None);
                let mut judged = judge_request(manifest, review, None, server).await;
                if judged.verdict.is_refused() {
                    explain_twin(&mut judged, survivors);
                } else if server.store.has_further_choice() {
                    undecided.push(at);
                }
                if let Some(earlier) = results.remove(&at) {
                    judged.verdict.add(earlier.verdict.findings);
                }
                results.insert(at, judged);
            }
            choice += 1;
        }
        server.store.choose_twins(0);
        results
    }
}

fn is_cluster(deletion: &ObjectChange) -> bool {
    deletion.manifest.identity.is_a(&capi::CLUSTER)
}

fn explain_twin(judged: &mut JudgedObject, survivors: &Survivors) {
    let Some(file) = survivors.values().next().map(|file| text::printable(file)) else { return };
    for refusal in judged.verdict.findings.iter_mut().filter(|finding| finding.severity.refuses()) {
        refusal.remedy +=
            &format!(" The object of the same name in {file} is taken to be in another management cluster.");
    }
}
