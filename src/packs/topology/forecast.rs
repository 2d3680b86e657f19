//! What one write leads to, worked out from the objects that are stored around it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path as FilePath;

use super::sources::{ALL, CLUSTER_NAMES};
use crate::capa;
use crate::capi::{self, links};
use crate::engine::{Context, Field, Outcome, Query, Source, Stop};
use crate::impact::{self, Assessment, Circumstances, Inventory, OLD, ObjectId, Selection, Spot, TrackedObject, Want};
use crate::json::{Json, Path};
use crate::packs::controllers::CONTROLLERS;
use crate::packs::marks::is_protected;
use crate::text::counted;

/// How many Clusters of a class are read.
const MAX_CLUSTERS: usize = 50;
/// The share of the budget after which no further Cluster is rendered. Two rules share one budget.
const BUDGET_PER_RULE: f64 = 0.4;
const WRITTEN: ObjectId = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    AllClusters,
    ProtectedClusters,
}

pub struct WriteForecast<'r> {
    cx: &'r Context<'r>,
    /// Each with its Cluster as it is stored, if that exists.
    pub clusters: Vec<(Option<&'r Json<'r>>, Assessment)>,
    /// The Clusters of a class for which the budget did not suffice.
    pub left_out: usize,
    /// The kinds of template that the webhook has no right to read.
    unread: BTreeSet<String>,
}

impl<'r> WriteForecast<'r> {
    /// Ends the rule if the write cannot lead to anything.
    pub fn new(cx: &'r Context<'r>, audience: Audience) -> Outcome<Self> {
        let written = TrackedObject { sides: [cx.object().old().json(), cx.object().json()], file: FilePath::new("") };
        if CONTROLLERS.contains(&cx.user().username.as_str()) || cx.is_being_deleted() || is_inert(written) {
            return Err(Stop::Skip);
        }
        let mut forecast = Self { cx, clusters: Vec::new(), left_out: 0, unread: BTreeSet::new() };
        let inventory = forecast.gather(written, audience)?;
        let circumstances = Circumstances { payer: Some(cx.reader()), now: cx.now(), decode: &|_| {} };
        let limit = cx.reader().spent() + BUDGET_PER_RULE;
        let stored = |cluster: Option<ObjectId>| inventory.get(cluster?).sides[OLD];
        let is_wanted = |cluster| audience == Audience::AllClusters || stored(cluster).is_some_and(is_protected);
        for touched in impact::touched_clusters(&inventory).iter().filter(|it| is_wanted(it.cluster)) {
            if cx.reader().spent() > limit {
                forecast.left_out += 1;
            } else {
                forecast.clusters.push((stored(touched.cluster), impact::assess(&inventory, touched, circumstances)));
            }
        }
        Ok(forecast)
    }

    fn gather(&mut self, written: TrackedObject<'r>, audience: Audience) -> Outcome<Inventory<'r>> {
        let (mut objects, mut known) = (vec![written], BTreeSet::from([written.reference()]));
        let (mut asked, payer) = (BTreeSet::new(), Some(self.cx.reader()));
        loop {
            let inventory = Inventory::new(objects.clone(), payer);
            let mut wants = impact::wants(&inventory, payer);
            for (want, names) in &mut wants {
                names.retain(|name| asked.insert((want.clone(), name.clone())));
            }
            wants.retain(|_, names| !names.is_empty());
            if wants.is_empty() {
                return Ok(inventory);
            }
            for (want, names) in across_namespaces(wants) {
                let found = self.fetch(&want, &names, &inventory, audience)?.into_iter().filter_map(Field::json);
                let found = found.map(|object| TrackedObject { sides: [Some(object); 2], ..written });
                objects.extend(found.filter(|object| known.insert(object.reference())));
            }
        }
    }

    fn fetch(
        &mut self,
        want: &Want,
        names: &BTreeSet<String>,
        inventory: &Inventory,
        audience: Audience,
    ) -> Outcome<Vec<Field<'r>>> {
        let reads = |source: &&&Source| {
            let is_in_version = source.kind.version.zip(want.version.as_deref()).is_none_or(|(ours, it)| ours == it);
            (source.kind.group, source.kind.name) == (&*want.group, &*want.kind) && is_in_version
        };
        let Some(source) = ALL[1..].iter().find(reads) else {
            self.unread.extend(want.version.is_some().then(|| want.kind.clone()));
            return Ok(Vec::new());
        };
        let names = || names.iter().map(String::as_str);
        let scoped = |query: Query| Query { namespace: want.namespace.as_ref().map(Into::into), ..query };
        match want.selection {
            Selection::Named => self.cx.list(&scoped(source.among(names()))),
            Selection::ReferringTo if source.kind != capi::CLUSTER || want.namespace.is_some() => {
                self.cx.list(&scoped(source.all().referring_to(names())))
            }
            Selection::ReferringTo => {
                let narrowed = |query: Query| Query { marked: audience == Audience::ProtectedClusters, ..query };
                let mut users = self.cx.list(&narrowed(CLUSTER_NAMES.all().referring_to(names())))?;
                let class = |user: &Field| {
                    links::class(*user, user.at("metadata.namespace").text()).map(|it| inventory.find(it, WRITTEN))
                };
                users.retain(|user| class(user).flatten().is_some());
                self.left_out += users.len().saturating_sub(MAX_CLUSTERS);
                users.truncate(MAX_CLUSTERS);
                let identity =
                    |cluster: &Field<'r>| ["metadata.namespace", "metadata.name"].map(|it| cluster.at(it).text());
                let chosen = BTreeSet::from_iter(users.iter().map(identity));
                if chosen.is_empty() {
                    return Ok(users);
                }
                let query = source.among(chosen.iter().map(|[_, name]| *name)).referring_to(names());
                let mut clusters = self.cx.list(&narrowed(query))?;
                clusters.retain(|cluster| chosen.contains(&identity(cluster)));
                Ok(clusters)
            }
        }
    }

    /// The place of a cause or a supplier, if that is in the written object.
    pub fn own_path(spot: Spot) -> Option<Path> {
        (spot.object == WRITTEN).then_some(spot.path)
    }

    /// The same as a field, or else `spec`.
    pub fn field(&self, spot: Option<&Spot>) -> Field<'r> {
        let path = spot.cloned().and_then(Self::own_path).filter(|path| !path.is_root());
        path.map_or(self.cx.spec(), |path| self.cx.object().follow(&path))
    }

    /// What the forecast lacks, as clauses that can follow a finding's problem.
    pub fn caveats(&self) -> String {
        let left_out = (self.left_out > 0).then(|| format!("; {} left out", counted(self.left_out, "more Cluster")));
        let unread = self.unread.iter().map(|kind| format!("; the webhook does not read the kind {kind}"));
        left_out.into_iter().chain(unread).collect()
    }
}

/// Whether it is clear without any look-up that the write replaces nothing and renders nothing.
fn is_inert(written: TrackedObject) -> bool {
    let [Some(old), Some(new)] = written.sides else {
        return written.reference().is_a(&capi::CLUSTER) && !written.has_topology();
    };
    let has_same_spec = spec_beyond_size_and_pause(old).eq(spec_beyond_size_and_pause(new));
    match written.reference().kind {
        "Cluster" => {
            let has_same_marks = ["metadata.labels", "metadata.annotations"].iter().all(|it| old.at(it) == new.at(it));
            !written.has_topology() || has_same_spec && has_same_marks
        }
        "AWSCluster" | "AWSManagedControlPlane" => has_same_spec || capa::reaching_pools(old, new).is_none(),
        _ => has_same_spec,
    }
}

fn spec_beyond_size_and_pause<'j>(object: &'j Json<'j>) -> impl Iterator<Item = (&'j str, &'j Json<'j>)> {
    let members = object.get("spec").into_iter().flat_map(Json::members);
    members.filter(|(key, _)| !["replicas", "paused"].contains(key))
}

/// One look-up serves all namespaces in which the same kind is wanted, since a review has only so many.
fn across_namespaces(wants: BTreeMap<Want, BTreeSet<String>>) -> Vec<(Want, BTreeSet<String>)> {
    let mut merged = BTreeMap::<Want, (Want, BTreeSet<String>)>::new();
    for (want, names) in wants {
        let anywhere = Want { namespace: None, ..want.clone() };
        let (scope, all_names) = merged.entry(anywhere.clone()).or_insert((want.clone(), BTreeSet::new()));
        if *scope != want {
            *scope = anywhere;
        }
        all_names.extend(names);
    }
    merged.into_values().collect()
}
