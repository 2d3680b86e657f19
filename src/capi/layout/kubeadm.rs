//! The configuration that kubeadm bootstraps a machine with.

use super::timeout::Timeout;
use crate::capi::api_version::ApiVersion;
use crate::capi::kinds::{KUBEADM_CONFIG, KUBEADM_CONFIG_TEMPLATE, KUBEADM_CONTROL_PLANE};
use crate::engine::Field;

/// That of a KubeadmConfig, a KubeadmControlPlane or a template of either.
#[derive(Clone, Copy)]
pub struct KubeadmConfig<'r> {
    pub spec: Field<'r>,
    version: ApiVersion,
}

impl<'r> KubeadmConfig<'r> {
    pub fn of(object: Field<'r>) -> Self {
        let path = match object.get("kind").text() {
            kind if kind == KUBEADM_CONFIG.name => "spec",
            kind if kind == KUBEADM_CONFIG_TEMPLATE.name => "spec.template.spec",
            kind if kind == KUBEADM_CONTROL_PLANE.name => "spec.kubeadmConfigSpec",
            _ => "spec.template.spec.kubeadmConfigSpec",
        };
        Self { spec: object.at(path), version: ApiVersion::of(object) }
    }

    pub fn cluster_configuration(self) -> Field<'r> {
        self.spec.get("clusterConfiguration")
    }

    /// The values of one flag among the `extraArgs` or `kubeletExtraArgs` at `path`. v1beta2 may repeat a flag.
    pub fn flag(self, path: &'static str, name: &str) -> Vec<Field<'r>> {
        let flags = self.spec.at(path);
        match self.version {
            ApiVersion::V1Beta1 => Vec::from_iter(flags.member(name).present()),
            ApiVersion::V1Beta2 => {
                flags.items().filter(|flag| flag.get("name").text() == name).map(|flag| flag.get("value")).collect()
            }
        }
    }

    /// How long `kubeadm init` and `kubeadm join` wait for the control plane. v1beta1 has one field for both.
    pub fn control_plane_timeouts(self) -> [Timeout<'r>; 2] {
        [
            "initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds",
            "joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds",
        ]
        .map(|path| Timeout::at(self.spec, self.version, "clusterConfiguration.apiServer.timeoutForControlPlane", path))
    }

    pub fn bootstrap_tokens(self) -> impl Iterator<Item = Field<'r>> {
        self.spec.at("initConfiguration.bootstrapTokens").items()
    }

    /// Those that both versions have.
    pub fn timeouts(self) -> impl Iterator<Item = Timeout<'r>> {
        let [control_plane, _] = self.control_plane_timeouts();
        let join = self.spec.get("joinConfiguration");
        let discovery = Timeout::at(join, self.version, "discovery.timeout", "timeouts.tlsBootstrapSeconds");
        let tokens = self.bootstrap_tokens().map(move |token| Timeout::at(token, self.version, "ttl", "ttlSeconds"));
        tokens.chain([control_plane, discovery])
    }
}
