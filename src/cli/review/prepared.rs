//! The review of one management cluster, from its files to its results.

use std::path::PathBuf;

use anyhow::Result;

use super::complete;
use super::input::{self, DefaultNamespace};
use super::policies::load_policies;
use crate::capi;
use crate::engine::{Engine, Kind, User};
use crate::lookup::cluster::{Cluster, Live};
use crate::lookup::files::Files;
use crate::manifests::{self, InputError};
use crate::packs;
use crate::repository::{ManagementCluster, SetAside};
use crate::simulate::{
    ApiServer, ChangeSet, Crds, Forecast, JudgedObject, KnownKinds, MadeCluster, PolicySources, Simulation, Snapshot,
    render_topologies,
};

/// What the command line says for every management cluster.
#[derive(Clone, Copy)]
pub struct ReviewOptions<'a> {
    pub live: Option<&'a Cluster>,
    pub namespace: Option<&'a str>,
    pub complete: &'a [String],
    pub policies: &'a [PathBuf],
    pub user: &'a User,
    pub keeps_objects: bool,
}

pub struct PreparedReview<'a> {
    files: &'a ManagementCluster,
    engine: &'a Engine,
    options: ReviewOptions<'a>,
    kinds: KnownKinds<'a>,
    complete: Vec<Kind>,
    pub input: ChangeSet<'a>,
    pub errors: Vec<InputError<'a>>,
    pub aside: SetAside<'a>,
}

impl<'a> PreparedReview<'a> {
    pub async fn new(files: &'a ManagementCluster, engine: &'a Engine, options: ReviewOptions<'a>) -> Result<Self> {
        let of_context = options.live.map(|cluster| cluster.client().default_namespace());
        let fallback = DefaultNamespace::Fallback(files.namespace.as_deref().or(of_context).unwrap_or("default"));
        let namespace = options.namespace.map_or(fallback, DefaultNamespace::Required);
        let declared = [options.complete, if options.live.is_some() { &[] } else { &files.complete[..] }].concat();

        // Only an error about an object can hide that object, and so keep deletions from being judged.
        let [mut errors, mut other_errors] = [&files.missing_objects, &files.problems].map(|messages| {
            Vec::from_iter(messages.iter().map(|message| InputError { message: message.clone(), place: None }))
        });
        let [new, old] = files.change.read(&mut errors);
        let others = manifests::read(&files.objects, &mut errors);
        let mut input = input::change_set([new, old, others], &mut errors);
        let (DefaultNamespace::Required(default_namespace) | DefaultNamespace::Fallback(default_namespace)) = namespace;
        let sources = PolicySources {
            paths: options.policies,
            files: &files.policies,
            proposed: &files.proposed_policies,
            pins_parameters: files.has_settings_of_base,
            cluster: options.live,
            includes_the_clusters: true,
            default_namespace,
            complete: &declared,
            packs: packs::PACKS,
        };
        let policies = load_policies(sources, &mut input, &mut other_errors).await?;
        let mut complete = complete::kinds(&declared, engine, &policies)?;
        let crds = Crds::load(&input, &files.crds, options.live, &mut other_errors).await?;
        let kinds = KnownKinds::new(packs::PACKS, engine).with_crds(crds).with_policies(policies);
        input::prepare_all(&mut input, &kinds, namespace, &mut errors);

        // What could not be read, or has a variable for a name, may be the very object that seems to be missing.
        let all = || input.new.iter().chain(&input.others).map(|manifest| &manifest.identity);
        complete.retain(|kind| input.is_whole && !all().any(|identity| identity.is_a(kind) && identity.is_unknown()));
        let aside = files.change.set_aside(&mut errors, &mut other_errors);
        input.is_whole = errors.is_empty() && !aside.lacks_objects;
        errors.extend(other_errors);
        Ok(Self { files, engine, options, kinds, complete, input, errors, aside })
    }

    fn server(&'a self) -> ApiServer<'a> {
        let live = self.options.live.map(|cluster| Live { cluster, config: self.engine.config() });
        let lookups = Files::new(self.engine, self.complete.clone(), live);
        ApiServer::new(self.engine, &self.kinds, lookups, self.options.user.clone())
    }

    /// Hands over what Cluster API would make from each Cluster that has a topology.
    pub async fn render(&'a self, each: impl FnMut(MadeCluster) -> Result<()>) -> Result<()> {
        let (mut server, live) = (self.server(), self.options.live);
        let applied = Simulation::prepare(&self.input, live, &mut server).await?.run(&mut server, true).await;
        render_topologies(&applied, &self.input.others, live, &server, each).await
    }

    /// There is a forecast if there is an old side.
    pub async fn judge(&'a self) -> Result<(Vec<JudgedObject<'a>>, Option<Forecast<'a>>)> {
        let Self { files, options, input, .. } = self;
        let mut server = self.server();
        let simulation = Simulation::prepare(input, options.live, &mut server).await?;
        let has_old_side = options.live.is_some() || files.change.has_old_side();
        let topology = manifests::field("spec.topology");
        let has_topology = || input.new.iter().chain(&input.others).any(|it| it.has(&topology));
        let snapshot = if has_old_side || has_topology() {
            simulation.snapshot(options.live.is_some(), &server).await
        } else {
            Snapshot::default()
        };
        let mut results = simulation.run(&mut server, options.keeps_objects).await;
        let sees_all = self.complete.iter().any(|kind| kind.name == capi::CLUSTER.name);
        let mut forecast = snapshot.forecast(options.live, sees_all, &mut server, &mut results).await?;
        // The process is about to end, which frees the stored objects far sooner.
        std::mem::forget(server);
        files.change.complete(input, &self.aside, &mut results, &mut forecast);
        results.iter_mut().for_each(|judged| judged.management_cluster = files.name.as_deref());
        forecast.allow_for(&results);
        forecast.has_gaps |= !input.is_whole;
        forecast.management_cluster = files.name.as_deref();
        Ok((results, has_old_side.then_some(forecast)))
    }
}
