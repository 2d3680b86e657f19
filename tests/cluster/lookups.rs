//! Look-ups: fresh, cheap when warm, and never mistaken for "not found" when they fail.

use serde_json::{Value, json};

use crate::rig::fixtures::{self, AWS_CLUSTERS, CLUSTERS, aws_cluster, cluster, profile, with};
use crate::rig::{Network, Response, Rig, eventually};

const ACCOUNT: &str = "system:serviceaccount:infragate:infragate";
const SECRETS_ARE_FORBIDDEN: &str = "403: secrets is forbidden";
const SECRET: &str = "secret acme-aws -n org-acme";

fn rehearse(rig: &Rig, name: &str) -> Response {
    rig.api.post(&format!("{AWS_CLUSTERS}?dryRun=All"), aws_cluster(name))
}

fn credential(stored: Response) -> Value {
    stored.success().json()["spec"]["provider"]["credentialSecret"]["name"].take()
}

fn credential_secret(name: &str) -> Value {
    let labels = json!({"giantswarm.io/managed-by": "credentiald", "giantswarm.io/organization": "acme"});
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "org-acme", "labels": labels}})
}

fn cache(rig: &Rig, metric: &str, kind: &str) -> f64 {
    rig.server().metric(&format!("infragate_cache_{metric}"), &[("kind", kind)])
}

/// Leaves `acme` with no Secret, so that only a live read can tell which account is its own.
fn start_without_credential() -> Rig {
    let rig = Rig::with(fixtures::config()).values("webhook: {timeoutSeconds: 6}").start_after(|cluster| {
        fixtures::set_up_acme(cluster);
        cluster.kubectl(&format!("delete {SECRET}")).admitted();
    });
    assert_eq!(credential(rehearse(&rig, "shop")), "credential-default");
    rig
}

/// A webhook that overran its timeout would give 500, so a 503 has come in time.
#[track_caller]
fn assert_retryable(response: Response, cause: &str) {
    assert_eq!(
        (response.status, response.headers.get("retry-after").map(String::as_str)),
        (503, Some("1")),
        "{response:?}"
    );
    let status = response.json();
    let message = status["message"].as_str().unwrap();
    assert!(message.contains("could not look up") && message.contains(cause), "{message}");
    assert!(!message.contains("does not exist"), "{message}");
}

#[test]
fn an_api_server_that_is_down_or_slow_gives_a_retryable_refusal() {
    let rig = start_without_credential();
    for (network, cause) in [(Network::Stalled, "did not answer in time"), (Network::Down, "cannot be reached")] {
        rig.link.set(network);
        rig.create(credential_secret("acme-aws")).admitted();
        assert_retryable(rig.api.post(AWS_CLUSTERS, aws_cluster("shop")), cause);
        assert_eq!(rig.api.get(&format!("{AWS_CLUSTERS}/shop")).status, 404);

        rig.send("create --dry-run=server", profile("needs-no-look-up")).admitted();
        assert!(rig.server().is_ready());
        if network == Network::Down {
            eventually("the outage shows in the metrics", || cache(&rig, "healthy", "Secret") == 0.0);
        }

        rig.link.set(Network::Up);
        assert_eq!(credential(rehearse(&rig, "shop")), "acme-aws");
        eventually("the cache has caught up", || cache(&rig, "objects", "Secret") == 1.0);
        rig.kubectl(&format!("delete {SECRET}")).admitted();
        eventually("the cache follows again", || cache(&rig, "objects", "Secret") == 0.0);
    }
}

#[test]
fn a_kind_that_rbac_denies_gives_a_retryable_refusal() {
    let mut rig = start_without_credential();
    let granted = rig.get("clusterrole infragate")["rules"].take();
    let grant = |rig: &Rig, rules: Value, may_list_secrets: bool| {
        rig.patch("clusterrole infragate", json!({"rules": rules})).admitted();
        let can_i = format!("auth can-i list secrets --all-namespaces --as={ACCOUNT}");
        eventually("RBAC has changed", || rig.kubectl(&can_i).succeeded == may_list_secrets);
    };
    let others = granted.as_array().unwrap().iter().filter(|rule| rule["resources"] != json!(["secrets"]));
    grant(&rig, others.cloned().collect(), false);
    assert_retryable(rehearse(&rig, "shop"), SECRETS_ARE_FORBIDDEN);

    // A replica that starts now gets ready too, and only the rules that need Secrets refuse.
    rig.start_server();
    rig.create(credential_secret("acme-aws")).admitted();
    assert_retryable(rehearse(&rig, "shop"), SECRETS_ARE_FORBIDDEN);
    assert_eq!((cache(&rig, "healthy", "Secret"), cache(&rig, "healthy", "Release")), (0.0, 1.0));
    let explicit = with(aws_cluster("shop"), "spec: {provider: {credentialSecret: {name: own, namespace: org-acme}}}");
    rig.send("create --dry-run=server", explicit).admitted();

    grant(&rig, granted, true);
    assert_eq!(credential(rehearse(&rig, "shop")), "acme-aws");
    eventually("the cache has filled", || cache(&rig, "objects", "Secret") == 1.0);
}

#[test]
fn crds_that_are_installed_later_are_picked_up() {
    let rig = Rig::with(fixtures::config()).without_crds("").start();
    rig.install_crds(|name| name == "awsclusters.infrastructure.giantswarm.io");
    rig.namespace("org-acme");
    rig.create(aws_cluster("shop")).denied_by("giantswarm.common.release-from-cluster").mentions("does not exist");

    rig.install_crds(|name| name != "awsclusters.infrastructure.giantswarm.io");
    fixtures::set_up_acme(&rig);
    assert_eq!(credential(rig.api.post(AWS_CLUSTERS, aws_cluster("shop"))), "acme-aws");
    eventually("the new kinds are cached", || cache(&rig, "objects", "Release") == 1.0);
}

#[test]
fn an_awscluster_finds_the_cluster_created_just_before_it_500_times() {
    let rig = Rig::start(fixtures::config());
    fixtures::set_up_acme(&rig);
    let mut api = rig.api.connect().unwrap();
    for round in 0..500 {
        let name = format!("c{round}");
        api.request("POST", CLUSTERS, cluster(&name)).unwrap().success();
        let stored = api.request("POST", AWS_CLUSTERS, aws_cluster(&name)).unwrap().success().json();
        assert_eq!(stored["metadata"]["labels"]["release.giantswarm.io/version"], "18.2.0", "round {round}");
    }
}

#[test]
fn a_warm_server_asks_the_api_server_nothing_and_tells_no_secret() {
    const DATA: [&str; 2] = ["hunter2", "aHVudGVyMg"];
    let rig =
        Rig::with(fixtures::config()).flag("--log-level=debug").start_after(|cluster| fixtures::set_up_acme(cluster));
    // `apply` copies the data into an annotation as well.
    let with_data = |name| with(credential_secret(name), json!({"stringData": {"password": DATA[0]}}));
    rig.apply(with_data("acme-aws")).admitted();

    let requests = || {
        let is_ours = |event: &&Value| event["user"]["username"] == ACCOUNT && event["verb"] != "watch";
        rig.audit_events().iter().filter(is_ours).filter(|event| event["stage"] == "RequestReceived").count()
    };
    let before = requests();
    assert!(before > 0, "filling the caches shows in the audit log");
    for _ in 0..20 {
        assert_eq!(credential(rehearse(&rig, "shop")), "acme-aws");
    }
    assert_eq!(requests(), before);
    assert!(rig.server().metric("infragate_lookups_total", &[("kind", "Secret"), ("source", "cache")]) >= 20.0);
    assert_eq!(rig.server().metric("infragate_lookups_total", &[("source", "live")]), 0.0);

    rig.apply(with_data("acme-other")).admitted();
    rig.create(with(with_data("unrelated"), "metadata: {labels: null}")).admitted();
    eventually("only the credentials are cached", || cache(&rig, "objects", "Secret") == 2.0);
    let told = rig.create(aws_cluster("shop")).admitted().warns("org-acme/acme-other");
    for text in [told.to_string(), rig.server().logs(), rig.server().metrics()] {
        assert!(!DATA.iter().any(|data| text.contains(data)), "{text}");
    }
}
