//! Where objects refer to one another.
//!
//! The lists of paths suit [`Source::references`](crate::engine::Source::references) and [`at`]. Where the versions
//! differ, v1beta1's path comes first. A function's `namespace` is that of the object.

use std::collections::BTreeSet;

use super::{CLUSTER, CLUSTER_CLASS, MACHINE_DEPLOYMENT, Reference};
use crate::engine::Field;
use crate::json::split_at_list;

pub const CLUSTER_NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";
pub const DEPLOYMENT_NAME_LABEL: &str = "cluster.x-k8s.io/deployment-name";

/// All that a Cluster names, the namespace of its class included. Read them with [`of_cluster`].
pub const OF_CLUSTER: &[&str] = &[INFRASTRUCTURE, CONTROL_PLANE, CLASS[0].0, CLASS[0].1, CLASS[1].0, CLASS[1].1];

const INFRASTRUCTURE: &str = "spec.infrastructureRef";
const CONTROL_PLANE: &str = "spec.controlPlaneRef";
/// The name and the namespace.
const CLASS: [(&str, &str); 2] = [
    ("spec.topology.class", "spec.topology.classNamespace"),
    ("spec.topology.classRef.name", "spec.topology.classRef.namespace"),
];

/// The templates of a MachineDeployment or MachineSet. A MachinePool has its infrastructure and bootstrap config there.
pub const OF_POOL: &[&str] = &["spec.template.spec.infrastructureRef", "spec.template.spec.bootstrap.configRef"];

pub const OF_MACHINE: &[&str] = &[INFRASTRUCTURE, "spec.bootstrap.configRef"];

pub const OF_CONTROL_PLANE: &[&str] =
    &["spec.machineTemplate.infrastructureRef", "spec.machineTemplate.spec.infrastructureRef"];

pub const OF_CLASS: &[&str] = &[
    "spec.infrastructure.ref",
    "spec.controlPlane.ref",
    "spec.controlPlane.machineInfrastructure.ref",
    "spec.workers.machineDeployments.*.template.infrastructure.ref",
    "spec.workers.machineDeployments.*.template.bootstrap.ref",
    "spec.workers.machinePools.*.template.infrastructure.ref",
    "spec.workers.machinePools.*.template.bootstrap.ref",
    "spec.infrastructure.templateRef",
    "spec.controlPlane.templateRef",
    "spec.controlPlane.machineInfrastructure.templateRef",
    "spec.workers.machineDeployments.*.infrastructure.templateRef",
    "spec.workers.machineDeployments.*.bootstrap.templateRef",
    "spec.workers.machinePools.*.infrastructure.templateRef",
    "spec.workers.machinePools.*.bootstrap.templateRef",
];

/// The references that an object holds at these paths.
pub fn at<'r>(paths: &[&'static str], object: Field<'r>, namespace: &'r str) -> Vec<Reference<'r>> {
    let fields = paths.iter().flat_map(|path| match split_at_list(path) {
        (Some(list), rest) => object.at(list).items().map(|item| item.at(rest)).collect(),
        (None, _) => vec![object.at(path)],
    });
    fields.filter_map(|field| Reference::read(field, namespace)).collect()
}

/// A Cluster's infrastructure cluster, control plane and class.
pub fn of_cluster<'r>(cluster: Field<'r>, namespace: &'r str) -> Vec<Reference<'r>> {
    let mut references = at(&[INFRASTRUCTURE, CONTROL_PLANE], cluster, namespace);
    references.extend(class(cluster, namespace));
    references
}

pub fn class<'r>(cluster: Field<'r>, namespace: &'r str) -> Option<Reference<'r>> {
    CLASS.into_iter().find_map(|(name, elsewhere)| {
        let namespace = cluster.at(elsewhere).non_empty().unwrap_or(namespace);
        Some(Reference::new(&CLUSTER_CLASS, namespace, cluster.at(name).non_empty()?))
    })
}

pub fn owners<'r>(object: Field<'r>, namespace: &'r str) -> impl Iterator<Item = Reference<'r>> {
    object.at("metadata.ownerReferences").items().filter_map(move |owner| Reference::read(owner, namespace))
}

/// The Clusters that an object names as its own: by label, by `spec.clusterName` or as an owner.
pub fn clusters<'r>(object: Field<'r>, namespace: &'r str) -> BTreeSet<Reference<'r>> {
    let names = [object.label(CLUSTER_NAME_LABEL), object.at("spec.clusterName")].map(Field::non_empty);
    let named = names.into_iter().flatten().map(|name| Reference::new(&CLUSTER, namespace, name));
    named.chain(owners(object, namespace).filter(|owner| owner.is_a(&CLUSTER))).collect()
}

/// Whether a MachineSet is one revision of a MachineDeployment.
pub fn is_revision(set: Field) -> bool {
    set.label(DEPLOYMENT_NAME_LABEL).is_present() || owners(set, "").any(|owner| owner.is_a(&MACHINE_DEPLOYMENT))
}

/// The Cluster for which Cluster API looks for a certificate authority or a key in a Secret of this name.
pub fn cluster_of_certificate(secret: Reference) -> Option<Reference> {
    let purposes = ["-ca", "-etcd", "-proxy", "-sa", "-apiserver-etcd-client"];
    let name = purposes.into_iter().find_map(|purpose| secret.name.strip_suffix(purpose))?;
    Some(Reference::new(&CLUSTER, secret.namespace, name))
}
