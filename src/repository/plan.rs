//! Joins the command line with the repository's settings, and loads the input of each management cluster.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::change::{ChangeFiles, OldSide};
use super::checkout::Checkout;
use super::concealed::ConcealedValues;
use super::coverage;
use super::fault::{FaultKind, SideFault};
use super::kustomize::Kustomize;
use super::named;
use super::render::Renderer;
use super::request::{ManagementCluster, ReviewRequest, RuleConfig, load_named};
use super::settings::{self, ClusterSettings, SETTINGS_FILE, path_in_repository};
use super::side::SideFiles;
use super::tree::Tree;
use super::workspace::Workspace;
use crate::engine::Engine;
use crate::manifests::SourceFile;
use crate::packs::PACKS;
use crate::text::quoted;

/// Paths with no base are reviewed as they are. Otherwise the repository is, as its settings say.
pub fn management_clusters(request: &ReviewRequest) -> Result<Vec<ManagementCluster>> {
    if !request.paths.is_empty() && request.base.is_none() {
        return Ok(vec![named::open(request)?]);
    }
    let checkout = Checkout::open(request.base.as_deref())?;
    let mut planner =
        Planner { request, checkout: &checkout, kustomize: Kustomize::default(), reported: HashSet::new() };
    let mut settings = read_settings(checkout.trusted())?;
    coverage::add_new_folders(&mut settings, &read_settings(&checkout.working_tree).unwrap_or_default(), &checkout);
    let is_of_everything = request.paths.is_empty() && request.clusters.is_empty();
    let uncovered = if is_of_everything { coverage::edits_outside(&settings, &checkout) } else { Vec::new() };
    let chosen = planner.choose(settings)?;
    let mut clusters = chosen.into_iter().map(|settings| planner.load(settings)).collect::<Result<Vec<_>>>()?;
    coverage::report_unread(uncovered, &mut clusters);
    if let Some(first) = clusters.iter_mut().find(|cluster| !cluster.change.edited_settings.is_empty()) {
        // Once merged, broken settings would fail every change, and the one that mends them too.
        let problem = check_settings(&checkout.working_tree).err();
        first.problems.extend(problem.map(|error| format!("the change breaks the settings: {error:#}")));
    }
    Ok(clusters)
}

fn read_settings(tree: &Tree) -> Result<Vec<ClusterSettings>> {
    let path = Path::new(SETTINGS_FILE);
    let text = if tree.has(path) { tree.text(path)? } else { String::new() };
    settings::parse(&text).context(SETTINGS_FILE)
}

fn check_settings(tree: &Tree) -> Result<()> {
    for settings in read_settings(tree)? {
        settings.excluded()?;
        if let Some(RuleConfig { file, settings }) = config_of(&settings, tree)? {
            Engine::new(PACKS, settings).context(file)?;
        }
        settings.inputs().try_for_each(|path| tree.load(path).map(drop))?;
    }
    Ok(())
}

fn config_of(settings: &ClusterSettings, tree: &Tree) -> Result<Option<RuleConfig>> {
    match &settings.config {
        Value::Null => Ok(None),
        Value::String(path) => read_config(tree, &path_in_repository(path)?).map(Some),
        inline => Ok(Some(RuleConfig { file: format!("{SETTINGS_FILE}: config"), settings: inline.clone() })),
    }
}

fn read_config(tree: &Tree, path: &Path) -> Result<RuleConfig> {
    RuleConfig::parse(tree.name(path), &tree.text(path)?)
}

struct Planner<'p> {
    request: &'p ReviewRequest,
    checkout: &'p Checkout,
    kustomize: Kustomize,
    /// The settings and policies whose edits are reported already.
    reported: HashSet<PathBuf>,
}

impl Planner<'_> {
    /// Paths on the command line replace those of a single cluster. Of several, they choose those that they touch.
    fn choose(&self, mut clusters: Vec<ClusterSettings>) -> Result<Vec<ClusterSettings>> {
        let names: Vec<_> = clusters.iter().filter_map(|it| it.name.clone()).collect();
        for name in &self.request.clusters {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            ensure!(
                names.contains(name),
                "there is no management cluster {}: {SETTINGS_FILE} names {known}",
                quoted(name)
            );
        }
        clusters.retain(|it| {
            self.request.clusters.is_empty()
                || it.name.as_ref().is_some_and(|name| self.request.clusters.contains(name))
        });
        let paths = self.request.paths.iter().map(|path| self.named_path(path)).collect::<Result<Vec<_>>>()?;
        match &mut clusters[..] {
            _ if paths.is_empty() => {}
            [only] => only.paths = paths,
            _ => {
                let overlaps = |own: &PathBuf| paths.iter().any(|path| path.starts_with(own) || own.starts_with(path));
                clusters.retain(|it| it.paths.iter().any(overlaps));
                ensure!(!clusters.is_empty(), "no management cluster in {SETTINGS_FILE} has these paths");
            }
        }
        Ok(clusters)
    }

    fn named_path(&self, path: &Path) -> Result<PathBuf> {
        let Checkout { working_tree, merge_base, .. } = self.checkout;
        let located =
            self.checkout.locate(path).with_context(|| format!("{} is not in the repository", path.display()))?;
        let exists = merge_base.iter().chain([working_tree]).any(|tree| tree.has(&located));
        ensure!(exists, "Git has no {} on either side of the change", path.display());
        Ok(located)
    }

    fn load(&mut self, settings: ClusterSettings) -> Result<ManagementCluster> {
        let (request, checkout) = (self.request, self.checkout);
        let trusted = checkout.trusted();
        let config = match request.config.as_ref().map(|path| checkout.source_of(path).ok_or(path)) {
            Some(Ok((tree, path))) => Some(read_config(tree, &path)?),
            Some(Err(path)) => Some(RuleConfig::read(path)?),
            None => config_of(&settings, trusted)?,
        };
        let load = |listed: &[PathBuf], named: &[PathBuf], problems: &mut Vec<String>| {
            let listed = listed.iter().map(|path| Ok((trusted, path.clone())));
            let load_one = |source: Result<(&Tree, PathBuf), &PathBuf>| match source {
                Ok((tree, path)) => tree.load(&path).map_err(|it| problems.push(format!("{it:#}"))).unwrap_or_default(),
                Err(path) => load_named(std::slice::from_ref(path), problems),
            };
            let named = named.iter().map(|path| checkout.source_of(path).ok_or(path));
            listed.chain(named).map(load_one).collect::<Vec<Vec<SourceFile>>>()
        };
        let (mut missing_objects, mut problems) = (Vec::new(), Vec::new());
        let objects = load(&settings.objects, &request.objects, &mut missing_objects);
        let crds = load(&settings.crds, &request.crds, &mut problems);
        let policies = load(&settings.policies, &request.policies, &mut problems);
        let named = request.policies.iter().filter_map(|path| checkout.locate(path));
        let proposed =
            settings.policies.iter().cloned().chain(named).flat_map(|path| checkout.working_tree.load(&path));
        let is_in_force = |file: &SourceFile| policies.iter().flatten().any(|it| it.text == file.text);
        let proposed_policies = proposed.flatten().filter(|file| !is_in_force(file)).collect();

        let mut guarded = vec![PathBuf::from(SETTINGS_FILE)];
        guarded.extend(settings.config.as_str().and_then(|path| path_in_repository(path).ok()));
        guarded.extend(settings.inputs().cloned());
        let named = request.config.iter().chain(&request.policies).chain(&request.crds).chain(&request.objects);
        guarded.extend(named.filter_map(|path| checkout.locate(path)).filter(|path| trusted.has(path)));
        guarded.retain(|path| self.reported.insert(path.clone()));
        let edited_settings = guarded.iter().flat_map(|path| checkout.edits(path)).collect();

        Ok(ManagementCluster {
            change: ChangeFiles { edited_settings, ..self.sides(&settings)? },
            name: settings.name,
            objects: objects.into_iter().flatten().collect(),
            crds,
            policies: policies.into_iter().flatten().collect(),
            proposed_policies,
            has_settings_of_base: !checkout.trusts_working_tree(),
            config,
            complete: settings.complete,
            namespace: settings.namespace,
            fail_on: settings.fail_on,
            missing_objects,
            problems,
        })
    }

    fn sides(&mut self, settings: &ClusterSettings) -> Result<ChangeFiles> {
        let Checkout { working_tree, merge_base, .. } = self.checkout;
        let (variables, mut concealed) = (self.request.variables_over(&settings.variables), ConcealedValues::default());
        let excluded = settings.excluded().context(SETTINGS_FILE)?;
        let paths = if settings.paths.is_empty() { vec![PathBuf::new()] } else { settings.paths.clone() };
        let is_missing = |path: &&PathBuf| !merge_base.iter().chain([working_tree]).any(|tree| tree.has(path));
        // A path that the base's settings have outlived must not fail the change that takes it out.
        if let Some(path) = paths.iter().find(is_missing).filter(|_| self.checkout.trusts_working_tree()) {
            bail!("{SETTINGS_FILE}: there is no file or folder {}", path.display());
        }
        let mut side = |tree, old: Option<&mut SideFiles>| {
            let workspace = Workspace {
                tree,
                paths: paths.clone(),
                excluded: &excluded,
                holds_copies: false,
                allows_remote: settings.remote_bases,
            };
            let mut side = if settings.kustomize || self.request.kustomize {
                Renderer { kustomize: &mut self.kustomize, variables: &variables, concealed: &mut concealed }
                    .render(&workspace, old)?
            } else {
                workspace.as_written()
            };
            side.substitute(&variables, &mut concealed);
            side.faults.extend(paths.iter().filter(is_missing).map(|path| SideFault {
                file: workspace.file(Path::new(SETTINGS_FILE), String::new()),
                kind: FaultKind::UnreadableFile,
                message: format!("there is no file or folder {}", path.display()),
            }));
            anyhow::Ok(side)
        };
        let mut old = merge_base.as_ref().map(|tree| side(tree, None)).transpose()?;
        let new = side(working_tree, old.as_mut())?;
        let old_side = if old.is_some() { OldSide::Git } else { OldSide::None };
        Ok(ChangeFiles { old: old.unwrap_or_default(), new, old_side, edited_settings: Vec::new(), concealed })
    }
}
