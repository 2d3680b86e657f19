//! The rules: a folder per pack, a file per kind.

mod arm;
mod capa;
pub mod catalog;
mod giantswarm;
mod guard;
mod irsa;
pub mod kinds;
mod policy;
mod terraform;
#[cfg(test)]
pub mod testing;

use crate::engine::Pack;

/// In the order that they run, so that `policy` sees the other packs' defaults.
pub static PACKS: &[Pack] =
    &[capa::PACK, giantswarm::PACK, terraform::PACK, arm::PACK, irsa::PACK, guard::PACK, policy::PACK];

/// The label by which Cluster API ties an object to its Cluster.
const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";

/// `"true"`, as a label or an annotation, protects an object from deletion.
const PROTECT: &str = "infragate.io/protect";
/// The annotation that acknowledges one destructive change.
const ALLOW_DESTROY: &str = "infragate.io/allow-destroy";
