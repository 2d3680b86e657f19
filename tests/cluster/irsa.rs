use serde_json::{Value, json};

use crate::rig::Rig;

const ROLE_STACK: &str = "eksctl-shop-addon-iamserviceaccount-web-mailer";
const NAMED: &str = r#"{"Resources":{"Role1":{"Properties":{"RoleName":"mailer"}}}}"#;
const UNNAMED: &str = r#"{"Resources": {"Role1": {}}}"#;
const RENAMED_IN_YAML: &str = "Resources: {Role1: {Properties: {RoleName: !Ref Other}}}";

fn body(template: &str) -> Value {
    json!({"spec": {"forProvider": {"templateBody": template}}})
}

/// Stores a Stack with no template, as an import does, and returns how kubectl names it.
fn import(rig: &Rig, group: &str, name: &str, mut for_provider: Value) -> String {
    for_provider["region"] = "eu-west-1".into();
    let spec = json!({"forProvider": for_provider});
    let stack =
        json!({"apiVersion": format!("{group}/v1beta1"), "kind": "Stack", "metadata": {"name": name}, "spec": spec});
    rig.create(stack).admitted();
    let target = format!("stacks.{group} {name}");
    let observed = json!({"status": {"atProvider": {"templateBody": NAMED}}});
    rig.patch(&format!("{target} --subresource=status"), observed).admitted();
    target
}

#[test]
fn a_role_keeps_its_name_in_both_of_crossplanes_apis() {
    let mut rig = Rig::start("packs: [irsa]");
    let tagged = json!({"name": "mailer", "tags": {"alpha.eksctl.io/iamserviceaccount-name": "web/mailer"}});
    let stacks = [
        import(&rig, "cloudformation.aws.upbound.io", "by-name", json!({"name": ROLE_STACK})),
        import(&rig, "cloudformation.aws.m.upbound.io", "by-tag", tagged),
    ];
    for stack in &stacks {
        let stored = rig.patch(stack, body(UNNAMED)).without_warnings().object()["spec"]["forProvider"].take();
        assert_eq!(
            (&stored["templateBody"], &stored["capabilities"]),
            (&json!(NAMED), &json!(["CAPABILITY_NAMED_IAM"]))
        );
        rig.patch(stack, body(&NAMED.replace("mailer", "post"))).admitted().warns("irsa.role-name.keep");
        rig.patch(stack, body(RENAMED_IN_YAML)).denied_by("irsa.role-name.guard").mentions("RoleName: \"mailer\"");
        assert_eq!(rig.get(stack)["spec"]["forProvider"]["templateBody"], NAMED);

        rig.kubectl(&format!("annotate {stack} infragate.io/allow-role-replacement=true")).admitted();
        rig.patch(stack, body(RENAMED_IN_YAML)).admitted().warns("irsa.role-name.guard");
    }

    rig.stop_server();
    let other = import(&rig, "cloudformation.aws.upbound.io", "network", json!({"name": "eksctl-shop-cluster"}));
    rig.patch(&other, body(UNNAMED)).admitted();
    for stack in &stacks {
        rig.patch(stack, body(UNNAMED)).failed("failed calling webhook");
        rig.patch(stack, "metadata: {finalizers: [finalizer.managedresource.crossplane.io]}").admitted();
    }
}
