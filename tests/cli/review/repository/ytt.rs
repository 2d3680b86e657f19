//! ytt's templates and overlays.

use super::{CLUSTER, DELETION_DENIED, Project, ROLE_DENIED, web};

const LOAD: &str = "#@ load(\"@ytt:data\", \"data\")\n";
const OVERLAY: &str = "#@overlay/match by=overlay.all\n---\nspec:\n  size: 3\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: big}\nspec:\n  zone: a\n";
const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, required: [size], properties: {size: {type: integer}, zone: {type: string}}}
";

#[test]
fn a_template_that_is_no_whole_object_is_not_checked_and_hides_no_deletion() {
    let nameless = format!("{LOAD}---\n{}", web("a").replace("name: web", "name: #@ data.values.name"));
    let function = format!("{LOAD}#@ def target():\nkind: Cluster\nmetadata: {{name: shop}}\n#@ end\n");
    for template in [nameless, function] {
        let project = Project::new().with("shop.yaml", CLUSTER).merged().with("template.yaml", template);
        let not_checked = "template.yaml unchecked review.opaque";
        project.judges("--base main", 0, &[not_checked]);
        project.without("shop.yaml").judges("--base main", 1, &[DELETION_DENIED[0], not_checked]);
    }
}

#[test]
fn only_a_value_that_ytt_computes_is_not_checked() {
    let project =
        |role| Project::new().with("web.yaml", web("a")).merged().with("web.yaml", format!("{LOAD}{}", web(role)));
    project("#@ data.values.role").judges("--base main", 0, &["web unchecked capa.awsfargateprofile.immutable"]);
    project("b #@ data.values.role").judges("--base main", 1, ROLE_DENIED);
}

#[test]
fn a_required_field_is_not_checked_where_an_overlay_may_add_it() {
    for (overlay, code, finding) in [
        ("app/size.yaml", 0, "big unchecked schema.required"),
        ("app/overlays/size.yaml", 0, "big unchecked schema.required"),
        ("other/size.yaml", 1, "big denial schema.required"),
    ] {
        let project = Project::new().with("crd.yaml", CRD).with(overlay, OVERLAY).merged();
        project.with("app/widgets/big.yaml", WIDGET).judges("--base main", code, &[finding]);
    }
}
