//! Both sides of a change, and which of their problems are the change's own.

use std::collections::{HashMap, HashSet};
use std::ptr;

use super::concealed::ConcealedValues;
use super::departures;
use super::fault::FaultKind;
use super::gaps;
use super::opaque::{self, OpaqueKind, Remark};
use super::pruning;
use super::side::SideFiles;
use crate::engine::Operation;
use crate::manifests::{InputError, Manifest, SourceFile, Unreadable};
use crate::simulate::{ChangeSet, Forecast, JudgedObject};

/// Where the old side comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldSide {
    None,
    Copy,
    Git,
}

pub struct ChangeFiles {
    pub(super) old: SideFiles,
    pub(super) new: SideFiles,
    pub(super) old_side: OldSide,
    /// The settings and policies that the change edits.
    pub(super) edited_settings: Vec<(SourceFile, Operation)>,
    pub(super) concealed: ConcealedValues,
}

/// What a review reports in place of input errors.
#[derive(Default)]
pub struct SetAside<'a> {
    /// The problems that were there before the change.
    pub preexisting: Vec<InputError<'a>>,
    /// The objects of a refused build are missing from the new side, though they are not deleted.
    pub lacks_objects: bool,
    remarks: Vec<Remark<'a>>,
}

impl ChangeFiles {
    pub fn has_old_side(&self) -> bool {
        self.old_side != OldSide::None
    }

    /// The new manifests and the old ones.
    pub fn read<'a>(&'a self, errors: &mut Vec<InputError<'a>>) -> [Vec<Manifest<'a>>; 2] {
        let [mut new, mut old] = [&self.new, &self.old].map(|side| side.read(errors));
        if !self.old.renderings.is_empty() {
            departures::drop_archived([&self.old, &self.new], &old, &mut new);
        }
        if self.old_side == OldSide::Git {
            pruning::mark_for_argo_cd(&mut old, &new);
        }
        [new, old]
    }

    /// Leaves in `errors`, and in those about CRDs, only what keeps the review from a verdict.
    pub fn set_aside<'a>(
        &'a self,
        errors: &mut Vec<InputError<'a>>,
        of_crds: &mut Vec<InputError<'a>>,
    ) -> SetAside<'a> {
        let old_files: HashSet<_> =
            self.old.written().chain(self.old.renderings.iter().map(|it| &it.file)).map(ptr::from_ref).collect();
        let is_old = |error: &InputError| file_of(error).is_some_and(|file| old_files.contains(&ptr::from_ref(file)));
        let [mut old, mut new] =
            [&self.old, &self.new].map(|side| Vec::from_iter(side.opaque.iter().map(|it| (it.kind, &it.file))));
        errors.retain(|error| {
            let Some((kind, file)) = self.opaque_kind(error).zip(file_of(error)) else { return true };
            let side = if is_old(error) { &mut old } else { &mut new };
            if !side.iter().any(|(_, listed)| ptr::eq(*listed, file)) {
                side.push((kind, file));
            }
            false
        });
        let mut aside = SetAside { remarks: opaque::changed_files(&old, &new), ..SetAside::default() };
        let edits = self.edited_settings.iter();
        aside.remarks.extend(edits.map(|(file, operation)| Remark::on_file(file, OpaqueKind::Settings, *operation)));
        if self.old_side == OldSide::Git {
            let before = errors.extract_if(.., |error| is_old(error)).collect();
            self.take_preexisting(errors, before, &mut aside);
            let texts: HashSet<_> = self.old.written().map(|file| (&file.name, &file.text)).collect();
            let is_untouched = |file: &SourceFile| texts.contains(&(&file.name, &file.text));
            aside.preexisting.extend(of_crds.extract_if(.., |error| file_of(error).is_some_and(is_untouched)));
        }
        errors
            .iter_mut()
            .chain(of_crds)
            .chain(&mut aside.preexisting)
            .for_each(|it| self.concealed.hide(&mut it.message));
        self.take_verdicts(errors, &mut aside);
        aside
    }

    /// A build that fails anywhere is no gap in the review, but its answer.
    fn take_verdicts<'a>(&'a self, errors: &mut Vec<InputError<'a>>, aside: &mut SetAside<'a>) {
        errors.retain(|error| {
            let Some((kind, file)) = self.fault_kind(error).zip(file_of(error)) else { return true };
            let is_new = || self.new.faults.iter().any(|fault| ptr::eq(&fault.file, file));
            let Some(finding) = kind.finding(&error.message).filter(|_| is_new()) else { return true };
            aside.lacks_objects |= kind == FaultKind::RefusedBuild;
            let existed = self.old.written().any(|old| old.relative_path() == file.relative_path());
            let operation = if existed { Operation::Update } else { Operation::Create };
            aside.remarks.push(Remark { manifest: Manifest::stand_in(file, "file", &file.name), operation, finding });
            false
        });
    }

    fn fault_kind(&self, error: &InputError) -> Option<FaultKind> {
        let file = file_of(error)?;
        self.new.faults.iter().chain(&self.old.faults).find(|fault| ptr::eq(&fault.file, file)).map(|fault| fault.kind)
    }

    /// Whoever names a template's file has forgotten to render it. In a repository, templates are ordinary.
    fn opaque_kind(&self, error: &InputError) -> Option<OpaqueKind> {
        match Unreadable::of(error)? {
            Unreadable::Template => (self.old_side == OldSide::Git).then_some(OpaqueKind::Template),
            Unreadable::Encrypted => Some(OpaqueKind::Encrypted),
            Unreadable::VariableKind => Some(OpaqueKind::VariableKind),
        }
    }

    fn take_preexisting<'a>(
        &'a self,
        errors: &mut Vec<InputError<'a>>,
        before: Vec<InputError<'a>>,
        aside: &mut SetAside<'a>,
    ) {
        let key = |error: &InputError<'a>| Some((&file_of(error)?.name, self.fault_kind(error), error.message.clone()));
        let old: HashMap<_, _> = before.iter().filter_map(|error| Some((key(error)?, file_of(error)?))).collect();
        let still_faulty: HashSet<_> = errors.iter().filter_map(file_of).map(|file| &file.name).collect();
        let mut remarked = HashSet::new();
        aside.preexisting.extend(errors.extract_if(.., |error| {
            let Some((old, new)) = key(error).and_then(|key| old.get(&key)).zip(file_of(error)) else { return false };
            // The text of a failed build stands for all of its input, of which the file at fault is only a part.
            let is_build = self.fault_kind(error).is_some_and(FaultKind::is_of_a_build);
            if is_build && old.text != new.text && remarked.insert(&new.name) {
                aside.remarks.push(Remark::on_file(new, OpaqueKind::Unbuildable, Operation::Update));
            }
            is_build || old.text == new.text
        }));
        let mended = before
            .iter()
            .filter_map(file_of)
            .filter(|it| !still_faulty.contains(&it.name) && remarked.insert(&it.name));
        aside.remarks.extend(mended.map(|file| Remark::on_file(file, OpaqueKind::UnreadableBefore, Operation::Update)));
    }

    /// Adds what could not be looked into to the results of a simulation, and hides the values of variables in them.
    pub fn complete<'a>(
        &'a self,
        input: &'a ChangeSet<'a>,
        aside: &'a SetAside<'a>,
        results: &mut Vec<JudgedObject<'a>>,
        forecast: &mut Forecast,
    ) {
        if self.old_side != OldSide::None && input.is_whole {
            let builds = [&self.old, &self.new].into_iter().flat_map(|side| &side.renderings);
            let followed = builds.filter_map(|it| Some(&it.flux.as_ref()?.kustomization.identity)).collect();
            opaque::mark_generators([&input.old, &input.new], &followed, results);
            results.extend(pruning::handovers(&self.old.renderings, [&input.old, &input.new]));
        }
        if self.old_side == OldSide::Git {
            results.extend(departures::out_of_applications([&input.old, &input.new]));
        }
        gaps::allow_for(&self.new, results);
        results.iter_mut().for_each(|judged| self.concealed.hide_in_result(judged));
        self.concealed.hide_in_forecast(forecast);
        results.extend(aside.remarks.iter().map(Remark::result));
    }
}

fn file_of<'a>(error: &InputError<'a>) -> Option<&'a SourceFile> {
    error.place.as_ref().map(|place| place.file)
}
