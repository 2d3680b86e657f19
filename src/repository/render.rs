//! Works out what a workspace applies to its cluster, and builds that.
//!
//! It starts from the Flux Kustomizations that apply their own folder, from the kustomizations that no other includes,
//! and from the files outside all of these. Each Flux Kustomization that comes out is built in its turn.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::concealed::ConcealedValues;
use super::fault::{FaultKind, SideFault};
use super::flux::{self, FluxObject};
use super::kustomization::{BuildFault, BuildInput};
use super::kustomize::{BuiltObject, Kustomize, fingerprint};
use super::opaque::OpaqueKind;
use super::pruning;
use super::side::{FluxBuild, Pruning, Rendering, SideFiles};
use super::sources::FluxSources;
use super::tree::folder_of;
use super::variables::Variables;
use super::workspace::{Workspace, WrittenFiles};
use crate::manifests::SourceFile;

const WITHOUT_REMOTE_BASES: &str = " without its remote bases and plug-ins (see `remoteBases`)";

/// What serves both sides of a change.
pub(super) struct Renderer<'r> {
    pub kustomize: &'r mut Kustomize,
    pub variables: &'r Variables,
    pub concealed: &'r mut ConcealedValues,
}

impl Renderer<'_> {
    /// `old` is the old side, if this is the new one. What was included there does not start to be applied by itself.
    pub fn render(&mut self, workspace: &Workspace, old: Option<&mut SideFiles>) -> Result<SideFiles> {
        let mut side = SideFiles::default();
        let written = workspace.load(&mut side);
        let sources = FluxSources::new(workspace, &written.manifests);
        let mut run = RenderRun {
            renderer: self,
            workspace,
            side,
            sources,
            pending: VecDeque::new(),
            followed: HashSet::new(),
            built_files: BTreeSet::new(),
        };
        run.side.claimed.extend(run.sources.targets.iter().map(|folder| workspace.key(folder)));
        written.kustomizations.iter().for_each(|input| run.claim(input));
        for bootstrap in run.sources.bootstraps.clone() {
            run.start_from(bootstrap)?;
        }
        run.follow_pending()?;
        let loose = run.build_unclaimed(&written, old.as_deref())?;
        run.follow_pending()?;
        if let Some(old) = old {
            run.settle_pruning(old)?;
            run.note_unapplied(&written, &loose, old);
        }
        let RenderRun { mut side, built_files, .. } = run;
        for (path, file) in written.manifests {
            if loose.contains(&path) && !built_files.contains(&path) {
                side.plain.push(file);
            } else {
                side.sources.entry(file.name.clone()).or_insert(file);
            }
        }
        Ok(side)
    }
}

struct RenderRun<'a, 'r> {
    renderer: &'a mut Renderer<'r>,
    workspace: &'a Workspace<'a>,
    side: SideFiles,
    sources: FluxSources<'a>,
    pending: VecDeque<FluxBuild>,
    followed: HashSet<PathBuf>,
    /// The files that went into a build.
    built_files: BTreeSet<PathBuf>,
}

impl RenderRun<'_, '_> {
    fn claim(&mut self, input: &BuildInput) {
        let is_elsewhere = |file: &&PathBuf| !input.kustomizations.iter().any(|it| file.starts_with(folder_of(it)));
        let claimed =
            input.included_folders().into_iter().chain(input.files.keys().filter(is_elsewhere).map(AsRef::as_ref));
        self.side.claimed.extend(claimed.map(|path| self.workspace.key(path)));
    }

    /// The folder that a bootstrap Kustomization applies often patches that very Kustomization.
    fn start_from(&mut self, mut bootstrap: FluxBuild) -> Result<()> {
        if let Some(input) = self.input_of(&bootstrap)
            && input.fault.is_none()
            && let Ok(objects) = self.renderer.kustomize.build(&input, self.workspace.allows_remote)?
        {
            let mut built = objects.iter().flat_map(|object| flux::objects_in(&object.text));
            let patched = built.find(|it| it.identity == bootstrap.kustomization.identity);
            bootstrap.kustomization = patched.unwrap_or(bootstrap.kustomization);
        }
        self.pending.push_back(bootstrap);
        Ok(())
    }

    /// Builds the outermost kustomizations, and returns the files that are applied without one.
    fn build_unclaimed(&mut self, written: &WrittenFiles, old: Option<&SideFiles>) -> Result<BTreeSet<PathBuf>> {
        let (workspace, before) = (self.workspace, old.map(|old| &old.claimed));
        let is_claimed = |run: &Self, path: &Path| {
            let key = workspace.key(path);
            let is_named = workspace.paths.iter().any(|named| named == path);
            let is_in = |claimed: &BTreeSet<PathBuf>| key.ancestors().any(|it| claimed.contains(it));
            run.sources.is_target(path) || !is_named && (is_in(&run.side.claimed) || before.is_some_and(is_in))
        };
        let folders: HashSet<_> = written.kustomizations.iter().map(|input| input.folder.as_path()).collect();
        let is_loose = |path: &&PathBuf| !is_claimed(self, path) && !path.ancestors().any(|it| folders.contains(it));
        let loose: BTreeSet<_> = written.manifests.keys().filter(is_loose).cloned().collect();
        for path in &loose {
            let file = &written.manifests[path];
            let objects = flux::objects_in(&self.renderer.variables.substitute(&file.text, self.renderer.concealed));
            self.meet(objects, &file.name, folder_of(path), None);
        }
        // One that is near the root may lead Flux to those further down.
        let mut outermost: Vec<_> = written.kustomizations.iter().filter(|input| !input.is_component).collect();
        outermost.sort_by_key(|input| {
            !input.files.values().any(|bytes| String::from_utf8_lossy(bytes).contains(flux::KUSTOMIZE_GROUP))
        });
        let was_built = |input: &BuildInput| {
            let is_this = |it: &Rendering| it.file.relative_path() == workspace.key(&input.kustomizations[0]);
            old.is_some_and(|old| old.renderings.iter().any(is_this))
        };
        // A new overlay beside a kustomization does not end whatever applied that one.
        let stays_outermost = |run: &Self, input: &BuildInput| {
            was_built(input)
                && !input.folder.ancestors().skip(1).any(|it| folders.contains(it))
                && !run.sources.is_target(&input.folder)
        };
        for input in outermost {
            self.follow_pending()?;
            if !is_claimed(self, &input.folder) || stays_outermost(self, input) {
                let is_stray = !self.sources.bootstraps.is_empty() && !was_built(input);
                self.build(input, None, if is_stray { FaultKind::StrayBuild } else { FaultKind::RefusedBuild })?;
            }
        }
        Ok(loose)
    }

    /// One whose variables are not all at hand waits for the others, which may bring them.
    fn follow_pending(&mut self) -> Result<()> {
        while !self.pending.is_empty() {
            let is_ready =
                |build| self.sources.variables(build, self.renderer.variables).is_none_or(|it| it.is_complete);
            let next = self.pending.iter().position(is_ready).unwrap_or_default();
            let Some(build) = self.pending.remove(next) else { break };
            if let Some(mut input) = self.input_of(&build).filter(|_| self.followed.insert(path_of(&build))) {
                // With a variable in its name, a Kustomization can make a new one of itself each time.
                let path = build.kustomization.path();
                if build.reached_through.iter().filter(|it| Some(*it) == path.as_ref()).count() > 1 {
                    input.fault = Some(BuildFault {
                        file: input.folder.clone(),
                        reason: "Flux would apply it again and again".into(),
                        is_certain: false,
                    });
                }
                self.side.claimed.insert(self.workspace.key(&input.folder));
                self.claim(&input);
                self.build(&input, Some(build), FaultKind::RefusedBuild)?;
            }
        }
        Ok(())
    }

    fn input_of(&self, FluxBuild { kustomization, .. }: &FluxBuild) -> Option<BuildInput> {
        let Workspace { tree, allows_remote, .. } = self.workspace;
        let folder = self.sources.folder(kustomization).filter(|it| !self.workspace.is_excluded(it))?;
        let gather = || BuildInput::gather(tree, &folder, *allows_remote, |it| kustomization.edit(it, tree, &folder));
        (!kustomization.is_for_another_cluster()).then(gather)
    }

    /// `if_refused` is what it means if the kustomization can be built nowhere.
    fn build(&mut self, input: &BuildInput, flux: Option<FluxBuild>, if_refused: FaultKind) -> Result<()> {
        let workspace = self.workspace;
        self.built_files.extend(input.files.keys().cloned());
        for (file, omitted) in &input.omitted {
            let file = workspace.file(file, omitted.clone());
            if !self.side.opaque.iter().any(|it| it.kind == OpaqueKind::PartlyBuilt && it.file.name == file.name) {
                self.side.opaque.push(OpaqueKind::PartlyBuilt.of(file));
            }
        }
        let built = match &input.fault {
            Some(fault) => Err(fault.clone()),
            None => self.renderer.kustomize.build(input, workspace.allows_remote)?.map_err(|it| input.refusal(it)),
        };
        match built {
            Ok(objects) => self.add_rendering(&objects, input, flux),
            Err(BuildFault { file, reason, is_certain }) => {
                let shown = if workspace.tree.has(&file) { &file } else { &input.folder };
                let kind = if is_certain { if_refused } else { FaultKind::UnfinishedBuild };
                let hint = if is_certain || input.omitted.is_empty() { "" } else { WITHOUT_REMOTE_BASES };
                let message = format!("cannot build {}{hint}: {reason}", workspace.tree.name(&input.folder));
                self.side.faults.push(SideFault { file: workspace.file(shown, fingerprint(input)), kind, message });
            }
        }
        Ok(())
    }

    fn add_rendering(&mut self, objects: &[BuiltObject], input: &BuildInput, flux: Option<FluxBuild>) {
        let mut kustomizations: Vec<_> = input.kustomizations.iter().filter_map(|path| self.source(path)).collect();
        kustomizations.splice(0..0, flux.iter().map(|it| it.source.clone()));
        let variables = match &flux {
            Some(build) => {
                // A Kustomization often applies the ConfigMap that it takes its variables from.
                let own: Vec<_> = objects
                    .iter()
                    .filter(|it| it.text.contains("\ndata:"))
                    .flat_map(|it| flux::objects_in(&it.text))
                    .collect();
                self.sources.variables_with(build, self.renderer.variables, &own)
            }
            None => Some(self.renderer.variables.clone()),
        };
        let (mut text, mut origins, mut line) = (String::new(), Vec::new(), 1);
        for object in objects {
            let filled = match variables.as_ref().filter(|_| !flux::refuses_substitution(&object.text)) {
                Some(variables) => variables.substitute(&object.text, self.renderer.concealed),
                None => object.text.clone(),
            };
            let origin = object.origin.as_ref().and_then(|path| self.source(path)).or(kustomizations.first().cloned());
            let origin = origin.unwrap_or_default();
            let read = flux::objects_in(&filled);
            for (key, value) in read.iter().filter(|_| input.copies_values).flat_map(FluxObject::secret_values) {
                self.renderer.concealed.add(key, value);
            }
            self.meet(read, &origin, &input.folder, flux.as_ref());
            origins.push((line, origin));
            line += 1 + filled.matches('\n').count();
            text.extend(["---\n", &filled]);
        }
        let path = flux.as_ref().map_or_else(|| input.kustomizations[0].clone(), path_of);
        let (file, origins) = (self.workspace.file(&path, text), origins.into_iter().collect());
        let patches = input.patches.iter().filter_map(|path| self.source(path)).collect();
        self.side.renderings.push(Rendering {
            file,
            origins,
            patches,
            kustomizations,
            flux,
            pruning: Pruning::default(),
        });
    }

    /// Takes note of objects that are applied, and queues the Flux Kustomizations among them.
    fn meet(&mut self, objects: Vec<FluxObject>, source: &str, folder: &Path, applier: Option<&FluxBuild>) {
        let (entry, is_bootstrapped) = applier.map_or((folder, false), |it| (it.entry.as_path(), it.is_bootstrapped));
        let chain = |it: &FluxBuild| it.reached_through.iter().cloned().chain(it.kustomization.path()).collect();
        for object in objects {
            if object.is_kustomization() {
                self.pending.push_back(FluxBuild {
                    kustomization: object,
                    source: source.into(),
                    entry: entry.into(),
                    is_bootstrapped,
                    reached_through: applier.map(chain).unwrap_or_default(),
                });
            } else {
                self.sources.add(object, entry, is_bootstrapped);
            }
        }
    }

    /// Keeps a file for reports to point at, and returns its name.
    fn source(&mut self, path: &Path) -> Option<String> {
        let name = self.workspace.tree.name(path);
        if !self.side.sources.contains_key(&name) {
            self.side.sources.insert(name.clone(), self.workspace.file(path, self.workspace.tree.text(path).ok()?));
        }
        Some(name)
    }

    /// Marks the old objects that Flux will not delete. A Kustomization comes after the one that applied it.
    fn settle_pruning(&mut self, old: &mut SideFiles) -> Result<()> {
        let mut unpruned_sources = HashSet::new();
        for rendering in &mut old.renderings {
            if let Some(before) = &rendering.flux {
                let stays = before.kustomization.is_never_pruned || unpruned_sources.contains(&before.source);
                let now = |run: &Self| {
                    let same =
                        run.side.renderings.iter().find(|it| it.file.within_folder == rendering.file.within_folder);
                    Some(same?.flux.as_ref()?.kustomization.clone())
                };
                let is_applied = now(self).is_some();
                if !is_applied && stays && !self.workspace.holds_copies {
                    // It has left the repository but not the cluster, where it goes on applying its folder.
                    self.pending.push_back(before.clone());
                    self.follow_pending()?;
                }
                rendering.pruning = pruning::of_flux(&before.kustomization, now(self).as_ref(), stays);
            }
            if matches!(rendering.pruning, Pruning::Never(_)) {
                unpruned_sources.extend(rendering.origins.values().cloned());
            }
        }
        Ok(())
    }

    /// Someone who edits a manifest expects it to be judged.
    fn note_unapplied(&mut self, written: &WrittenFiles, loose: &BTreeSet<PathBuf>, old: &SideFiles) {
        let before: HashSet<_> = old.written().map(|file| (file.relative_path(), &file.text)).collect();
        let is_new = |file: &SourceFile| !before.contains(&(file.relative_path(), &file.text));
        for (path, file) in &written.manifests {
            if !loose.contains(path)
                && !self.built_files.contains(path)
                && is_new(file)
                && file.text.contains("apiVersion")
            {
                self.side.opaque.push(OpaqueKind::Unapplied.of(self.workspace.file(path, file.text.clone())));
            }
        }
    }
}

/// Stands for the output of a Flux Kustomization, in the folder of the cluster that it is for.
fn path_of(FluxBuild { kustomization, entry, .. }: &FluxBuild) -> PathBuf {
    entry.join(format!("<{}>", kustomization.identity).replace('/', ":"))
}
