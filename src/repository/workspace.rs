//! The part of a tree that is under review, and its files as they are written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobSet;

use super::charts;
use super::fault::{FaultKind, SideFault};
use super::kustomization::{BuildInput, is_named_like_one, kustomization_in};
use super::opaque::OpaqueKind;
use super::side::{SideFiles, UnbuiltPatches};
use super::tree::{Found, Tree, folder_of, is_sourceignore};
use crate::manifests::{SourceFile, has_manifest_extension};

pub(super) struct Workspace<'t> {
    pub tree: &'t Tree,
    pub paths: Vec<PathBuf>,
    pub excluded: &'t GlobSet,
    /// Each of `paths` is a copy of something that has another name on the other side, as with `--old`.
    pub holds_copies: bool,
    pub allows_remote: bool,
}

/// What lies below the paths of a workspace.
pub(super) struct WrittenFiles {
    pub manifests: BTreeMap<PathBuf, SourceFile>,
    pub kustomizations: Vec<BuildInput>,
}

/// A pattern that matches a folder covers all that is below it.
pub(super) fn is_excluded_by(patterns: &GlobSet, path: &Path) -> bool {
    path.ancestors().any(|it| patterns.is_match(it))
}

impl Workspace<'_> {
    /// The path by which a file is known on both sides.
    pub fn key(&self, path: &Path) -> PathBuf {
        let mut copies = self.paths.iter().filter(|_| self.holds_copies);
        copies.find_map(|copy| path.strip_prefix(copy).ok()).unwrap_or(path).into()
    }

    pub fn file(&self, path: &Path, text: String) -> SourceFile {
        SourceFile { name: self.tree.name(path), within_folder: Some(self.key(path)), text }
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        is_excluded_by(self.excluded, path)
    }

    /// The folder that a path from the root of Flux's source names.
    pub fn flux_folder(&self, path: &Path) -> Option<PathBuf> {
        let copies = self.paths.iter().filter(|_| self.holds_copies).flat_map(|copy| copy.ancestors());
        copies.chain([Path::new("")]).find_map(|root| match self.tree.find(&root.join(path)) {
            Ok(Found::Folder(folder)) => Some(folder),
            _ => None,
        })
    }

    /// What cannot be read or looked into goes to `side`.
    pub fn load(&self, side: &mut SideFiles) -> WrittenFiles {
        let mut paths: Vec<_> = self.paths.iter().flat_map(|path| self.tree.files(path)).collect();
        paths.retain(|path| !self.is_excluded(path));
        paths.sort();
        paths.dedup();
        let (mut files, mut kustomizations) = (Vec::new(), Vec::new());
        for path in &paths {
            let found = self.tree.find(path);
            if let Ok(Found::Submodule(commit)) = found {
                side.opaque.push(OpaqueKind::Submodule.of(self.file(path, commit)));
            } else if is_named_like_one(path) && kustomization_in(self.tree, folder_of(path)).as_ref() == Some(path) {
                kustomizations.push(BuildInput::gather(self.tree, folder_of(path), self.allows_remote, |_| {}));
            } else if self.is_read(path) || found.is_err() && path.extension().is_none() {
                match self.tree.text(path) {
                    Ok(text) if is_sourceignore(path) => {
                        side.opaque.push(OpaqueKind::SourceIgnore.of(self.file(path, text)))
                    }
                    Ok(text) => files.push(self.file(path, text)),
                    Err(error) => {
                        let bytes = self.tree.bytes(path).unwrap_or_default();
                        let file = self.file(path, bytes.escape_ascii().to_string());
                        side.faults.push(SideFault {
                            file,
                            kind: FaultKind::UnreadableFile,
                            message: format!("{error:#}"),
                        });
                    }
                }
            }
        }
        side.opaque.extend(charts::set_aside(&mut files));
        let mut by_name: BTreeMap<_, _> = files.into_iter().map(|file| (file.name.clone(), file)).collect();
        paths.retain(|path| has_manifest_extension(path) || self.paths.contains(path));
        let manifests = paths.into_iter().filter_map(|path| Some((by_name.remove(&self.tree.name(&path))?, path)));
        WrittenFiles { manifests: manifests.map(|(file, path)| (path, file)).collect(), kustomizations }
    }

    /// A chart changes with its `.tpl` files too.
    fn is_read(&self, path: &Path) -> bool {
        let is_named = self.paths.iter().any(|named| named == path);
        is_named
            || has_manifest_extension(path)
            || is_sourceignore(path)
            || path.extension().is_some_and(|it| it == "tpl")
    }

    /// The side without kustomize. A patch is only part of an object, so it is not judged as one.
    pub fn as_written(&self) -> SideFiles {
        let mut side = SideFiles::default();
        let WrittenFiles { mut manifests, kustomizations } = self.load(&mut side);
        for input in &kustomizations {
            let own = input
                .kustomizations
                .iter()
                .take(1)
                .filter_map(|path| Some(self.file(path, self.tree.text(path).ok()?)));
            side.unbuilt_patches.extend(input.sets_fields.then(|| {
                let texts =
                    input.kustomizations.iter().chain(&input.patches).filter_map(|path| self.tree.text(path).ok());
                UnbuiltPatches {
                    files: input.files.keys().map(|path| self.tree.name(path)).collect(),
                    text: texts.collect(),
                }
            }));
            let patches = input.patches.iter().filter_map(|path| manifests.remove(path));
            side.opaque.extend(own.chain(patches).map(|file| OpaqueKind::NotKustomized.of(file)));
        }
        side.plain = manifests.into_values().collect();
        side
    }
}
