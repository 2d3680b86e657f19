//! The `capa` pack behind a real API server.

use std::fs;

use serde_json::{Value, json};

use crate::rig::{Authority, Outcome, Rig, Server, project, tool, yaml};

const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io/v1beta2";
const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io/v1beta2";

fn manifest(api_version: &str, kind: &str, name: &str, spec: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": yaml(spec)})
}

fn machine(name: &str, spec: &str) -> Value {
    manifest(INFRASTRUCTURE, "AWSMachine", name, &format!("{{instanceType: m6i.large, {spec}}}"))
}

#[test]
fn in_place_of_capas_webhooks_it_defaults_and_refuses() {
    let mut rig = Rig::start("packs: [capa]");

    let cluster = manifest(INFRASTRUCTURE, "AWSCluster", "shop", "region: eu-west-1");
    let stored = rig.apply(&cluster).warns("capa.awscluster.classic-lb-warning").object();
    assert_eq!(stored["spec"]["identityRef"]["kind"], "AWSClusterControllerIdentity");
    assert_eq!(rig.apply(&cluster).object(), stored);
    rig.patch("awscluster.infrastructure.cluster.x-k8s.io shop", "spec: {region: us-east-1}")
        .denied_by("capa.awscluster.region-immutable")
        .mentions(r#"spec.region: cannot be changed from "eu-west-1" to "us-east-1""#);

    // Identities have no namespace, and control planes are in another group.
    let identity = |name| manifest(INFRASTRUCTURE, "AWSClusterControllerIdentity", name, "allowedNamespaces: {}");
    rig.create(identity("second")).denied_by("capa.awsclustercontrolleridentity.name");
    let labels = &rig.create(identity("default")).object()["metadata"]["labels"];
    assert_eq!(labels, &json!({"clusterctl.cluster.x-k8s.io/move-hierarchy": ""}));
    let control_plane = manifest(CONTROL_PLANE, "AWSManagedControlPlane", "shop", "bootstrapSelfManagedAddons: false");
    let spec = &rig.create(control_plane).object()["spec"];
    assert_eq!((&spec["eksClusterName"], &spec["bootstrapSelfManagedAddons"]), (&json!("default_shop"), &json!(false)));

    // The CRD requires a taint's value, which CAPA's webhook lets users leave out.
    let pool = manifest(INFRASTRUCTURE, "AWSManagedMachinePool", "gpu", "taints: [{key: gpu, effect: no-schedule}]");
    let stored = rig.send("apply --server-side", &pool).object();
    assert_eq!(stored["spec"]["taints"][0]["value"], "");
    assert_eq!(rig.send("apply --server-side", &pool).object(), stored);

    // Cluster API's topology controller asks with a dry run whether a template would change.
    rig.create(manifest(INFRASTRUCTURE, "AWSMachineTemplate", "nodes", "template: {spec: {instanceType: m6i.large}}"))
        .admitted();
    let probe = "{metadata: {annotations: {topology.cluster.x-k8s.io/dry-run: ''}}, \
                 spec: {template: {spec: {instanceType: m6i.xlarge}}}}";
    rig.patch("awsmachinetemplate nodes --dry-run=server", probe).admitted();
    rig.patch("awsmachinetemplate nodes", probe).denied_by("capa.awsmachinetemplate.immutable");

    let flatcar = machine("flatcar", "ignition: {}");
    rig.create(&flatcar).denied_by("capa.awsmachine.ignition-gate");
    rig.upgrade("config: {capa: {featureGates: {BootstrapFormatIgnition: true, EKS: true}}}");
    assert_eq!(rig.create(&flatcar).object()["spec"]["ignition"]["version"], "2.3");

    rig.stop_server();
    rig.create(machine("late", "")).failed("failed calling webhook");
    rig.create(manifest("bootstrap.cluster.x-k8s.io/v1beta2", "EKSConfig", "nodes", "{}")).admitted();
}

#[test]
fn beside_capas_webhooks_it_stops_no_node_while_the_other_packs_enforce() {
    let values = fs::read_to_string(project("charts/infragate/values-beside-capa.yaml")).unwrap();
    let mut rig = Rig::with("{}").values(values).start();

    // As if another version of CAPA had dropped a default, raised a limit and freed a field.
    let fast = machine("fast", "rootVolume: {size: 50, type: gp3, throughput: 4000}");
    let stored = rig.create(fast).warns("would be denied").warns("capa.awsmachine.volume-throughput").object();
    assert_eq!(stored["spec"].get("cloudInit"), None);
    rig.patch("awsmachine fast", "spec: {instanceType: m6i.xlarge}").admitted().warns("capa.awsmachine.immutable");

    let mut cluster = manifest(INFRASTRUCTURE, "AWSCluster", "shop", "region: eu-west-1");
    cluster["metadata"]["labels"] = json!({"infragate.io/protect": "true"});
    rig.create(cluster).admitted();
    rig.kubectl("delete awscluster.infrastructure.cluster.x-k8s.io shop").denied_by("guard.delete.protected");

    rig.stop_server();
    rig.create(machine("during-outage", "")).admitted();
    rig.patch("awsmachine during-outage", "spec: {instanceID: i-1}").admitted();
    rig.patch("awscluster.infrastructure.cluster.x-k8s.io shop", "spec: {additionalTags: {team: shop}}").admitted();
    rig.kubectl("delete awsmachine fast").admitted();
}

/// A second infragate stands in for upstream.
#[test]
fn the_comparison_tool_passes_a_twin_and_finds_each_kind_of_difference() {
    let (authority, files) = (Authority::new("compare"), tempfile::tempdir().unwrap());
    let write = |name: &str, content: &str| {
        fs::write(files.path().join(name), content).unwrap();
        files.path().join(name)
    };
    let identity = authority.issue();
    let serve = |modes: &str| {
        let mut command = Server::command(&files.path().join("no-kubeconfig"), 0);
        command.arg("--config").arg(write("config.yaml", &format!("{{packs: [capa], modes: {{{modes}}}}}")));
        command.arg("--tls-cert-file").arg(write("tls.crt", &identity.certificate));
        Server::spawn(command.arg("--tls-key-file").arg(write("tls.key", &identity.key)), &authority.pem())
    };
    let ours = serve("");
    let compare = |peer: Server| {
        let mut python = tool("python3");
        python.args([
            "-B",
            "hack/compare",
            "--pack=capa",
            "--count=300",
            "tests/rules/capa/awsmanagedmachinepool.yaml",
        ]);
        python.arg(format!("--url=https://{}", ours.https.address)).arg("--ca").arg(write("ca.crt", &authority.pem()));
        Outcome::of(python.arg(format!("--peer-url=https://{}", peer.https.address)), "")
    };

    assert_eq!(compare(serve("")).admitted().mentions("variations").stdout, "");

    let lax = serve("capa.awsmanagedmachinepool.scaling: 'off', capa.awsmanagedmachinepool.default-name: 'off'");
    let report = compare(lax).failed("UNEXPLAINED").stdout;
    let differences: Vec<Value> = report.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(differences.iter().any(|found| found["at"] == json!([["spec", "eksNodegroupName"]])));
    assert!(differences.iter().any(|found| found["ours"]["allowed"] == false && found["peer"]["allowed"] == true));
}

mod upstream {
    use std::fs;

    use serde_json::{Value, json};
    use walkdir::WalkDir;

    use crate::rig::{Rig, upstream};

    /// The objects of each sample file whose kinds have a CRD of CAPA's.
    fn samples() -> Vec<Vec<Value>> {
        let files = |folder| {
            let paths =
                WalkDir::new(upstream(folder)).sort_by_file_name().into_iter().map(|file| file.unwrap().into_path());
            let texts =
                paths.filter(|path| path.extension().is_some_and(|ending| ending == "yaml")).map(fs::read_to_string);
            texts.map(|text| serde_saphyr::from_multiple::<Value>(&text.unwrap()).unwrap())
        };
        let kinds: Vec<_> = files("crds/capa").flatten().map(|crd| crd["spec"]["names"]["kind"].clone()).collect();
        let of_capa =
            |objects: Vec<Value>| objects.into_iter().filter(|object| kinds.contains(&object["kind"])).collect();
        files("samples/capa").map(of_capa).collect()
    }

    #[test]
    #[ignore = "needs upstream's data"]
    fn every_sample_is_admitted_and_applying_it_again_changes_nothing() {
        let rig = Rig::start("{packs: [capa], capa: {featureGates: {BootstrapFormatIgnition: true}}}");
        let samples = samples();
        assert!(!samples.is_empty());
        for (index, objects) in samples.iter().enumerate() {
            let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
            for (side, first, other) in
                [("client", "apply", "apply --server-side"), ("server", "apply --server-side", "apply")]
            {
                let namespace = format!("{side}-{index}");
                rig.namespace(&namespace);
                let apply = |verb| {
                    let answer = rig.send(&format!("{verb} --namespace={namespace}"), &list).object();
                    answer["items"].as_array().cloned().unwrap_or_else(|| vec![answer])
                };
                let stored = apply(first);
                assert_eq!(stored.len(), objects.len());
                assert_eq!(apply(first), stored);
                // Changing sides rewrites kubectl's own bookkeeping, and nothing else.
                for (again, stored) in apply(other).iter().zip(&stored) {
                    assert_eq!((&again["spec"], &again["metadata"]["generation"]), (&stored["spec"], &json!(1)));
                }
            }
        }
    }
}
