//! Where an object describes its machines, and how it replaces them.

use super::timeout::Timeout;
use crate::capi::api_version::ApiVersion;
use crate::capi::kinds::{KUBEADM_CONTROL_PLANE, KUBEADM_CONTROL_PLANE_TEMPLATE, MACHINE};
use crate::engine::Field;

/// A Machine, or what a MachineDeployment, MachineSet, MachinePool or kubeadm control plane says of its machines.
#[derive(Clone, Copy)]
pub struct Machines<'r> {
    /// The object's own. In the template of a control plane, that of the control plane.
    pub spec: Field<'r>,
    /// What holds the machines' `metadata`.
    template: Field<'r>,
    pub is_control_plane: bool,
    api_version: ApiVersion,
}

impl<'r> Machines<'r> {
    pub fn of(object: Field<'r>) -> Self {
        let kind = object.get("kind").text();
        let is_template = kind == KUBEADM_CONTROL_PLANE_TEMPLATE.name;
        let is_control_plane = is_template || kind == KUBEADM_CONTROL_PLANE.name;
        let spec = object.at(if is_template { "spec.template.spec" } else { "spec" });
        let template = match kind {
            _ if is_control_plane => spec.get("machineTemplate"),
            _ if kind == MACHINE.name => object,
            _ => spec.get("template"),
        };
        Self { spec, template, is_control_plane, api_version: ApiVersion::of(object) }
    }

    pub fn metadata(self) -> Field<'r> {
        self.template.get("metadata")
    }

    /// What holds each machine's `infrastructureRef` and `taints`, and a worker's `bootstrap`.
    pub fn machine_spec(self) -> Field<'r> {
        match self.api_version {
            ApiVersion::V1Beta1 if self.is_control_plane => self.template,
            _ => self.template.get("spec"),
        }
    }

    /// The Kubernetes version.
    pub fn version(self) -> Field<'r> {
        if self.is_control_plane { self.spec } else { self.machine_spec() }.get("version")
    }

    pub fn naming_template(self) -> Field<'r> {
        self.spec.get(self.api_version.pick("machineNamingStrategy", "machineNaming")).get("template")
    }

    /// What holds the rollout's `type` and `rollingUpdate`.
    pub fn strategy(self) -> Field<'r> {
        let in_v1beta1 = if self.is_control_plane { "rolloutStrategy" } else { "strategy" };
        self.spec.at(self.api_version.pick(in_v1beta1, "rollout.strategy"))
    }

    /// Whether the strategy is set or, as in a control plane of v1beta1, comes from the CRD.
    pub fn has_strategy(self) -> bool {
        self.strategy().is_set() || self.is_control_plane && self.api_version == ApiVersion::V1Beta1
    }

    /// How many of a MachineDeployment's machines are remediated at once.
    pub fn max_in_flight(self) -> Field<'r> {
        self.spec.at(self.api_version.pick("strategy.remediation.maxInFlight", "remediation.maxInFlight"))
    }

    /// The time after which the machines that are older than it are replaced.
    pub fn rollout_after(self) -> Field<'r> {
        self.spec.at(self.api_version.pick("rolloutAfter", "rollout.after"))
    }

    /// How many days before its certificates expire a machine of the control plane is replaced.
    pub fn certificates_expiry_days(self) -> Field<'r> {
        self.spec.at(self.api_version.pick("rolloutBefore", "rollout.before")).get("certificatesExpiryDays")
    }

    pub fn node_deletion_timeout(self) -> Timeout<'r> {
        self.timeout("nodeDeletionTimeout", "deletion.nodeDeletionTimeoutSeconds")
    }

    pub fn timeouts(self) -> Vec<Timeout<'r>> {
        let mut timeouts = vec![
            self.timeout("nodeDrainTimeout", "deletion.nodeDrainTimeoutSeconds"),
            self.timeout("nodeVolumeDetachTimeout", "deletion.nodeVolumeDetachTimeoutSeconds"),
            self.node_deletion_timeout(),
        ];
        if self.is_control_plane {
            let remediation = self.spec.get(self.api_version.pick("remediationStrategy", "remediation"));
            timeouts.push(Timeout::at(remediation, self.api_version, "retryPeriod", "retryPeriodSeconds"));
            timeouts.push(Timeout::at(remediation, self.api_version, "minHealthyPeriod", "minHealthyPeriodSeconds"));
        }
        timeouts
    }

    fn timeout(self, duration: &'static str, seconds: &'static str) -> Timeout<'r> {
        Timeout::at(self.machine_spec(), self.api_version, duration, seconds)
    }
}
