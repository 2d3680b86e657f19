//! `--crds`, and CRDs among the manifests. tests/cluster compares the verdicts with the API server's.

use serde_json::json;

use super::{Project, profile};
use crate::support::as_powershell_saves;

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Namespaced
  versions:
  - {name: v1alpha1, served: false}
  - name: v1beta1
    served: true
    deprecated: true
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {legacy: {type: integer, default: 1}}}}}
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer, minimum: 1, default: 3}
              password: {type: string, pattern: '^.{20,}$'}
              zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
              odd: {type: string, x-kubernetes-validations: [{rule: unheardOf(self)}]}
";

fn widget(version: &str, spec: &str) -> String {
    format!("apiVersion: example.com/{version}\nkind: Widget\nmetadata:\n  name: a\nspec:\n  {spec}\n")
}

fn project(spec: &str) -> Project {
    Project::new().with("crd.yaml", CRD).with("a.yaml", widget("v1", spec))
}

#[test]
fn a_misspelt_field_is_shown_at_its_line_in_every_format() {
    let project = project("szie: 2");
    let report = project.expect("--crds crd.yaml a.yaml", 1, &["a denial schema.unknown-field"]);
    let finding = &report["objects"][0]["findings"][0];
    assert_eq!((&finding["location"]["line"], &finding["remedy"]), (&json!(6), &json!("Did you mean `size`?")));
    for format in ["text", "yaml", "sarif", "junit", "github"] {
        let ran = project.review(&format!("--crds crd.yaml -o {format} a.yaml"));
        assert!(ran.code == 1 && (ran.stdout + &ran.stderr).contains("schema.unknown-field"), "{format}");
    }
}

#[test]
fn crds_are_found_however_they_are_supplied() {
    let as_json = serde_saphyr::from_str::<serde_json::Value>(CRD).unwrap();
    let release = format!("apiVersion: apps/v1\nkind: Deployment\nspec: {{image: ${{IMAGE}}}}\n---\n{CRD}");
    let project = project("size: 0")
        .with("folder/release.yaml", release)
        .with("list.json", json!({"apiVersion": "v1", "kind": "List", "items": [as_json]}).to_string())
        .with("windows.yaml", as_powershell_saves(CRD))
        .with("commented.yaml", CRD.replace("kind: Widget", "kind: Widget # singular"));
    for source in [
        "--crds folder",
        "--crds list.json",
        "--crds windows.yaml",
        "--crds commented.yaml",
        "--objects crd.yaml",
        "crd.yaml",
    ] {
        project.expect(&format!("{source} a.yaml"), 1, &["a denial schema.limit"]);
    }
    let project = project.with("relaxed.yaml", CRD.replace("minimum: 1", "minimum: 0"));
    project.expect("--crds crd.yaml relaxed.yaml a.yaml", 0, &[]);
    project.expect("--crds crd.yaml --crds relaxed.yaml a.yaml", 0, &[]);
}

#[test]
fn objects_without_a_schema_are_counted_and_do_not_fail() {
    let project = project("szie: 2").with("b.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: b}}");
    assert_eq!(project.expect("--strict a.yaml b.yaml", 0, &[])["summary"]["withoutSchema"], 1);
    assert!(project.review("a.yaml").stdout.contains("1 object had no schema. Pass the CRDs with --crds"));
}

#[test]
fn a_version_must_be_served_and_a_deprecated_one_warns() {
    for (version, code, finding) in [("v1alpha1", 1, "denial"), ("v2", 1, "denial"), ("v1beta1", 0, "warning")] {
        let project = project("{}").with("a.yaml", widget(version, "{}"));
        let report = project.expect("--crds crd.yaml a.yaml", code, &[&format!("a {finding} schema.version")]);
        assert_eq!(report["objects"][0]["findings"][0]["remedy"], "Write the object as example.com/v1.");
    }
}

#[test]
fn an_update_meets_transition_rules_and_ratcheting() {
    let project = project("{size: 0, zone: b}").with("old.yaml", widget("v1", "{size: 0, zone: a}"));
    let arguments = "--crds crd.yaml --old old.yaml a.yaml";
    project.expect(arguments, 1, &["a warning schema.limit", "a denial schema.validation-rule"]);
    // Pruning must not make the update look like none.
    let project = project.with("old.yaml", widget("v1", "{}")).with("a.yaml", widget("v1", "szie: 3"));
    project.expect(arguments, 1, &["a denial schema.unknown-field"]);
    let project = project.with("old.yaml", widget("v1beta1", "{}")).with("a.yaml", widget("v1", "zone: b"));
    project.expect(arguments, 0, &["a unchecked schema.old-object"]);
}

#[test]
fn a_fault_that_the_old_object_had_in_another_version_is_not_checked() {
    let crd = CRD.replace("{legacy: {", "{size: {type: integer}, zone: {type: integer}, legacy: {");
    for (old, new, code, finding) in [
        ("size: -1", "size: -1", 0, "unchecked schema.limit"),
        ("size: -2", "size: -1", 1, "denial schema.limit"),
        ("size: 0", "size: 0", 1, "denial schema.limit"),
        ("zone: 1", "zone: 1", 1, "denial schema.type"),
    ] {
        let project = project(new).with("crd.yaml", &crd).with("old.yaml", widget("v1beta1", old));
        let expected = [&format!("a {finding}"), "a unchecked schema.old-object"];
        project.expect("--crds crd.yaml --old old.yaml a.yaml", code, &expected);
    }
}

#[test]
fn annotations_in_a_template_are_removed_like_any_other_field() {
    let crd = CRD.replace(
        "password: {type: string,",
        "annotations: {type: object, minProperties: 1, additionalProperties: true,",
    );
    let project = project("{}").with("crd.yaml", crd).with("old.yaml", widget("v1", "annotations: {a: b}"));
    project.expect("--crds crd.yaml --old old.yaml a.yaml", 0, &[]);
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_not_checked() {
    project("odd: a").expect("--crds crd.yaml a.yaml", 0, &["a unchecked schema.validation-rule"]);
}

#[test]
fn the_crd_decides_on_the_namespace() {
    let project = project("{}").with("global.yaml", CRD.replace("Namespaced", "Cluster"));
    let namespace =
        |crd| project.expect(&format!("-n shop --crds {crd} a.yaml"), 0, &[])["objects"][0]["namespace"].take();
    assert_eq!(["crd.yaml", "global.yaml"].map(namespace), ["shop", ""]);
}

#[test]
fn a_supplied_crds_defaults_replace_the_built_in_ones() {
    let rename = |text: &str| {
        let text = text.replace("example.com", "infrastructure.cluster.x-k8s.io").replace("Widget", "AWSCluster");
        text.replace("name: v1\n", "name: v1beta2\n")
            .replace("password: {type: string,", "controlPlaneLoadBalancer: {type: object,")
    };
    let project = Project::new()
        .with("crd.yaml", rename(CRD))
        .with("a.yaml", rename(&widget("v1beta2", "controlPlaneLoadBalancer: {}")));
    let defaulted = |arguments: &str| {
        let report = project.review(&format!("-o json {arguments}")).json();
        let defaults = report["objects"][0]["defaults"].as_array().unwrap().iter().filter(|it| it["rule"] == "crd");
        Vec::from_iter(defaults.map(|it| it["field"].as_str().unwrap().to_owned()))
    };
    assert!(defaulted("a.yaml").contains(&"spec.controlPlaneLoadBalancer.scheme".into()));
    assert_eq!(defaulted("--crds crd.yaml a.yaml"), ["spec.size"]);
}

#[test]
fn a_refused_credential_is_not_shown() {
    let project = project("password: hunter2");
    for format in ["text", "json", "yaml", "sarif", "junit", "github"] {
        let ran = project.review(&format!("--crds crd.yaml -o {format} a.yaml"));
        let output = ran.stdout + &ran.stderr;
        assert!(output.contains("schema.pattern") && !output.contains("hunter2"), "{output}");
    }
}

#[test]
fn a_broken_huge_or_deep_crd_is_named_whether_or_not_an_object_needs_it() {
    let size = "{type: integer, minimum: 1, default: 3}";
    let deep = format!("{}{size}{}", "{type: array, items: ".repeat(200), "}".repeat(200));
    for (crd, reason) in [
        (CRD.replace(size, "{type: whole}"), "size.type must be object, array, string"),
        (CRD.replace(size, "{type: array}"), "size.items is required"),
        (CRD.replace(size, "{$ref: '#/size'}"), "is not supported by Kubernetes"),
        (CRD.replace(size, "{type: ["), "invalid YAML"),
        (CRD.replace("  scope: Namespaced\n", ""), "spec.scope must be Namespaced or Cluster"),
        (CRD.replace("k8s.io/v1\n", "k8s.io/v1beta1\n"), "apiVersion must be apiextensions.k8s.io/v1"),
        (CRD.replace(size, &deep), "nested deeper than the limit"),
        (format!("{CRD}# {}", "x".repeat(17 << 20)), "larger than the limit of 16 MiB"),
    ] {
        let project = project("{}").with("crd.yaml", crd).with("other.yaml", profile("web", ""));
        for object in ["a.yaml", "other.yaml"] {
            let ran = project.review(&format!("--crds crd.yaml {object}"));
            let is_named = ran.stderr.contains("the CRD \"widgets.example.com\" cannot be used");
            assert!(ran.code == 2 && is_named && ran.stderr.contains(reason), "{reason}: {}", ran.stderr);
        }
    }
    let ran = project("{}").review("--crds a.yaml a.yaml");
    assert!(ran.code == 2 && ran.stderr.contains("there is no CRD in a.yaml"), "{}", ran.stderr);
}

#[test]
fn unused_crds_are_checked_only_up_to_a_size_and_only_for_what_a_cluster_refuses() {
    let broken = CRD.replace("type: integer, minimum", "minimum");
    let padded = |crd: &str, bytes| crd.replace("  scope:", &format!("  # {}\n  scope:", "x".repeat(bytes)));
    let filler = padded(CRD, 256 << 10).replace("idget", "adget");
    let project = project("{}")
        .with("other.yaml", profile("web", ""))
        .with("small.yaml", format!("{filler}---\n{broken}"))
        .with("large.yaml", format!("{}---\n{filler}", padded(&broken, 300 << 10)))
        .with("legacy.yaml", broken.replace("  scope:", "  preserveUnknownFields: true\n  scope:"));
    let ran = project.review("--crds small.yaml other.yaml");
    assert!(ran.code == 2 && ran.stderr.contains("size.type is required"), "{}", ran.stderr);
    for crds in ["large.yaml", "legacy.yaml"] {
        project.expect(&format!("--crds {crds} other.yaml"), 0, &[]);
        let ran = project.review(&format!("--crds {crds} a.yaml"));
        assert!(ran.code == 2 && ran.stderr.contains("size.type is required"), "{}", ran.stderr);
    }
}
