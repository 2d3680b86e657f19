//! Finds the CRDs in files, and reads those that are needed.

use std::collections::BTreeSet;

use super::definition::{Crd, CrdFault};
use crate::input::MIB;
use crate::json::Json;
use crate::manifests::{InputError, Manifest, SkimmedDocument, SourceFile, field, skim};
use crate::text;

const KIND: &str = "CustomResourceDefinition";
/// Several times the 3 MiB that the API server takes, since indentation makes YAML larger.
const MAX_BYTES: usize = 16 * MIB as usize;
/// How much of the CRDs that no object needs is checked. A cluster can have a thousand times this.
const CHECKED_UNUSED_BYTES: usize = 256 << 10;

/// A CRD of which only the names are known to be sound.
pub(super) struct Candidate<'a> {
    group: String,
    kind: String,
    source: CrdSource<'a>,
}

enum CrdSource<'a> {
    Skimmed(SkimmedDocument<'a>),
    Parsed(Manifest<'a>),
}

impl<'a> Candidate<'a> {
    /// Manifests also hold patches of CRDs, and CRDs for old clusters. Neither is an error there.
    pub fn in_input(manifest: &Manifest<'a>) -> Option<Self> {
        let is_whole = manifest.identity.kind == KIND
            && manifest.api_version == "apiextensions.k8s.io/v1"
            && manifest.has(&field("spec.versions"));
        Self::parsed(is_whole.then_some(manifest)?)
    }

    fn parsed(manifest: &Manifest<'a>) -> Option<Self> {
        let (group, kind) = (manifest.text_at("spec.group")?.into(), manifest.text_at("spec.names.kind")?.into());
        Some(Self { group, kind, source: CrdSource::Parsed(manifest.clone()) })
    }

    fn unparsed_bytes(&self) -> usize {
        match &self.source {
            CrdSource::Skimmed(document) => document.bytes(),
            CrdSource::Parsed(_) => 0,
        }
    }

    fn into_manifest(self, errors: &mut Vec<InputError<'a>>) -> Option<Manifest<'a>> {
        match self.source {
            CrdSource::Skimmed(document) => parse(&document, errors).pop(),
            CrdSource::Parsed(manifest) => Some(manifest),
        }
    }
}

fn read<'a>(manifest: &Manifest<'a>, json: &Json) -> Result<Crd, InputError<'a>> {
    let crd = if json.memory() > MAX_BYTES { Err(CrdFault::new("", &too_large())) } else { Crd::read(json) };
    crd.map_err(|fault| unusable(manifest, &fault))
}

/// Tells the user of a broken CRD before the day on which an object needs it. The smallest come first, since those
/// are the ones that people write by hand.
pub(super) fn check_unused<'a>(mut candidates: Vec<Candidate<'a>>, errors: &mut Vec<InputError<'a>>) {
    candidates.sort_by_key(Candidate::unparsed_bytes);
    let mut checked_bytes = 0;
    for candidate in candidates {
        // One that is too large is refused unread.
        if candidate.unparsed_bytes() <= MAX_BYTES && checked_bytes >= CHECKED_UNUSED_BYTES {
            continue;
        }
        let Some(manifest) = candidate.into_manifest(errors) else { continue };
        let json = manifest.to_json();
        checked_bytes += manifest.bytes();
        // A cluster keeps CRDs from before schemas had to be structural, and they have this field.
        if json.at("spec.preserveUnknownFields") != Some(&Json::Bool(true)) {
            errors.extend(read(&manifest, &json).err());
        }
    }
}

/// The CRDs in the files that one path names. Other objects are passed over, as in a provider's release manifest.
pub(super) fn candidates<'a>(files: &'a [SourceFile], errors: &mut Vec<InputError<'a>>) -> Vec<Candidate<'a>> {
    let (mut candidates, earlier_errors) = (Vec::new(), errors.len());
    for document in files.iter().flat_map(skim) {
        match (document.kind, document.defined_group, document.defined_kind) {
            (Some(KIND), Some(group), Some(kind)) => {
                candidates.push(Candidate {
                    group: group.into(),
                    kind: kind.into(),
                    source: CrdSource::Skimmed(document),
                });
            }
            (Some(kind), ..) if kind != KIND && !kind.ends_with("List") => {}
            _ => {
                for manifest in parse(&document, errors) {
                    let nameless = || unusable(&manifest, &CrdFault::new("spec", "must have a group and names.kind"));
                    candidates.extend(Candidate::parsed(&manifest).ok_or_else(|| errors.push(nameless())).ok());
                }
            }
        }
    }
    if let (Some(file), [], true) = (files.first(), &candidates[..], errors.len() == earlier_errors) {
        let others = if files.len() > 1 { " or the files beside it" } else { "" };
        errors.push(InputError { message: format!("there is no CRD in {}{others}", file.name), place: None });
    }
    candidates
}

/// The groups and kinds that have no CRD yet.
pub(super) struct MissingKinds<'k>(pub BTreeSet<(&'k str, &'k str)>);

impl MissingKinds<'_> {
    /// Leaves in `candidates` those that are not needed.
    pub fn take_from<'a>(&mut self, candidates: &mut Vec<Candidate<'a>>, errors: &mut Vec<InputError<'a>>) -> Vec<Crd> {
        let is_needed = |candidate: &mut Candidate| {
            let before = self.0.len();
            // The CRD also shows that a kind is written in the wrong case.
            self.0.retain(|(group, kind)| *group != candidate.group || !kind.eq_ignore_ascii_case(&candidate.kind));
            self.0.len() < before
        };
        let read_needed = |candidate: Candidate<'a>| {
            let manifest = candidate.into_manifest(errors)?;
            read(&manifest, &manifest.to_json()).map_err(|error| errors.push(error)).ok()
        };
        candidates.reverse();
        let crds = candidates.extract_if(.., is_needed).filter_map(read_needed).collect();
        candidates.reverse();
        crds
    }
}

/// The CRDs of one document.
fn parse<'a>(document: &SkimmedDocument<'a>, errors: &mut Vec<InputError<'a>>) -> Vec<Manifest<'a>> {
    let (mut faults, mut manifests) = (Vec::new(), Vec::new());
    if document.kind == Some(KIND) && document.bytes() > MAX_BYTES {
        faults.push(InputError { message: too_large(), place: None });
    } else {
        manifests = document.read(&mut faults);
    }
    if let Some(name) = document.name {
        faults.iter_mut().for_each(|fault| fault.message = naming(name, &fault.message));
    }
    errors.extend(faults);
    manifests.retain(|manifest| manifest.identity.kind == KIND);
    manifests
}

fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", MAX_BYTES as u64 / MIB)
}

fn unusable<'a>(manifest: &Manifest<'a>, CrdFault { path, problem }: &CrdFault) -> InputError<'a> {
    let message = naming(&manifest.identity.name, format!("{path} {problem}").trim_start());
    InputError { message, place: Some(manifest.place(path)) }
}

fn naming(name: &str, problem: &str) -> String {
    format!("the CRD {} cannot be used: {problem}", text::quoted(name))
}
