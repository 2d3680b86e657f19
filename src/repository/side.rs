//! The files of one side of a change, once they are rendered, and the objects in them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use super::concealed::ConcealedValues;
use super::fault::SideFault;
use super::flux::FluxObject;
use super::opaque::OpaqueFile;
use super::variables::Variables;
use crate::manifests::{self, InputError, Manifest, Provenance, SourceFile, SourcePlace};

#[derive(Default)]
pub(super) struct SideFiles {
    /// The files that are applied as they are written.
    pub plain: Vec<SourceFile>,
    pub renderings: Vec<Rendering>,
    /// The other files as they are written, by their names.
    pub sources: BTreeMap<String, SourceFile>,
    pub opaque: Vec<OpaqueFile>,
    pub faults: Vec<SideFault>,
    /// The files and folders that are applied only if something includes them.
    pub claimed: BTreeSet<PathBuf>,
    pub unbuilt_patches: Vec<UnbuiltPatches>,
}

/// What a kustomization that is not built would do to its resources.
pub(super) struct UnbuiltPatches {
    /// The names of the files that it includes.
    pub files: BTreeSet<String>,
    /// The text of its patches, and of the kustomizations that may hold more.
    pub text: String,
}

/// What a build or a substitution has made. Its file is named for where it is applied from, which tells twins apart.
pub(super) struct Rendering {
    pub file: SourceFile,
    /// The source of the objects from each line on.
    pub origins: BTreeMap<usize, String>,
    pub patches: Vec<String>,
    pub kustomizations: Vec<String>,
    pub flux: Option<FluxBuild>,
    pub pruning: Pruning,
}

/// How the objects of a rendering on the old side are deleted.
#[derive(Default, PartialEq)]
pub(super) enum Pruning {
    /// Each is deleted when it leaves the manifests.
    #[default]
    OneByOne,
    /// They go with their Flux Kustomization, which is deleted.
    AllAtOnce,
    /// They stay, for this reason.
    Never(String),
}

/// A Flux Kustomization that is followed.
#[derive(Clone)]
pub(super) struct FluxBuild {
    pub kustomization: FluxObject,
    /// The file that it is written in.
    pub source: String,
    /// The folder from which the chain of Kustomizations that leads to it starts.
    pub entry: PathBuf,
    /// Whether that folder applies itself, as after `flux bootstrap`, and so stands for one cluster.
    pub is_bootstrapped: bool,
    /// The paths of the Kustomizations in that chain.
    pub reached_through: Vec<PathBuf>,
}

impl SideFiles {
    /// Fills in the variables of the files that nothing else renders.
    pub fn substitute(&mut self, variables: &Variables, concealed: &mut ConcealedValues) {
        for source in std::mem::take(&mut self.plain) {
            let text = (!variables.values.is_empty()).then(|| variables.substitute(&source.text, concealed));
            let Some(text) = text.filter(|text| *text != source.text) else {
                self.plain.push(source);
                continue;
            };
            let file = SourceFile { name: source.name.clone(), within_folder: source.within_folder.clone(), text };
            let origins = [(0, source.name.clone())].into();
            let (patches, kustomizations, flux, pruning) = Default::default();
            self.renderings.push(Rendering { file, origins, patches, kustomizations, flux, pruning });
            self.sources.insert(source.name.clone(), source);
        }
    }

    /// Every file that an error can point at.
    pub fn written(&self) -> impl Iterator<Item = &SourceFile> {
        self.plain.iter().chain(self.sources.values()).chain(self.faults.iter().map(|fault| &fault.file))
    }

    pub fn read<'a>(&'a self, errors: &mut Vec<InputError<'a>>) -> Vec<Manifest<'a>> {
        let at_start = |file, message| InputError { message, place: Some(SourcePlace::start_of(file)) };
        errors.extend(self.faults.iter().map(|fault| at_start(&fault.file, fault.message.clone())));
        let mut all = manifests::read(&self.plain, errors);
        let mut sources = ParsedSources { files: &self.sources, parsed: HashMap::new() };
        for rendering in &self.renderings {
            let origin = |line| self.sources.get(rendering.origins.range(..=line).next_back()?.1);
            let mut faults = Vec::new();
            for mut manifest in manifests::read(std::slice::from_ref(&rendering.file), &mut faults) {
                let origin = origin(manifest.place(&Default::default()).line()).unwrap_or(&rendering.file);
                manifest.provenance = Some(Rc::new(sources.provenance(&manifest, origin, rendering)));
                manifest.is_applied_by_flux = rendering.flux.is_some();
                if let Pruning::Never(reason) = &rendering.pruning {
                    manifest.unpruned_because = Some(reason);
                }
                all.push(manifest);
            }
            errors.extend(faults.into_iter().map(|InputError { message, place }| {
                at_start(place.and_then(|place| origin(place.line())).unwrap_or(&rendering.file), message)
            }));
        }
        all
    }
}

struct ParsedSources<'a> {
    files: &'a BTreeMap<String, SourceFile>,
    /// The objects of each file, by their kind and their name.
    parsed: HashMap<&'a str, BTreeMap<String, BTreeMap<String, Vec<Manifest<'a>>>>>,
}

impl<'a> ParsedSources<'a> {
    fn provenance(&mut self, rendered: &Manifest, origin: &'a SourceFile, rendering: &'a Rendering) -> Provenance<'a> {
        let files = self.files;
        let resource = self.closest(rendered, origin, true).unwrap_or_else(|| Manifest::stand_in(origin, "", ""));
        let patch_files = || rendering.patches.iter().filter_map(|name| files.get(name));
        let patches =
            patch_files().filter_map(|file| self.closest(rendered, file, false)).map(|it| it.as_written()).collect();
        let patching_files = rendering.kustomizations.iter().filter_map(|name| files.get(name)).chain(patch_files());
        Provenance { resource: resource.as_written(), patches, patching_files: patching_files.collect() }
    }

    /// The object in `file` that is most likely to have become `rendered`, whose name may have gained a prefix, a suffix
    /// or a variable's value. With `any_name`, one of the same kind will do.
    fn closest(&mut self, rendered: &Manifest, file: &'a SourceFile, any_name: bool) -> Option<Manifest<'a>> {
        self.files.get(&file.name).filter(|source| std::ptr::eq(*source, file))?;
        let by_kind = self.parsed.entry(&file.name).or_insert_with(|| {
            let mut by_kind: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
            for it in manifests::read(std::slice::from_ref(file), &mut Vec::new()) {
                by_kind
                    .entry(it.identity.kind.clone())
                    .or_default()
                    .entry(it.identity.name.clone())
                    .or_default()
                    .push(it);
            }
            by_kind
        });
        let (by_name, wanted) = (by_kind.get(&rendered.identity.kind)?, &rendered.identity);
        let named = by_name.get(&wanted.name).or_else(|| {
            let known_parts = |name: &'_ str| {
                name.split("${").map(|it| it.rsplit('}').next().unwrap_or(it).to_owned()).collect::<Vec<_>>()
            };
            let fit = |name: &str| {
                Some(known_parts(name))
                    .filter(|parts| parts.iter().all(|it| wanted.name.contains(it)))
                    .map(|it| it.concat().len())
            };
            by_name
                .iter()
                .filter(|(name, _)| any_name || fit(name).is_some())
                .max_by_key(|(name, _)| fit(name))
                .map(|(_, it)| it)
        })?;
        named.iter().find(|it| it.identity.namespace == wanted.namespace).or(named.first()).cloned()
    }
}
