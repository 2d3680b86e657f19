//! What applying one manifest asks of the API server.

use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use super::api_server::ApiServer;
use super::apply::apply;
use super::unknown::{self, ManifestMutation};
use crate::engine::{Finding, Review, Severity};
use crate::json::Json;
use crate::manifests::{Manifest, is_stored};

/// Each round passes defaults one step down a chain such as Cluster, infrastructure, control plane, node pool.
const MAX_ROUNDS: usize = 8;

pub(super) struct ObjectChange<'a> {
    pub manifest: &'a Manifest<'a>,
    pub previous: Option<&'a Manifest<'a>>,
    pub stored: Option<StoredObject<'a>>,
    /// The cluster may hold the object, but does not let the user read it.
    pub is_stored_unreadable: bool,
    /// The file from which its look-ups are seen, among the old files if there are any.
    pub file: PathBuf,
    /// Its request, if that has been mutated already for the sake of look-ups.
    pub mutated: Option<Box<MutatedRequest<'a>>>,
}

/// A request that waits to be validated. Meanwhile it shares its object with the look-ups.
pub(super) struct MutatedRequest<'a> {
    pub review: Review<'a>,
    pub mutation: ManifestMutation<'a>,
}

/// The object as the cluster has it, or would have it.
pub(super) struct StoredObject<'a> {
    pub object: Arc<Json<'a>>,
    /// Why it may lack defaults that the cluster gave it.
    pub doubts: Vec<Finding>,
}

impl<'a> StoredObject<'a> {
    /// An object that was read from a cluster.
    pub fn from_cluster(mut object: Json<'a>, server: &ApiServer) -> Self {
        server.kinds.decode(&mut object);
        Self { object: object.into(), doubts: Vec::new() }
    }

    /// What the CREATE of `manifest` would have stored.
    pub async fn from_manifest(manifest: &'a Manifest<'a>, server: &ApiServer<'_>) -> Self {
        let object = manifest.to_json();
        if is_stored(&object) {
            return Self::from_cluster(object, server);
        }
        let mut review = server.request(None, Some(object));
        let mut doubts = server.mutate(&mut review, Some(&manifest.identity)).await.findings;
        doubts.retain(|finding| finding.severity != Severity::Warning);
        for doubt in &mut doubts {
            doubt.severity = Severity::Unchecked;
            doubt.problem.insert_str(0, "defaulting the old object: ");
        }
        Self { object: review.object.unwrap_or_default(), doubts }
    }

    /// Turns the denial of a field that none of `manifests` has into "not checked", since the field may only lack a
    /// default that could not be worked out.
    pub fn allow_for_unknown_defaults(&self, findings: &mut Vec<Finding>, manifests: &[&Manifest]) {
        if self.doubts.is_empty() {
            return;
        }
        let is_absent = |finding: &Finding| manifests.iter().all(|manifest| !manifest.has(&finding.path));
        for finding in findings.iter_mut().filter(|finding| is_absent(finding)) {
            if finding.severity == Severity::Denial || finding.waiver.is_some() {
                (finding.severity, finding.waiver) = (Severity::Unchecked, None);
            }
        }
        findings.extend(self.doubts.iter().cloned());
    }
}

impl<'a> ObjectChange<'a> {
    /// `None` if kubectl would find nothing to send.
    pub fn request(&self, server: &ApiServer) -> Option<Review<'a>> {
        let manifest = self.manifest.to_json();
        let Some(stored) = self.stored.as_ref().map(|stored| &*stored.object) else {
            return Some(server.request(None, Some(manifest)));
        };
        // What was read from a cluster holds more than anyone applied, so it tells what was dropped
        // only from a copy that was edited.
        let previous = self.previous.map(Manifest::to_json).filter(|old| !is_stored(old) || is_stored(&manifest));
        if previous.as_ref() == Some(&manifest) && !is_stored(stored) {
            return None;
        }
        let converted = self.stored_in_new_version(stored, server);
        let mut object = apply(converted.as_ref().unwrap_or(stored), previous.as_ref(), &manifest);
        if let (Some(status), true, Json::Map(members)) =
            (manifest.get("status"), server.kinds.crds.stores_status(&manifest), &mut object)
        {
            *members.entry("status") = status.clone();
        }
        let mut decoded = object.clone();
        let is_refused = server.kinds.decode(&mut decoded).is_refused();
        (is_refused || decoded != *stored).then(|| server.request(Some(stored.clone()), Some(object)))
    }

    /// Keeps what the manifest's version also has. The defaults of another version would pass for unknown fields.
    fn stored_in_new_version(&self, stored: &Json<'a>, server: &ApiServer) -> Option<Json<'a>> {
        let api_version = self.manifest.api_version.as_str();
        let mut converted = (stored.text_at("apiVersion") != Some(api_version)).then(|| stored.clone())?;
        if let Json::Map(members) = &mut converted {
            *members.entry("apiVersion") = Json::String(api_version.into());
        }
        server.kinds.crds.decode(&mut converted).map(|_| converted)
    }

    /// Lets look-ups find the object that would be stored, were it admitted. Returns whether that is news to them.
    async fn store_result(&mut self, server: &mut ApiServer<'a>) -> bool {
        let identity = &self.manifest.identity;
        server.store.look_from(&self.file);
        let Some(mut review) = self.request(server) else {
            return server.store.put(identity, &self.file, self.stored.as_ref().map(|stored| stored.object.clone()));
        };
        let mutation = unknown::begin_admission(server, &mut review, Some(identity)).await;
        let is_news = server.store.put(identity, &self.file, review.object.clone());
        let is_judged = server.kinds.has_rules(identity) || server.kinds.has_crd(identity);
        self.mutated = is_judged.then(|| Box::new(MutatedRequest { review, mutation }));
        is_news
    }
}

/// Lets look-ups find `existing` and the results of `changes`, with their defaults. One object's defaults can come from
/// others, so those of the objects that looked anything up are worked out again until none changes.
pub(super) async fn converge_defaults<'a>(
    mut existing: Vec<&'a Manifest<'a>>,
    mut changes: Vec<&mut ObjectChange<'a>>,
    server: &mut ApiServer<'a>,
) {
    existing.iter().for_each(|manifest| server.store.reserve(&manifest.identity, manifest.file.path()));
    changes.iter().for_each(|change| server.store.reserve(&change.manifest.identity, &change.file));
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        for manifest in take(&mut existing) {
            let reads = server.store.reads();
            server.store.look_from(manifest.file.path());
            let stored = StoredObject::from_manifest(manifest, server).await;
            changed |= server.store.put(&manifest.identity, manifest.file.path(), Some(stored.object));
            existing.extend((server.store.reads() > reads).then_some(manifest));
        }
        for change in take(&mut changes) {
            let reads = server.store.reads();
            changed |= change.store_result(server).await;
            changes.extend((server.store.reads() > reads).then_some(change));
        }
        if !changed {
            return;
        }
    }
    changes.into_iter().for_each(|unsettled| unsettled.mutated = None);
}
