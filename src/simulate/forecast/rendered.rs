//! Judges rendered objects as if the topology controller had sent them, and reports on what the user changed.

use std::collections::{BTreeMap, HashMap};

use super::policies::findings_of_policies;
use super::snapshot::Snapshot;
use crate::engine::{DerivedObject, Finding, Operation, Review, Severity, Waiver};
use crate::impact::{self, Inventory, NEW, OLD, ObjectId, RenderFailure, RenderedCluster, Spot};
use crate::json::{Json, Path};
use crate::manifests::{Identity, Manifest};
use crate::packs::{TOPOLOGY_CONTROLLER, topology};
use crate::simulate::api_server::{ApiServer, impersonate};
use crate::simulate::policy_sources::POLICY_ID_PREFIX;
use crate::simulate::unknown;
use crate::simulate::verdict::{ApiRequest, JudgedObject};
use crate::text::counted;

const UNRENDERED: &str = "review.topology";

pub(super) struct RenderedFindings<'s, 'a> {
    snapshot: &'s Snapshot<'a>,
    inventory: &'s Inventory<'s>,
    has_stored_others: bool,
    /// By the changed object that they are reported on.
    found: BTreeMap<ObjectId, Vec<Found>>,
    /// The same finding in many Clusters of a class is reported once.
    positions: HashMap<(ObjectId, &'static str, Path, String), usize>,
}

struct Found {
    finding: Finding,
    supplier: Option<Spot>,
    /// The first that has it, and how many others do.
    cluster: ObjectId,
    others: usize,
}

impl<'s, 'a> RenderedFindings<'s, 'a> {
    pub fn new(snapshot: &'s Snapshot<'a>, inventory: &'s Inventory<'s>) -> Self {
        Self { snapshot, inventory, has_stored_others: false, found: BTreeMap::new(), positions: HashMap::new() }
    }

    pub async fn judge(&mut self, rendered: RenderedCluster, server: &mut ApiServer<'_>) {
        if !std::mem::replace(&mut self.has_stored_others, true) {
            for (cluster, objects) in impact::rendered_objects(self.inventory) {
                self.store(cluster, &objects, server);
            }
        }
        let objects = rendered.unchanged.iter().chain(rendered.requests.iter().map(|request| &request.object));
        self.store(rendered.cluster, objects, server);
        if server.is_exempt(&server.request(None, self.inventory.get(rendered.cluster).sides[NEW].map(metadata_of))) {
            return;
        }
        if !rendered.doubts.is_empty() {
            self.add(&rendered, not_rendered(&rendered.doubts), None);
        }
        if let Some(RenderFailure { spot, problem, is_preexisting }) = &rendered.failure
            && let Some(mut finding) = topology::render_failure(problem, server.engine.config())
        {
            if *is_preexisting {
                finding.waive(Waiver::Preexisting);
            }
            self.add(&rendered, finding, spot.clone());
        }
        for request in &rendered.requests {
            for mut finding in findings_of(request, server).await {
                let supplier = request.supplier_of(&finding.path);
                let supplier = supplier.map(|(spot, below)| Spot { object: spot.object, path: spot.path.join(below) });
                finding.problem = format!("in {}: {}", request.description, finding.problem);
                self.add(&rendered, finding, supplier);
            }
        }
    }

    /// Lets rules look the objects up, and find them through their Cluster as they would in a cluster.
    fn store<'j>(&self, id: ObjectId, objects: impl IntoIterator<Item = &'j Json<'j>>, server: &mut ApiServer<'_>) {
        let owner = &self.snapshot.objects[id];
        server.store.look_from(&owner.file);
        let Some(mut cluster) = self.inventory.get(id).sides[NEW].cloned() else { return };
        for object in objects {
            let identity = Identity::of(object);
            if let Some(key) = reference_key(&identity) {
                let reference = [("apiGroup", &identity.group), ("kind", &identity.kind), ("name", &identity.name)];
                *cluster.place(["spec", key]) = Json::object(reference.map(|(key, text)| (key, text.clone().into())));
            }
            if server.store.is_looked_up(&identity) {
                let mut stored = object.clone();
                server.kinds.decode(&mut stored);
                server.store.put(&identity, &owner.file, Some(stored.into_owned().into()));
            }
        }
        server.store.put(&owner.identity, &owner.file, Some(cluster.into_owned().into()));
    }

    fn add(&mut self, rendered: &RenderedCluster, finding: Finding, supplier: Option<Spot>) {
        let found = self.found.entry(rendered.changed).or_default();
        let key = (rendered.changed, finding.rule, finding.path.clone(), finding.problem.clone());
        let position = *self.positions.entry(key).or_insert(found.len());
        match found.get_mut(position) {
            Some(known) if known.finding.severity.refuses() || !finding.severity.refuses() => known.others += 1,
            Some(known) => *known = Found { finding, supplier, cluster: rendered.cluster, others: known.others + 1 },
            None => found.push(Found { finding, supplier, cluster: rendered.cluster, others: 0 }),
        }
    }

    pub fn report_on(self, results: &mut [JudgedObject<'a>]) {
        let objects = &self.snapshot.objects;
        let by_manifest =
            self.found.into_iter().filter_map(|(id, found)| Some((address(objects[id].manifest?), (id, found))));
        let mut by_manifest = HashMap::<_, _>::from_iter(by_manifest);
        for judged in results {
            let Some((id, found)) = judged.manifest.and_then(|it| by_manifest.remove(&address(it))) else { continue };
            judged.request = ApiRequest::Made(match self.inventory.get(id).sides {
                [_, None] => Operation::Delete,
                sides if sides[OLD].is_none() => Operation::Create,
                _ => Operation::Update,
            });
            for Found { mut finding, supplier, cluster, others } in found {
                if cluster != id {
                    let more = if others > 0 { format!(" and {}", counted(others, "other")) } else { String::new() };
                    finding.problem = format!("for {}{more}, {}", objects[cluster].identity, finding.problem);
                }
                let place = supplier.and_then(|spot| Some(objects[spot.object].manifest?.place(&spot.path)));
                let fallback = Path::dotted(if cluster == id { "spec.topology" } else { "spec" });
                finding.supplier = Some(judged.suppliers.len());
                judged.suppliers.extend(place.or(judged.manifest.map(|manifest| manifest.place(&fallback))));
                judged.verdict.findings.push(finding);
            }
        }
    }
}

async fn findings_of(request: &DerivedObject<Spot>, server: &ApiServer<'_>) -> Vec<Finding> {
    let identity = &Identity::of(&request.object);
    if !server.kinds.can_judge(identity) {
        return Vec::new();
    }
    let admit = |old, object| async move {
        let user = impersonate(TOPOLOGY_CONTROLLER.into(), Vec::new()).into();
        let mut review = Review { user, ..server.request(old, Some(object)) };
        unknown::admit(server, &mut review, Some(identity)).await.findings
    };
    let mut findings = request.judge(admit).await;
    findings.retain(|finding| !finding.rule.starts_with(POLICY_ID_PREFIX));
    findings.extend(findings_of_policies(request, server).await);
    findings
}

fn not_rendered(reasons: &[String]) -> Finding {
    let reason = reasons.join(", and ");
    let problem = format!("some of the objects that Cluster API will make cannot be judged, because {reason}");
    let remedy =
        "Supply a missing class or template with --objects or --live. The webhook judges the rest when it is made.";
    let mut finding = Finding::new(UNRENDERED, Severity::Unchecked, &problem, remedy);
    finding.path = Path::dotted("spec.topology");
    finding
}

/// The field in which a Cluster names a rendered object.
fn reference_key(identity: &Identity) -> Option<&'static str> {
    let keys = [("Cluster", "infrastructureRef"), ("ControlPlane", "controlPlaneRef")];
    keys.into_iter().find(|(suffix, _)| identity.kind.ends_with(suffix)).map(|(_, key)| key)
}

fn metadata_of<'j>(object: &Json<'j>) -> Json<'j> {
    Json::object([("metadata", object.get("metadata").cloned().unwrap_or_default())])
}

fn address(manifest: &Manifest) -> usize {
    std::ptr::from_ref(manifest).addr()
}
