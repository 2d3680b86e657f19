//! What keeps a cluster from being wedged, whether infragate is up or down.

use serde_json::{Value, json};

use crate::rig::fixtures::{self, PROFILES, aws_cluster, badly_tagged, profile, with};
use crate::rig::{Rig, eventually};

const TAGS: &str = "capa.common.tags";
const ORGANIZATION_EXISTS: &str = "giantswarm.common.org-exists";
const UNREACHABLE: &str = "failed calling webhook";

fn in_namespace(namespace: &str, object: Value) -> Value {
    with(object, json!({"metadata": {"namespace": namespace}}))
}

#[test]
fn controllers_and_deletions_go_on_while_infragate_is_down() {
    let mut rig = Rig::start("packs: [capa]");
    rig.create(profile("web")).admitted();
    rig.stop_server();

    rig.create(profile("new")).failed(UNREACHABLE);
    rig.patch("awsfargateprofile web", "spec: {roleName: admin}").failed(UNREACHABLE);
    rig.patch("awsfargateprofile web", "metadata: {labels: {team: shop}}").failed(UNREACHABLE);
    rig.patch("awsfargateprofile web --subresource=status", "status: {ready: true}").admitted();
    rig.patch("awsfargateprofile web", "metadata: {finalizers: [example.com/a, example.com/b]}").admitted();

    rig.kubectl("delete awsfargateprofile web --wait=false").admitted();
    rig.patch("awsfargateprofile web", "spec: {roleName: admin}").failed(UNREACHABLE);
    // A typed client may add zero values as it removes its finalizer.
    let finalized =
        with(rig.get("awsfargateprofile web"), "{metadata: {finalizers: [example.com/b]}, spec: {rolePath: ''}}");
    rig.send("replace", finalized).admitted();
    rig.patch("awsfargateprofile web", "metadata: {finalizers: null}").admitted();
    assert!(!rig.exists("awsfargateprofile web"));

    rig.start_server();
    rig.create(badly_tagged("new")).denied_by(TAGS);
}

#[test]
fn a_violation_that_was_already_stored_warns_and_a_new_one_denies() {
    let mut rig =
        Rig::with("packs: [capa]").start_after(|cluster| drop(cluster.create(badly_tagged("web")).admitted()));
    rig.patch("awsfargateprofile web", "spec: {additionalTags: {team: shop}}")
        .admitted()
        .warns(TAGS)
        .warns("aws:owner");

    let refusal = rig.patch("awsfargateprofile web", "spec: {additionalTags: {'aws:cost': high}}");
    let refusal = refusal.denied_by(TAGS).mentions("aws:cost").warns("aws:owner");
    assert!(!refusal.error.contains("aws:owner"), "{refusal}");

    rig.upgrade("config: {leniency: {enabled: false}}");
    rig.patch("awsfargateprofile web", "spec: {additionalTags: {team: web}}").denied_by(TAGS).mentions("aws:owner");
    rig.patch("awsfargateprofile web", "spec: {additionalTags: {'aws:owner': null}}").admitted().without_warnings();
}

#[test]
fn clusterctl_moves_a_cluster_away_and_back() {
    let rig = Rig::start(fixtures::config());
    fixtures::set_up_acme(&rig);
    let held = "metadata: {finalizers: [example.com/controller], annotations: {note: kept}}";
    rig.create(with(aws_cluster("shop"), held)).admitted();
    rig.create(with(profile("web"), held)).admitted();

    let cluster = "clusters.cluster.x-k8s.io shop -n org-acme";
    rig.patch(cluster, "spec: {paused: true}").admitted();
    let targets = ["awsfargateprofile web", "awsclusters.infrastructure.giantswarm.io shop -n org-acme", cluster];
    let copies = targets.map(|target| with(rig.get(target), "metadata: {resourceVersion: null, uid: null}"));

    for target in targets {
        let mut marked = rig.get(target);
        marked["metadata"]["annotations"] = json!({"clusterctl.cluster.x-k8s.io/delete-for-move": ""});
        let stored = rig.send("replace", &marked).without_warnings().object();
        assert_eq!(stored["metadata"]["annotations"], marked["metadata"]["annotations"]);
        rig.kubectl(&format!("delete {target} --wait=false")).admitted();
        if stored["metadata"]["finalizers"].is_array() {
            rig.patch(target, "metadata: {finalizers: null}").admitted();
        }
        assert!(!rig.exists(target));
    }

    for copy in copies.iter().rev() {
        assert_eq!(rig.create(copy).without_warnings().object()["spec"], copy["spec"]);
    }
    rig.patch(cluster, "spec: {paused: false}").admitted();
}

#[test]
fn references_may_dangle_in_a_velero_restore_and_in_a_dry_run() {
    let rig = Rig::start(fixtures::config());
    fixtures::set_up_acme(&rig);
    let backup = rig.send("create --dry-run=server", aws_cluster("shop")).object();
    let restored = with(backup.clone(), "metadata: {labels: {velero.io/restore-name: nightly}}");
    // Velero restores in alphabetical order, so an AWSCluster comes before its Organization.
    rig.kubectl("delete organization acme").admitted();
    let organizations = || rig.server().metric("infragate_cache_objects", &[("kind", "Organization")]);
    eventually("the cache has seen the deletion", || organizations() == 0.0);

    let (velero, jane) = (rig.as_user("system:serviceaccount:velero:velero", &[]), rig.as_user("jane", &[]));
    jane.send("create --dry-run=server", &backup).admitted().warns(ORGANIZATION_EXISTS);
    jane.create(&restored).denied_by(ORGANIZATION_EXISTS);
    velero.create(&backup).denied_by(ORGANIZATION_EXISTS);
    let invalid =
        with(restored.clone(), "metadata: {annotations: {alpha.node.giantswarm.io/terminate-unhealthy: maybe}}");
    velero.create(invalid).denied_by("giantswarm.awscluster.terminate-unhealthy");
    assert_eq!(velero.create(&restored).warns(ORGANIZATION_EXISTS).object()["spec"], backup["spec"]);
}

#[test]
fn warn_only_changes_and_blocks_nothing_even_while_down() {
    let mut rig = Rig::start("{packs: [capa], warnOnly: true}");
    let stored = rig.create(badly_tagged("web")).warns(TAGS).warns("capa.awsfargateprofile.default-name").object();
    assert_eq!(stored["spec"], badly_tagged("web")["spec"]);
    rig.patch("awsfargateprofile web", "spec: {roleName: admin}").admitted().warns("capa.awsfargateprofile.immutable");

    rig.stop_server();
    rig.create(badly_tagged("new")).admitted();
    rig.patch("awsfargateprofile web", "spec: {roleName: root}").admitted();
}

#[test]
fn exempt_namespaces_users_and_groups_pass_untouched_even_while_down() {
    let mut rig = Rig::start("{packs: [capa], exempt: {namespaces: [sandbox], users: [robot], groups: [on-call]}}");
    rig.namespace("sandbox");
    let exempt_requests_pass = |rig: &Rig| {
        let senders = [
            ("sandbox", rig.as_user("jane", &[])),
            ("default", rig.as_user("robot", &[])),
            ("default", rig.as_user("jane", &["on-call"])),
        ];
        for (namespace, user) in senders {
            let sent = in_namespace(namespace, badly_tagged("web"));
            assert_eq!(user.send("create --dry-run=server", &sent).without_warnings().object()["spec"], sent["spec"]);
        }
    };
    exempt_requests_pass(&rig);
    rig.as_user("jane", &["robot"]).create(badly_tagged("web")).denied_by(TAGS);

    rig.stop_server();
    exempt_requests_pass(&rig);
    rig.as_user("jane", &[]).create(profile("web")).failed(UNREACHABLE);
}

#[test]
fn the_emergency_switches_need_no_server_and_outlast_an_upgrade() {
    let mut rig = Rig::start("packs: [capa]");
    rig.namespace("other");
    let passes = |rig: &Rig| rig.api.post(&format!("{PROFILES}?dryRun=All"), badly_tagged("web")).status == 201;
    let elsewhere = in_namespace("other", badly_tagged("web"));

    rig.stop_server();
    assert!(!passes(&rig));
    rig.kubectl("label namespace default infragate.io/bypass=true").admitted();
    eventually("the namespace is bypassed", || passes(&rig));
    rig.create(&elsewhere).failed(UNREACHABLE);

    rig.kubectl("create clusterrolebinding off --clusterrole=infragate-bypass --serviceaccount=infragate:infragate")
        .admitted();
    eventually("the whole cluster is bypassed", || rig.send("create --dry-run=server", &elsewhere).succeeded);

    rig.upgrade("webhook: {timeoutSeconds: 9}");
    rig.send("create --dry-run=server", &elsewhere).admitted();
    rig.kubectl("delete clusterrolebinding off").admitted();
    eventually("the rules are back", || !rig.send("create --dry-run=server", &elsewhere).succeeded);
    rig.create(&elsewhere).denied_by(TAGS);
    assert!(passes(&rig));
}
