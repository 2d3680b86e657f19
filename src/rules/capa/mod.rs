//! The verdicts of the webhooks of Cluster API Provider AWS v2.11.1.

mod awsfargateprofile;
mod eks_name;
mod tags;

use crate::config::PackName;
use crate::engine::{Kind, Pack, Phase, Table};

const TABLES: &[Table] = &[awsfargateprofile::TABLE];

pub const PACK: Pack = Pack { lenient: true, upstream_path: Some(upstream_path), ..Pack::new(PackName::Capa, TABLES) };

fn upstream_path(phase: Phase, kind: &Kind) -> String {
    let (group, version) = (kind.group.replace('.', "-"), kind.version.unwrap_or_default());
    format!("/{}-{group}-{version}-{}", phase.name(), kind.name.to_lowercase())
}
