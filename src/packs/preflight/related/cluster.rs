//! A Cluster, with its control plane and its network.

use super::objects::{find, identity, is_a, namespace_of, referrers};
use super::sources::{AWS_CLUSTERS, CLUSTERS, EKS_CONTROL_PLANES, KUBEADM_CONTROL_PLANES};
use crate::capi::{self, Reference, links};
use crate::engine::{Context, Field, Outcome, Source};
use crate::packs::capa::kinds::{AWS_CLUSTER, AWS_MANAGED_CONTROL_PLANE};

/// What [`ClusterParts`] looks up.
pub const OF_CLUSTER: &[&Source] = &[&CLUSTERS, &AWS_CLUSTERS, &EKS_CONTROL_PLANES, &KUBEADM_CONTROL_PLANES];

#[derive(Clone, Copy)]
pub struct ClusterParts<'r> {
    cx: &'r Context<'r>,
    pub cluster: Field<'r>,
}

impl<'r> ClusterParts<'r> {
    /// The Cluster that `object` is, names or is named by.
    pub fn around(cx: &'r Context<'r>, object: Field<'r>) -> Outcome<Option<Self>> {
        let by_label = || object.label(links::CLUSTER_NAME_LABEL).non_empty();
        let cluster = match object.at("spec.clusterName").non_empty().or_else(by_label) {
            _ if is_a(object, &capi::CLUSTER) => Some(object),
            Some(name) => find(cx, Some(Reference::new(&capi::CLUSTER, namespace_of(cx, object), name)))?,
            None => referrers(cx, &CLUSTERS, identity(cx, object))?.first().copied(),
        };
        Ok(cluster.map(|cluster| Self { cx, cluster }))
    }

    pub fn identity(self) -> Reference<'r> {
        identity(self.cx, self.cluster)
    }

    pub fn control_plane_reference(self) -> Option<Reference<'r>> {
        self.read("spec.controlPlaneRef")
    }

    pub fn control_plane(self) -> Outcome<Option<Field<'r>>> {
        find(self.cx, self.control_plane_reference())
    }

    pub fn is_eks(self) -> bool {
        self.control_plane_reference().is_some_and(|it| it.is_a(&AWS_MANAGED_CONTROL_PLANE))
    }

    /// The AWSCluster or AWSManagedControlPlane, which has the region, the identity and the network.
    pub fn foundation(self) -> Outcome<Option<Field<'r>>> {
        if self.is_eks() {
            return self.control_plane();
        }
        find(self.cx, self.read("spec.infrastructureRef").filter(|it| it.is_a(&AWS_CLUSTER)))
    }

    fn read(self, path: &'static str) -> Option<Reference<'r>> {
        Reference::read(self.cluster.at(path), namespace_of(self.cx, self.cluster))
    }
}
