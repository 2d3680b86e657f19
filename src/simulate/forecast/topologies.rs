//! Renders each Cluster of the input for people to read, from its class and templates as they would be stored.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::snapshot::Snapshot;
use super::stored;
use crate::capi::render::{Doubt, InputSource, RenderError, RenderedObject};
use crate::engine::{Finding, Severity};
use crate::impact::{self, ObjectId, RenderedTopology};
use crate::json::{Json, Path};
use crate::lookup::cluster::Cluster;
use crate::manifests::{Identity, InputError, Manifest, unknown_values};
use crate::simulate::api_server::ApiServer;
use crate::simulate::verdict::JudgedObject;
use crate::text::quoted;

/// The rules that the topology controller applies again before it makes anything.
const VARIABLE_RULES: [&str; 2] = ["capi.cluster.variables", "capi.cluster.variable-values"];

pub struct MadeCluster<'a> {
    /// The objects, or why Cluster API cannot make them.
    pub objects: Result<Vec<MadeObject>, Vec<InputError<'a>>>,
    /// Why the Cluster, its class or a template would not be admitted.
    pub denials: Vec<(&'a Identity, &'a Finding)>,
}

pub struct MadeObject {
    pub object: Json<'static>,
    /// Why the real object may differ, in phrases.
    pub unchecked: Vec<String>,
    /// The fields that come from our stand-in for a UID or a generated name, in phrases.
    pub stand_ins: Vec<String>,
}

/// Hands over each Cluster in `applied` that has a topology, by namespace and name. They must have kept their objects.
pub async fn render_topologies<'a>(
    applied: &'a [JudgedObject<'a>],
    others: &'a [Manifest<'a>],
    cluster: Option<&Cluster>,
    server: &ApiServer<'_>,
    mut each: impl FnMut(MadeCluster<'a>) -> Result<()>,
) -> Result<()> {
    let mut snapshot = Snapshot::default();
    let replaced: HashSet<_> = applied.iter().map(|judged| &*judged.identity).collect();
    for manifest in others.iter().filter(|manifest| !replaced.contains(&manifest.identity)) {
        snapshot.add_unchanged(manifest, server).await;
    }
    applied.iter().for_each(|judged| snapshot.add_judged(judged));
    snapshot.finish();
    if let Some(cluster) = cluster {
        stored::complete(&mut snapshot, impact::wants_for_rendering, cluster, server).await?;
    }
    let by_manifest: HashMap<_, _> =
        applied.iter().filter_map(|it| Some((std::ptr::from_ref(it.manifest?), it))).collect();
    let denials_of = |id: &ObjectId| {
        let judged = snapshot.objects[*id].manifest.and_then(|it| by_manifest.get(&std::ptr::from_ref(it)).copied());
        let findings =
            judged.into_iter().flat_map(|it| it.verdict.findings.iter().map(move |found| (&*it.identity, found)));
        findings.filter(|(_, finding)| finding.severity == Severity::Denial)
    };
    let inventory = snapshot.inventory();
    for touched in impact::touched_clusters(&inventory) {
        let Some(rendered) = impact::render_topology(&inventory, &touched, MadeObject::from_rendered) else { continue };
        let inputs = [&rendered.cluster].into_iter().chain(&rendered.class).chain(&rendered.templates);
        let (of_variables, denials): (Vec<_>, Vec<_>) =
            inputs.flat_map(denials_of).partition(|(_, finding)| VARIABLE_RULES.contains(&finding.rule));
        let of_variables = of_variables.into_iter().map(|(_, finding)| finding);
        each(MadeCluster { objects: snapshot.objects_or_errors(rendered, of_variables), denials })?;
    }
    Ok(())
}

impl<'a> Snapshot<'a> {
    fn objects_or_errors<'f>(
        &self,
        RenderedTopology { cluster, class, objects, .. }: RenderedTopology<Result<MadeObject, String>>,
        of_variables: impl Iterator<Item = &'f Finding>,
    ) -> Result<Vec<MadeObject>, Vec<InputError<'a>>> {
        let error = |source: ObjectId, path: &Path, problem: String| {
            let place = self.objects[source].manifest.map(|manifest| manifest.place(path));
            let place = place.or(self.objects[cluster].manifest.map(|manifest| manifest.place(&Path::default())));
            InputError { message: format!("cannot render {}: {problem}", self.objects[cluster].identity), place }
        };
        let of_class = class.map(|id| format!("for ClusterClass {}, ", quoted(&self.objects[id].identity.name)));
        let of_class = of_class.unwrap_or_default();
        let (mut made, mut missing, mut errors) = (Vec::new(), BTreeSet::new(), Vec::new());
        match objects {
            Ok(objects) => {
                made.extend(objects.into_iter().filter_map(|it| it.map_err(|reason| missing.insert(reason)).ok()));
            }
            Err(RenderError { source, path, problem }) => {
                errors.push(error(class.filter(|_| source == InputSource::Class).unwrap_or(cluster), &path, problem));
            }
        }
        let remedy = if self.has_gaps { "ask for the right to list it" } else { "use --live" };
        errors.extend(missing.into_iter().map(|reason| {
            let problem = format!("{of_class}{reason}. Add it with --objects, or {remedy}.");
            error(cluster, &Path::dotted("spec.topology"), problem)
        }));
        errors.extend(of_variables.map(|Finding { path, problem, remedy, .. }| {
            error(cluster, path, format!("{of_class}{path} {problem}. {remedy}"))
        }));
        if errors.is_empty() { Ok(made) } else { Err(errors) }
    }
}

impl MadeObject {
    /// The error says what is missing for it.
    fn from_rendered(RenderedObject { object, doubts, .. }: RenderedObject) -> Result<Self, String> {
        let (mut unchecked, mut stand_ins) = (Vec::new(), Vec::new());
        for doubt in doubts {
            match doubt {
                Doubt::Missing(reason) => return Err(reason),
                Doubt::Unpatched(reason) => unchecked.push(reason),
                Doubt::StandIn(path, reason) => stand_ins.push(format!("{path} rests on a stand-in: {reason}")),
            }
        }
        // A patch that cannot be run is taken to read everything.
        stand_ins.retain(|_| unchecked.is_empty());
        let unknown = unknown_values(&object).into_iter();
        unchecked.extend(unknown.map(|value| format!("{} holds a variable or encrypted text", value.path)));
        [&mut unchecked, &mut stand_ins].into_iter().for_each(Vec::dedup);
        Ok(Self { object: object.into_owned(), unchecked, stand_ins })
    }
}
