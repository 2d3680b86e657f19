//! Keeps a prune or a slip of `kubectl` from taking a protected cluster away.

mod clusters;
mod delete;
mod hooks;
mod kubectl;
mod protection;
mod workers;

use super::kinds::{capa, capi, giantswarm};
use crate::config::guard::Part;
use crate::config::{Config, PackName};
use crate::engine::{Binding, DELETE, Kind, Pack, Table, UPDATE};

pub const PACK: Pack = Pack { configured_tables: Some(with_configured_parts), ..Pack::new(PackName::Guard, TABLES) };

const TABLES: &[Table] = &[
    table(capi::CLUSTER, &[delete::PROTECTED.on(DELETE), workers::WORKERS.on(UPDATE)]),
    table(NAMESPACE, &[delete::NAMESPACE.on(DELETE)]),
    table(capi::MACHINE_DEPLOYMENT, POOL),
    table(MACHINE_POOL, POOL),
    table(KUBEADM_CONTROL_PLANE, FOUNDATION),
    table(capa::AWS_CLUSTER, FOUNDATION),
    table(AWS_MANAGED_CLUSTER, FOUNDATION),
    table(capa::AWS_MANAGED_CONTROL_PLANE, FOUNDATION),
    table(capa::AWS_MANAGED_MACHINE_POOL, POOL),
    table(capa::AWS_MACHINE_POOL, POOL),
    table(capa::AWS_FARGATE_PROFILE, POOL),
    table(giantswarm::AWS_CLUSTER, FOUNDATION),
    table(giantswarm::G8S_CONTROL_PLANE, FOUNDATION),
    table(giantswarm::AWS_CONTROL_PLANE, FOUNDATION),
    table(giantswarm::AWS_MACHINE_DEPLOYMENT, POOL),
];

/// The rules of a part that a cluster can live without.
const POOL: &[Binding] = &[delete::PROTECTED.on(DELETE), delete::PART.on(DELETE)];
/// The rules of an infrastructure cluster or a control plane.
const FOUNDATION: &[Binding] = &[delete::PROTECTED.on(DELETE), delete::PART.on(DELETE), delete::ORDER.on(DELETE)];

const NAMESPACE: Kind = Kind::new("", "v1", "Namespace", "namespaces").cluster_scoped();
const MACHINE_POOL: Kind = Kind { name: "MachinePool", resource: "machinepools", ..capi::CLUSTER };
const AWS_MANAGED_CLUSTER: Kind =
    Kind { name: "AWSManagedCluster", resource: "awsmanagedclusters", ..capa::AWS_CLUSTER };
const KUBEADM_CONTROL_PLANE: Kind =
    Kind::new("controlplane.cluster.x-k8s.io", "v1beta1", "KubeadmControlPlane", "kubeadmcontrolplanes");

const fn table(kind: Kind, validate: &'static [Binding]) -> Table {
    Table { kind: kind.in_any_version(), root: "spec", mutate: &[], validate }
}

fn with_configured_parts(config: &Config) -> Vec<Table> {
    let mut tables = TABLES.to_vec();
    for part in &config.guard.parts {
        if !tables.iter().any(|table| table.kind.group == part.group && table.kind.name == part.kind) {
            tables.push(configured(part.clone()));
        }
    }
    tables
}

fn configured(Part { group, kind, resource }: Part) -> Table {
    // Cluster API's contract has providers name these kinds so.
    let rules = if kind.ends_with("Cluster") || kind.ends_with("ControlPlane") { FOUNDATION } else { POOL };
    // The settings are read once, and last as long as the process.
    table(Kind { group: group.leak(), name: kind.leak(), resource: resource.leak(), ..MACHINE_POOL }, rules)
}
