//! Objects for tests of what all packs share. Upstream's CRDs accept them.

use std::fs;

use serde_json::{Value, json};

use super::{Kubectl, project, yaml};

pub const PROFILES: &str = "/apis/infrastructure.cluster.x-k8s.io/v1beta2/namespaces/default/awsfargateprofiles";
pub const CLUSTERS: &str = "/apis/cluster.x-k8s.io/v1beta1/namespaces/org-acme/clusters";
pub const AWS_CLUSTERS: &str = "/apis/infrastructure.giantswarm.io/v1alpha3/namespaces/org-acme/awsclusters";

/// `base` with a merge patch applied.
pub fn with(mut base: Value, patch: impl std::fmt::Display) -> Value {
    json_patch::merge(&mut base, &yaml(patch));
    base
}

/// The demo's settings, with the packs `capa` and `giantswarm` only.
pub fn config() -> Value {
    let values = yaml(fs::read_to_string(project("examples/values.yaml")).unwrap());
    json!({"packs": ["capa", "giantswarm"], "giantswarm": values["config"]["giantswarm"]})
}

/// Creates the demo's Organization `acme`, its Secret `acme-aws`, the Release 18.2.0 and the Cluster `shop`.
#[track_caller]
pub fn set_up_acme(cluster: &Kubectl) {
    cluster.apply(fs::read_to_string(project("examples/core/10-set-up.yaml")).unwrap()).admitted();
}

pub fn profile(name: &str) -> Value {
    json!({
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
        "kind": "AWSFargateProfile",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"clusterName": "shop", "roleName": "pods"},
    })
}

/// A profile that `capa.common.tags` refuses.
pub fn badly_tagged(name: &str) -> Value {
    with(profile(name), "spec: {additionalTags: {'aws:owner': me}}")
}

/// An AWSCluster of `acme` with no spec.
pub fn aws_cluster(name: &str) -> Value {
    let labels = json!({"giantswarm.io/cluster": name, "giantswarm.io/organization": "acme"});
    json!({
        "apiVersion": "infrastructure.giantswarm.io/v1alpha3",
        "kind": "AWSCluster",
        "metadata": {"name": name, "namespace": "org-acme", "labels": labels},
    })
}

/// The Cluster that goes with it.
pub fn cluster(name: &str) -> Value {
    let labels = json!({"release.giantswarm.io/version": "18.2.0"});
    let differences = json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": {"labels": labels}, "spec": {}});
    with(aws_cluster(name), differences)
}

/// The AdmissionReview of an object's creation.
pub fn creation(object: &Value) -> Value {
    let (group, version) = object["apiVersion"].as_str().unwrap().split_once('/').unwrap();
    json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "a-uid",
            "kind": {"group": group, "version": version, "kind": object["kind"]},
            "namespace": object["metadata"]["namespace"],
            "operation": "CREATE",
            "userInfo": {"username": "jane"},
            "object": object,
        },
    })
}
