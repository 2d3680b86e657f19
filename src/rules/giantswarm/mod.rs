//! The verdicts of giantswarm/aws-admission-controller v4.14.0.

use crate::config::PackName;
use crate::engine::{Kind, Pack, Phase, Table};

const TABLES: &[Table] = &[];

pub const PACK: Pack =
    Pack { lenient: true, upstream_path: Some(upstream_path), ..Pack::new(PackName::Giantswarm, TABLES) };

fn upstream_path(phase: Phase, kind: &Kind) -> String {
    format!("/{}/{}/{}", phase.name(), kind.version.unwrap_or_default(), kind.name.to_lowercase())
}
