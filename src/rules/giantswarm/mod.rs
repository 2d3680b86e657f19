//! The verdicts of giantswarm/aws-admission-controller v4.14.0.

mod awscluster;
mod labels;
mod numbers;
mod organization;
mod release;
mod rollout;
mod sources;
mod zones;

use crate::config::PackName;
use crate::engine::{Kind, Pack, Phase, Table};

const TABLES: &[Table] = &[awscluster::TABLE];

pub const PACK: Pack =
    Pack { lenient: true, upstream_path: Some(upstream_path), ..Pack::new(PackName::Giantswarm, TABLES) };

const DEFAULT_MASTER_INSTANCE_TYPE: &str = "m5.xlarge";

fn upstream_path(phase: Phase, kind: &Kind) -> String {
    format!("/{}/{}/{}", phase.name(), kind.version.unwrap_or_default(), kind.name.to_lowercase())
}
