//! An organisation's own limits on tags, regions and instance types.

mod classes;
mod instance_types;
mod limit;
mod origin;
mod regions;
mod tags;

use super::kinds::{capa, giantswarm};
use crate::config::{Config, PackName};
use crate::engine::{Binding, CREATE_UPDATE, Kind, Pack, Table};
use classes::CLUSTER_CLASSES;

pub const PACK: Pack =
    Pack { lenient: true, configured_tables: Some(unless_empty), ..Pack::new(PackName::Policy, TABLES) };

const TABLES: &[Table] = &[
    table(capa::AWS_CLUSTER, &[tags::REQUIRED, regions::OF_CAPA, instance_types::OF_BASTION]),
    template(capa::AWS_CLUSTER_TEMPLATE, OF_CLUSTER_TEMPLATE),
    table(capa::AWS_MANAGED_CONTROL_PLANE, &[tags::REQUIRED, regions::OF_CAPA, instance_types::OF_BASTION]),
    template(capa::AWS_MANAGED_CONTROL_PLANE_TEMPLATE, OF_CLUSTER_TEMPLATE),
    table(capa::AWS_MACHINE, &[instance_types::OF_MACHINE]),
    template(capa::AWS_MACHINE_TEMPLATE, &[in_template(instance_types::OF_MACHINE)]),
    table(capa::AWS_MACHINE_POOL, &[instance_types::OF_POOL]),
    table(capa::AWS_MANAGED_MACHINE_POOL, &[instance_types::OF_MANAGED_POOL]),
    table(giantswarm::AWS_CLUSTER, &[regions::OF_GIANTSWARM, instance_types::OF_GIANTSWARM_MASTER]),
    table(giantswarm::AWS_CONTROL_PLANE, &[instance_types::OF_GIANTSWARM_CONTROL_PLANE]),
    table(giantswarm::AWS_MACHINE_DEPLOYMENT, &[instance_types::OF_GIANTSWARM_WORKER]),
];

const OF_CLUSTER_TEMPLATE: &[Binding] = &[in_template(regions::OF_CAPA), in_template(instance_types::OF_BASTION)];

/// A violation in a template has the rule look for a class that patches it.
const fn in_template(binding: Binding) -> Binding {
    binding.rule.looks_up(const { &[&CLUSTER_CLASSES] }).on(CREATE_UPDATE)
}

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
