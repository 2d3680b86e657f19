//! Stands in for `crds` in a build without the feature `schemas`, where no object has a schema.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::change_set::ChangeSet;
use super::verdict::Verdict;
use crate::engine::{Finding, GroupVersionKind, Kind};
use crate::json::Json;
use crate::lookup::cluster::Cluster;
use crate::manifests::{InputError, SourceFile};

#[derive(Default)]
pub struct Crds {}

impl Crds {
    pub async fn load<'a>(
        _: &ChangeSet<'a>,
        supplied: &'a [Vec<SourceFile>],
        _: Option<&Cluster>,
        _: &mut Vec<InputError<'a>>,
    ) -> Result<Self> {
        ensure!(
            supplied.is_empty(),
            "--crds is not part of this build of infragate, which lacks the feature `schemas`"
        );
        Ok(Self {})
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &Kind> {
        std::iter::empty()
    }

    pub(super) fn check_version(&self, _: &GroupVersionKind) -> Option<Finding> {
        None
    }

    pub(super) fn refuses_version(&self, _: &GroupVersionKind) -> bool {
        false
    }

    pub(super) fn stores_status(&self, _: &Json) -> bool {
        false
    }

    pub(super) fn decode(&self, _: &mut Json) -> Option<Verdict> {
        None
    }

    pub(super) fn validate(&self, _: &mut Arc<Json>, _: Option<&Json>) -> Vec<Finding> {
        Vec::new()
    }
}
