//! The test plays tofu-controller, which stores each plan and sets the status.

use std::fs;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::json;

use crate::rig::{NAMESPACE, Rig, eventually, project};

const PLAN_ID: &str = "plan-main-0a1b2c";
const DIGEST: &str = "cb71223d81ae";
const APPROVAL: &str = "spec: {approvePlan: plan-main-0a1b2c}";

/// A protected object with a pending plan. Returns how kubectl names it.
fn pending(rig: &Rig, namespace: &str, name: &str) -> String {
    rig.create(json!({
        "apiVersion": "infra.contrib.fluxcd.io/v1alpha2",
        "kind": "Terraform",
        "metadata": {"name": name, "namespace": namespace, "labels": {"infragate.io/protect": "true"}},
        "spec": {"interval": "1h", "sourceRef": {"kind": "GitRepository", "name": "a"}, "storeReadablePlan": "json"},
    }))
    .admitted();
    let target = format!("terraform {name} -n {namespace}");
    rig.patch(&format!("{target} --subresource=status"), json!({"status": {"plan": {"pending": PLAN_ID}}})).admitted();
    target
}

/// The example plan, grown past the size of one Secret.
fn store_plan(rig: &Rig, name: &str) {
    let plan = fs::read_to_string(project("examples/terraform/plan.json")).unwrap() + &" ".repeat(2 << 20);
    let mut packed = Vec::new();
    GzEncoder::new(plan.as_bytes(), Compression::none()).read_to_end(&mut packed).unwrap();
    for (number, chunk) in packed.chunks(1 << 20).enumerate() {
        let metadata = json!({
            "name": format!("tfplan-default-{name}.json-{number}"),
            "labels": {
                "infra.contrib.fluxcd.io/plan-name": format!("{name}.json"),
                "infra.contrib.fluxcd.io/plan-workspace": "default",
            },
            "annotations": {"savedPlan": PLAN_ID, "infra.contrib.fluxcd.io/plan-chunk": number.to_string()},
        });
        let secret = json!({"metadata": metadata, "data": {"tfplan": BASE64_STANDARD.encode(chunk)}});
        rig.api.post("/api/v1/namespaces/plans/secrets", secret).success();
    }
}

#[test]
fn a_destructive_plan_waits_for_its_acknowledgement() {
    let mut rig = Rig::with("{packs: [terraform], terraform: {namespaces: [plans]}}")
        .start_after(|cluster| cluster.namespace("plans"));
    let aks = pending(&rig, "plans", "aks");
    rig.patch(&aks, APPROVAL).denied_by("terraform.approve.unreadable").mentions(PLAN_ID).mentions("no Secret");

    store_plan(&rig, "aks");
    let acknowledgement = format!("infragate.io/allow-destroy={PLAN_ID}:{DIGEST}");
    let denial = rig.patch(&aks, APPROVAL).denied_by("terraform.approve.destroy").mentions(&acknowledgement);
    let denial = denial.mentions("replace azurerm_kubernetes_cluster_node_pool.web");
    rig.kubectl(&format!("annotate {aks} {acknowledgement}")).admitted();
    rig.patch(&aks, "spec: {force: true}").denied_by("terraform.protect.bypass");
    rig.patch(&aks, APPROVAL).admitted().warns("terraform.approve.destroy");

    let input = rig.patch(&aks, "spec: {vars: [{name: token, value: hunter2}]}").denied_by("terraform.protect.inputs");
    let said = denial.error + &input.error + &rig.server().logs();
    assert!(!said.contains("not a real kubeconfig") && !said.contains("hunter2"), "{said}");

    rig.patch(&aks, "spec: {destroyResourcesOnDeletion: true}").admitted();
    rig.kubectl("delete --raw /apis/infra.contrib.fluxcd.io/v1alpha2/namespaces/plans/terraforms")
        .denied_by("terraform.protect.delete");
    rig.kubectl(&format!("annotate {aks} --overwrite infragate.io/allow-destroy=on-deletion")).admitted();
    rig.kubectl(&format!("delete {aks}")).admitted();

    // The chart's Role reaches the named namespace and no other.
    let account = format!("--as=system:serviceaccount:{NAMESPACE}:infragate");
    let may_read = |namespace| rig.kubectl(&format!("auth can-i list secrets -n {namespace} {account}")).succeeded;
    assert!(may_read("plans") && !may_read("default"));
    let elsewhere = pending(&rig, "default", "aks");
    rig.patch(&elsewhere, APPROVAL).denied_by("terraform.approve.unreadable").mentions("terraform.namespaces");

    // Without it, the approval is refused as worth retrying.
    pending(&rig, "plans", "eks");
    rig.kubectl("delete rolebindings --all -n plans").admitted();
    eventually("the right is gone", || !may_read("plans"));
    let path = "/apis/infra.contrib.fluxcd.io/v1alpha2/namespaces/plans/terraforms/eks";
    let mut approved = rig.api.get(path).success().json();
    approved["spec"]["approvePlan"] = PLAN_ID.into();
    let status = rig.api.request("PUT", path, approved).unwrap().json();
    assert!(status["code"] == 503 && status["message"].as_str().unwrap().contains(PLAN_ID), "{status}");

    // A deletion that destroys nothing does not need infragate.
    rig.stop_server();
    rig.kubectl(&format!("delete {elsewhere}")).admitted();
}
