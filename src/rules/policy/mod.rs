//! An organisation's own limits on tags, regions and instance types.

mod instance_types;
mod limit;
mod origin;
mod regions;
mod tags;

use super::kinds::{capa, giantswarm};
use crate::config::{Config, PackName};
use crate::engine::{Binding, Kind, Pack, Table};

pub const PACK: Pack =
    Pack { lenient: true, configured_tables: Some(unless_empty), ..Pack::new(PackName::Policy, TABLES) };

const TABLES: &[Table] = &[
    table(capa::AWS_CLUSTER, &[tags::REQUIRED, regions::OF_CAPA, instance_types::OF_BASTION]),
    template(capa::AWS_CLUSTER_TEMPLATE, &[regions::OF_CAPA, instance_types::OF_BASTION]),
    table(capa::AWS_MANAGED_CONTROL_PLANE, &[tags::REQUIRED, regions::OF_CAPA, instance_types::OF_BASTION]),
    template(capa::AWS_MANAGED_CONTROL_PLANE_TEMPLATE, &[regions::OF_CAPA, instance_types::OF_BASTION]),
    table(capa::AWS_MACHINE, &[instance_types::OF_MACHINE]),
    template(capa::AWS_MACHINE_TEMPLATE, &[instance_types::OF_MACHINE_TEMPLATE]),
    table(capa::AWS_MACHINE_POOL, &[instance_types::OF_POOL]),
    table(capa::AWS_MANAGED_MACHINE_POOL, &[instance_types::OF_MANAGED_POOL]),
    table(giantswarm::AWS_CLUSTER, &[regions::OF_GIANTSWARM, instance_types::OF_GIANTSWARM_MASTER]),
    table(giantswarm::AWS_CONTROL_PLANE, &[instance_types::OF_GIANTSWARM_CONTROL_PLANE]),
    table(giantswarm::AWS_MACHINE_DEPLOYMENT, &[instance_types::OF_GIANTSWARM_WORKER]),
];

/// Every version keeps these fields in the same place.
const fn table(kind: Kind, validate: &'static [Binding]) -> Table {
    Table { kind: kind.in_any_version(), root: "spec", mutate: &[], validate }
}

const fn template(kind: Kind, validate: &'static [Binding]) -> Table {
    Table { root: "spec.template.spec", ..table(kind, validate) }
}

fn unless_empty(config: &Config) -> Vec<Table> {
    if config.policy.is_empty() { Vec::new() } else { TABLES.to_vec() }
}
