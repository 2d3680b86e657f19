//! The CRDs of the kinds in a change, and what the API server does with them.

mod cluster;
mod definition;
mod files;
mod version;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use self::definition::Crd;
use self::files::{Candidate, MissingKinds};
use self::version::CrdVersion;
use super::change_set::ChangeSet;
use super::verdict::Verdict;
use crate::engine::{Finding, GroupVersionKind, Kind};
use crate::json::Json;
use crate::lookup::cluster::Cluster;
use crate::manifests::{InputError, SourceFile, kind_of};

#[derive(Default)]
pub struct Crds(Vec<Crd>);

impl Crds {
    /// Keeps only the CRDs that `input` needs. One in the new manifests wins, then one in the other manifests, in
    /// `supplied` and in the cluster. Among files, the last wins.
    pub async fn load<'a>(
        input: &ChangeSet<'a>,
        supplied: &'a [Vec<SourceFile>],
        cluster: Option<&Cluster>,
        errors: &mut Vec<InputError<'a>>,
    ) -> Result<Self> {
        let manifests = [&input.new, &input.old, &input.others].into_iter().flatten();
        let identities = manifests.chain(input.recorded.iter().map(|it| &it.manifest)).map(|it| &it.identity);
        let kinds: BTreeSet<_> = identities.filter(|it| it.is_custom()).map(|it| (&*it.group, &*it.kind)).collect();
        let mut missing = MissingKinds(kinds);

        let mut candidates: Vec<_> = supplied.iter().flat_map(|files| files::candidates(files, errors)).collect();
        let mut in_input = input.others.iter().chain(&input.new).filter_map(Candidate::in_input).collect();
        let mut crds = missing.take_from(&mut in_input, errors);
        crds.extend(missing.take_from(&mut candidates, errors));
        files::check_unused(candidates, errors);
        if let Some(cluster) = cluster.filter(|_| !missing.0.is_empty()) {
            let stored = cluster::read(cluster, &missing.0).await?;
            let mut faults = Vec::new();
            let mut candidates = stored.chunks(1).flat_map(|file| files::candidates(file, &mut faults)).collect();
            crds.extend(missing.take_from(&mut candidates, &mut faults));
            errors.extend(faults.into_iter().map(|fault| InputError { message: fault.message, place: None }));
        }
        Ok(Self(crds))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.0.iter().map(|crd| &crd.kind)
    }

    /// Refuses a version that is not served, and warns of a deprecated one.
    pub(super) fn check_version(&self, kind: &GroupVersionKind) -> Option<Finding> {
        self.of(kind)?.check_version(&kind.version)
    }

    pub(super) fn refuses_version(&self, kind: &GroupVersionKind) -> bool {
        self.of(kind).is_some_and(|crd| crd.served(&kind.version).is_none())
    }

    /// Whether the object is known to have no status subresource, so that a manifest can set its status.
    pub(super) fn stores_status(&self, object: &Json) -> bool {
        self.version_of(object).is_some_and(|version| !version.has_status_subresource)
    }

    /// Prunes and defaults an object, if it has a schema.
    pub(super) fn decode(&self, object: &mut Json) -> Option<Verdict> {
        Some(self.version_of(object)?.decode(object))
    }

    /// Checks an object that is decoded and mutated. This removes a status that the API server would not take.
    pub(super) fn validate(&self, object: &mut Arc<Json>, old: Option<&Json>) -> Vec<Finding> {
        self.version_of(object).map(|version| version.validate(object, old)).unwrap_or_default()
    }

    fn of(&self, kind: &GroupVersionKind) -> Option<&Crd> {
        self.0.iter().find(|crd| crd.kind.matches(kind))
    }

    fn version_of(&self, object: &Json) -> Option<&CrdVersion> {
        let kind = (!self.0.is_empty()).then(|| kind_of(object))?;
        self.of(&kind)?.served(&kind.version)
    }
}
