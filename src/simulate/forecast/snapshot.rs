//! Both sides of each object that can bear on machines.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::capi::CLUSTER;
use crate::engine::{Operation, SECRET};
use crate::impact::{Inventory, NEW, OLD, TrackedObject, is_tracked};
use crate::json::Json;
use crate::manifests::{CRD, Identity, Manifest};
use crate::simulate::api_server::ApiServer;
use crate::simulate::change::ObjectChange;
use crate::simulate::verdict::JudgedObject;

#[derive(Default)]
pub struct Snapshot<'a> {
    pub(super) objects: Vec<SnapshotObject<'a>>,
    /// Of every kind that is paired, and not only of those in `objects`.
    pub(super) changes: Vec<(Operation, Identity)>,
    pub has_gaps: bool,
}

pub(super) struct SnapshotObject<'a> {
    pub identity: Identity,
    /// The new one or, if the object is deleted, the old.
    pub manifest: Option<&'a Manifest<'a>>,
    pub file: PathBuf,
    content: Content<'a>,
}

enum Content<'a> {
    Unchanged(Json<'a>),
    Changed([Option<Json<'a>>; 2]),
}

impl<'a> Snapshot<'a> {
    /// The manifests stand for the stored objects, since rendering works out the defaults of variables by itself.
    pub(in crate::simulate) async fn add_applied(
        &mut self,
        change: &ObjectChange<'a>,
        is_live: bool,
        server: &ApiServer<'_>,
    ) {
        let sides = match &change.stored {
            Some(stored) if is_live => {
                let object = change.request(server).and_then(|review| review.object);
                [stored.object.clone(), object.unwrap_or_else(|| stored.object.clone())]
                    .map(Arc::unwrap_or_clone)
                    .map(Some)
            }
            _ => [change.previous.filter(|_| !is_live).map(Manifest::to_json), Some(change.manifest.to_json())],
        };
        self.has_gaps |= change.is_stored_unreadable;
        self.add(change.manifest, &change.file, sides, server).await;
    }

    pub(in crate::simulate) async fn add_deleted(
        &mut self,
        deletion: &ObjectChange<'a>,
        is_live: bool,
        server: &ApiServer<'_>,
    ) {
        let stored = deletion.stored.as_ref().filter(|_| is_live).map(|stored| Json::clone(&stored.object));
        let old = stored.unwrap_or_else(|| deletion.manifest.to_json());
        self.add(deletion.manifest, &deletion.file, [Some(old), None], server).await;
    }

    pub async fn add_unchanged(&mut self, manifest: &'a Manifest<'a>, server: &ApiServer<'_>) {
        if is_tracked(&manifest.identity.group) {
            let object = with_defaults_if_template(manifest.to_json(), &manifest.identity, server).await;
            self.push(manifest.identity.clone(), Some(manifest), manifest.file.path(), Content::Unchanged(object));
        }
    }

    /// For rendering alone. A Cluster counts as new, so that it is rendered whether or not it changes.
    pub(super) fn add_judged(&mut self, judged: &JudgedObject<'a>) {
        let JudgedObject { identity, manifest: Some(manifest), object: Some(object), .. } = judged else { return };
        let content = match identity.is_a(&CLUSTER) {
            true => Content::Changed([None, Some(Json::clone(object))]),
            false if is_tracked(&identity.group) => Content::Unchanged(Json::clone(object)),
            false => return,
        };
        self.push(Identity::clone(identity), Some(manifest), manifest.file.path(), content);
    }

    pub(super) fn add_stored(&mut self, object: Json<'static>) {
        self.push(Identity::of(&object), None, Path::new(""), Content::Unchanged(object));
    }

    async fn add(
        &mut self,
        manifest: &'a Manifest<'a>,
        file: &Path,
        mut sides: [Option<Json<'a>>; 2],
        server: &ApiServer<'_>,
    ) {
        let (identity, is_edited) = (&manifest.identity, sides[OLD] != sides[NEW]);
        if is_tracked(&identity.group) {
            for side in &mut sides {
                let Some(mut object) = side.take() else { continue };
                if is_edited {
                    server.kinds.decode(&mut object);
                }
                *side = Some(with_defaults_if_template(object, identity, server).await);
            }
        }
        let operation = match &sides {
            [old, new] if old == new => None,
            [None, _] => Some(Operation::Create),
            [_, None] => Some(Operation::Delete),
            _ => Some(Operation::Update),
        };
        self.changes.extend(operation.map(|operation| (operation, identity.clone())));
        if !is_tracked(&identity.group) {
            self.has_gaps |= operation.is_some_and(|operation| may_hide_machines(identity, operation, server));
            return;
        }
        let content = match (operation, sides) {
            (None, [_, Some(object)]) => Content::Unchanged(object),
            (_, sides) => Content::Changed(sides),
        };
        self.push(identity.clone(), Some(manifest), file, content);
    }

    fn push(&mut self, identity: Identity, manifest: Option<&'a Manifest<'a>>, file: &Path, content: Content<'a>) {
        self.objects.push(SnapshotObject { identity, manifest, file: file.into(), content });
    }

    /// Call this once all manifests are added. What a deleted Namespace holds goes with it.
    pub fn finish(&mut self) {
        let mut seen = HashSet::new();
        self.objects.reverse();
        self.objects.retain(|object| seen.insert((object.identity.clone(), object.file.clone())));
        self.objects.reverse();
        let deleted = self.changes.iter().filter(|(operation, it)| *operation == Operation::Delete && is_namespace(it));
        let namespaces = HashSet::<_>::from_iter(deleted.map(|(_, identity)| &identity.name));
        for object in self.objects.iter_mut().filter(|object| namespaces.contains(&object.identity.namespace)) {
            if let Content::Unchanged(old) | Content::Changed([Some(old), _]) = &mut object.content {
                object.content = Content::Changed([Some(std::mem::take(old)), None]);
            }
        }
    }

    pub(super) fn inventory(&self) -> Inventory<'_> {
        let tracked = self.objects.iter().map(|object| {
            let sides = match &object.content {
                Content::Unchanged(object) => [Some(object); 2],
                Content::Changed(sides) => sides.each_ref().map(Option::as_ref),
            };
            TrackedObject { sides, file: &object.file }
        });
        Inventory::new(tracked.collect(), None)
    }
}

/// A patch may rely on what the API server and the webhooks have added to a template.
async fn with_defaults_if_template<'j>(object: Json<'j>, identity: &Identity, server: &ApiServer<'_>) -> Json<'j> {
    if !identity.kind.ends_with("Template") {
        return object;
    }
    let mut review = server.request(None, Some(object));
    server.mutate(&mut review, Some(identity)).await;
    Arc::unwrap_or_clone(review.object.unwrap_or_default())
}

/// A Namespace or a CRD takes unseen objects with it. Terraform and the clouds' stacks have machines of their own.
fn may_hide_machines(identity: &Identity, operation: Operation, server: &ApiServer) -> bool {
    match operation {
        _ if is_namespace(identity) || identity.is_a(&CRD) => operation == Operation::Delete,
        Operation::Create => false,
        _ => !identity.is_a(&SECRET) && server.kinds.has_rules(identity),
    }
}

fn is_namespace(identity: &Identity) -> bool {
    identity.group.is_empty() && identity.kind == "Namespace"
}
