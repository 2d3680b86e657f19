use std::fs;

use serde_json::{Value, json};

use crate::rig::{Rig, project};

/// The names of the resources in a stored deployment's template.
fn deployed(object: &Value) -> Vec<Value> {
    let content = object["spec"]["forProvider"]["templateContent"].as_str().unwrap();
    let template: Value = serde_json::from_str(content).unwrap();
    template["resources"].as_array().unwrap().iter().map(|resource| resource["name"].clone()).collect()
}

#[test]
fn a_template_is_stripped_and_kept_out_of_complete_mode() {
    let rig = Rig::start("packs: [arm]");
    let full = fs::read_to_string(project("examples/arm/azuredeploy.json")).unwrap();
    for group in ["resources.azure.upbound.io", "resources.azure.m.upbound.io"] {
        let target = format!("resourcegrouptemplatedeployments.{group} prod");
        let manifest = |operation: &str| {
            json!({
                "apiVersion": format!("{group}/v1beta1"),
                "kind": "ResourceGroupTemplateDeployment",
                "metadata": {"name": "prod", "annotations": {"infragate.io/arm-normalize": operation}},
                "spec": {"forProvider": {"deploymentMode": "Incremental", "templateContent": full}},
            })
        };
        rig.apply(manifest("shrink")).denied_by("arm.input").mentions("upgrade-control-plane");

        let stored = rig.send("apply --server-side", manifest("scale")).object();
        assert_eq!(deployed(&stored), ["[variables('webVMNamePrefix')]"]);
        assert_eq!(stored["metadata"]["annotations"]["infragate.io/arm-normalized"], "scale");
        let again = rig.send("apply --server-side", manifest("scale")).object();
        assert_eq!(again["metadata"]["generation"], stored["metadata"]["generation"]);

        rig.kubectl(&format!("annotate {target} --overwrite infragate.io/arm-normalize=add-vmas-pool"))
            .denied_by("arm.operation-change");
        let stored = rig.send("apply --server-side", manifest("upgrade-control-plane")).object();
        assert_eq!(deployed(&stored), ["[concat(variables('masterVMNamePrefix'), copyIndex())]"]);

        // The way out takes two requests.
        let release = |mode: &str| {
            let for_provider = json!({"deploymentMode": mode, "templateContent": full});
            rig.patch(&target, json!({"metadata": {"annotations": null}, "spec": {"forProvider": for_provider}}))
        };
        release("Complete").denied_by("arm.complete-mode").mentions("infragate.io/arm-normalized");
        release("Incremental").admitted();
        assert_eq!(deployed(&release("Complete").object()).len(), 3);
    }
}
