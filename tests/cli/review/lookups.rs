//! What files can vouch for, shown with the rules that look up most.

use serde_json::Value;

use super::Project;

const CONFIG: &str = "
packs: [giantswarm]
giantswarm:
  region: eu-west-1
  availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c]
  endpoint: k8s.example.net
  adminGroup: customers
  masterInstanceTypes: [m5.xlarge]
  workerInstanceTypes: [m5.xlarge]
  podSubnet: 100.64.0.0
  podCidr: 16
  ipamNetworkCidr: 10.1.0.0/16
  dockerCidr: 172.17.0.1/16
  kubernetesClusterIpRange: 172.31.0.0/16";
const ALL: &str = "--complete Cluster,Release,Organization,Secret,AWSControlPlane,G8sControlPlane,MachineDeployment";

fn object(kind: &str, name: &str, labels: &str, spec: &str) -> String {
    let api_version = match kind {
        "Cluster" => "cluster.x-k8s.io/v1beta1",
        "Release" => "release.giantswarm.io/v1alpha1",
        "Organization" => "security.giantswarm.io/v1alpha1",
        "Secret" => "v1",
        _ => "infrastructure.giantswarm.io/v1alpha3",
    };
    let labels = format!("giantswarm.io/cluster: shop, giantswarm.io/organization: acme, {labels}");
    format!(
        "---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}, labels: {{{labels}}}}}, spec: {{{spec}}}}}\n"
    )
}

fn project() -> Project {
    let release = |name| {
        let components = "[{name: aws-operator, version: 1.0.0}, {name: cluster-operator, version: 2.0.0}]";
        object("Release", name, "", &format!("state: active, components: {components}"))
    };
    let others = [release("v18.1.0"), release("v18.2.0"), object("Organization", "acme", "", "")];
    Project::new().with("config", CONFIG).with("others.yaml", others.concat())
}

/// A whole cluster with nothing filled in, each object before those that it needs.
fn bare_cluster() -> Vec<String> {
    vec![
        object("AWSMachineDeployment", "pool", "", "provider: {worker: {instanceType: m5.xlarge}}"),
        object("G8sControlPlane", "masters", "", ""),
        object("AWSControlPlane", "masters", "", ""),
        object("AWSCluster", "shop", "", ""),
        object("Cluster", "shop", "", ""),
    ]
}

fn arguments(rest: &str) -> String {
    format!("--config config -n org-acme {rest}")
}

fn default_of<'r>(report: &'r Value, kind: &str, field: &str) -> &'r Value {
    let object = report["objects"].as_array().unwrap().iter().find(|object| object["kind"] == kind).unwrap();
    let default =
        object["defaults"].as_array().unwrap().iter().find(|it| it["field"].as_str().unwrap().contains(field));
    default.map_or(&Value::Null, |default| &default["value"])
}

#[test]
fn objects_find_one_another_defaulted_in_any_order() {
    let mut objects = bare_cluster();
    for _ in 0..2 {
        let project = project().with("a.yaml", objects.concat());
        let report = project.expect(&arguments(&format!("--objects others.yaml {ALL} a.yaml")), 0, &[]);
        assert_eq!(default_of(&report, "AWSMachineDeployment", "release.giantswarm.io/version"), "18.2.0");
        assert_eq!(default_of(&report, "AWSMachineDeployment", "aws-operator"), "1.0.0");
        assert!(default_of(&report, "AWSMachineDeployment", "availabilityZones")[0].is_string());
        objects.reverse();
    }
}

#[test]
fn without_the_whole_cluster_nothing_is_denied_guessed_or_passed() {
    let secret = object("Secret", "aws", "giantswarm.io/managed-by: credentiald", "");
    let mut inputs = bare_cluster();
    inputs.push(inputs.concat());
    for (input, others) in inputs.iter().flat_map(|input| [(input, ""), (input, "--objects others.yaml ")]) {
        let project = project().with("a.yaml", input).with("secret.yaml", &secret);
        let ran = project.review(&arguments(&format!("-o json --objects secret.yaml {others}a.yaml")));
        let report = ran.json();
        assert_eq!((ran.code, &report["summary"]["unchecked"]), (0, &report["summary"]["objects"]), "{}", ran.stdout);
        assert!(!ran.stdout.contains("18.2.0") && !ran.stdout.contains("\"aws\""), "{}", ran.stdout);
        assert!(ran.stdout.contains("--complete"));
    }
}

#[test]
fn a_miss_is_a_denial_once_the_kind_is_complete() {
    let labels = "release.giantswarm.io/version: 18.2.0, cluster-operator.giantswarm.io/version: 2.0.0";
    let project = project().with("a.yaml", object("Cluster", "shop", labels, ""));
    project.expect(&arguments("--complete Cluster a.yaml"), 0, &["shop unchecked giantswarm.common.org-exists"]);
    project.expect(&arguments(&format!("{ALL} a.yaml")), 1, &["shop denial giantswarm.common.org-exists"]);
    project.review("--complete Relase a.yaml").assert_unusable("Release");
}

#[test]
fn a_clash_within_the_files_is_denied_and_the_lack_of_one_proves_nothing() {
    let pool = |name, range| object("NetworkPool", name, "", &format!("cidrBlock: {range}"));
    let project = project()
        .with("a.yaml", pool("a", "10.8.0.0/16"))
        .with("b.yaml", pool("b", "10.8.1.0/24"))
        .with("c.yaml", pool("c", "10.9.0.0/16"));
    let findings = ["a denial", "b denial", "c unchecked"].map(|it| format!("{it} giantswarm.networkpool.no-overlap"));
    project.expect(&arguments("a.yaml b.yaml c.yaml"), 1, &findings.each_ref().map(String::as_str));
    project.expect(&arguments("--complete NetworkPool --objects a.yaml a.yaml c.yaml"), 0, &[]);
}

#[test]
fn an_old_object_whose_defaults_are_unknown_brings_no_denial() {
    let with = |description| object("AWSCluster", "shop", "", &format!("cluster: {{description: {description}}}"));
    let project = project().with("old.yaml", with("a")).with("new.yaml", with("b"));
    let ran = project.review(&arguments("-o json --no-leniency --old old.yaml new.yaml"));
    assert_eq!((ran.code, &ran.json()["summary"]["unchecked"]), (0, &1.into()), "{}", ran.stdout);
}

#[test]
fn a_rule_that_reads_a_status_is_not_checked_on_manifests() {
    let cluster = |release| object("Cluster", "shop", &format!("release.giantswarm.io/version: {release}"), "");
    let project = project()
        .with("old.yaml", cluster("18.1.0"))
        .with("new.yaml", cluster("18.2.0"))
        .with("aws.yaml", object("AWSCluster", "shop", "", ""));
    let upgrade = format!(
        "--as jane --as-group customers --objects others.yaml --objects aws.yaml {ALL} --old old.yaml new.yaml"
    );
    project.expect(&arguments(&upgrade), 0, &["shop unchecked giantswarm.cluster.upgrade-settled"]);
}
