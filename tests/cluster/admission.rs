//! Defaults and denials as the API server and kubectl see them, and requests that no API server would send.

use serde_json::{Value, json};

use crate::rig::fixtures::{self, PROFILES, aws_cluster, badly_tagged, creation, profile, with};
use crate::rig::{Outcome, Rig, Server, eventually};

const IMMUTABLE: &str = "capa.awsfargateprofile.immutable";

#[test]
fn a_bare_awscluster_is_defaulted_from_a_secret_a_release_and_a_cluster() {
    let rig = Rig::start(fixtures::config());
    fixtures::set_up_acme(&rig);

    let rehearsed = rig.send("apply --dry-run=server", aws_cluster("shop")).object();
    let stored = rig.apply(aws_cluster("shop")).without_warnings().object();
    let spec = json!({
        "cluster": {"description": "Unnamed cluster", "dns": {"domain": "clusters.example.net"}},
        "provider": {
            "credentialSecret": {"name": "acme-aws", "namespace": "org-acme"},
            "pods": {"cidrBlock": "100.64.0.0/16"},
            "region": "eu-west-1",
        },
    });
    assert_eq!((&stored["spec"], &rehearsed["spec"]), (&spec, &spec));
    assert_eq!(stored["metadata"]["labels"]["release.giantswarm.io/version"], "18.2.0");
    assert_eq!(stored["metadata"]["labels"]["aws-operator.giantswarm.io/version"], "13.2.4");
    assert_eq!(rig.apply(aws_cluster("shop")).object(), stored, "a second apply changes nothing");

    let annotation = |event: &Value| {
        let rules = event["annotations"]["giantswarm.infragate.io/mutated-by"].as_str()?;
        (event["objectRef"]["resource"] == "awsclusters").then(|| rules.to_owned())
    };
    let mut rules = None;
    eventually("the audit log has the mutation", || {
        rules = rig.audit_events().iter().find_map(annotation);
        rules.is_some()
    });
    let rules = rules.unwrap();
    assert!(rules.split(',').any(|rule| rule == "giantswarm.awscluster.credential-secret"), "{rules}");
    assert!(!rules.contains("pre-ha-master"), "a rule that changed nothing is in {rules}");

    rig.apply(aws_cluster("orphan")).denied_by("giantswarm.common.release-from-cluster").mentions("does not exist");
}

#[test]
fn a_changed_profile_is_refused_and_survives_a_forced_apply() {
    let rig = Rig::start("packs: [capa]");
    let stored = rig.apply(profile("web")).without_warnings().object();
    assert_eq!(stored["spec"]["profileName"], "default_web");

    let changed = with(badly_tagged("web"), "spec: {roleName: admin, subnetIDs: [subnet-1]}");
    for verb in ["apply", "apply --force", "apply --server-side --force-conflicts", "replace"] {
        let refusal = rig.send(verb, &changed).denied_by(IMMUTABLE).denied_by("capa.common.tags");
        refusal.mentions("spec.roleName").mentions("spec.subnetIDs");
    }
    assert_eq!(rig.get("awsfargateprofile web"), stored);

    rig.patch("awsfargateprofile web", "spec: {additionalTags: {team: shop}}").admitted();
    rig.create(badly_tagged("new")).denied_by("capa.common.tags").mentions("is invalid").mentions("aws:owner");
    rig.kubectl("delete awsfargateprofile web").admitted();
}

#[test]
fn odd_objects_and_v1beta1_reviews_get_ordinary_answers() {
    let rig = Rig::with("packs: [capa]").own_crds().start();
    let mistyped = rig.create(with(profile("typo"), "spec: {additionalTags: [team]}"));
    mistyped.denied_by("capa.common.tags").mentions("spec.additionalTags").mentions("list");

    let nested = format!("{}1{}", r#"{"a":"#.repeat(1000), "}".repeat(1000));
    let deep = with(profile("deep"), "spec: {unread: NESTED}").to_string().replace(r#""NESTED""#, &nested);
    let stored = rig.api.post(PROFILES, deep).success().body;
    assert!(stored.contains(&nested) && stored.contains("default_deep"));

    for phase in ["mutating", "validating"] {
        let target = format!("{phase}webhookconfiguration infragate");
        let mut registration = rig.get(&target);
        for webhook in registration["webhooks"].as_array_mut().unwrap() {
            webhook["admissionReviewVersions"] = json!(["v1beta1"]);
        }
        rig.send("replace", registration).admitted();
    }
    rig.await_webhooks();
    assert_eq!(rig.create(profile("old")).object()["spec"]["profileName"], "default_old");
    rig.patch("awsfargateprofile old", "spec: {roleName: admin}").denied_by(IMMUTABLE);
}

#[test]
fn every_route_answers_in_the_version_of_the_review() {
    let server = Server::alone("packs: [capa]", &[]);
    for version in ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"] {
        let review = with(creation(&badly_tagged("web")), json!({"apiVersion": version}));
        for route in ["/PHASE", "/packs/capa/PHASE", "/PHASE-infrastructure-cluster-x-k8s-io-v1beta2-awsfargateprofile"]
        {
            let answer = |phase| server.https.post(&route.replace("PHASE", phase), &review).success().json();
            let (mutated, validated) = (answer("mutate"), answer("validate"));
            for answer in [&mutated, &validated] {
                assert_eq!((&answer["apiVersion"], &answer["response"]["uid"]), (&json!(version), &json!("a-uid")));
            }
            assert_eq!(mutated["response"]["patchType"], "JSONPatch", "{route}");
            assert_eq!(validated["response"]["status"]["code"], 422, "{route}");
            assert!(validated["response"]["status"]["message"].as_str().unwrap().ends_with("[capa.common.tags]"));
        }
    }
    let unknown = creation(&with(badly_tagged("web"), "kind: Unheard"));
    assert_eq!(server.review("/mutate", unknown), json!({"uid": "a-uid", "allowed": true}));
}

#[test]
fn a_body_that_is_no_review_gets_400_and_the_reason() {
    let server = Server::alone("packs: [capa]", &[]);
    let review = creation(&profile("web"));
    let bodies = [
        (String::new(), "EOF"),
        ("kind: AdmissionReview".into(), "line 1"),
        (review.to_string()[..100].into(), "EOF"),
        ("[".repeat(100_000), "not an AdmissionReview"),
        (profile("web").to_string(), "kind must be AdmissionReview"),
        (with(review.clone(), "request: {uid: null}").to_string(), "request.uid"),
        (with(review.clone(), "apiVersion: admission.k8s.io/v2").to_string(), "apiVersion must be"),
    ];
    for (body, reason) in bodies {
        let response = server.https.post("/validate", body);
        assert!(response.status == 400 && response.body.contains(reason), "{reason}: {response:?}");
    }

    // With a uid, the refusal is itself a review.
    for (fault, field) in [("operation: PATCH", "request.operation"), ("object: 7", "request.object")] {
        let response = server.review("/validate", with(review.clone(), format!("request: {{{fault}}}")));
        assert_eq!((&response["allowed"], &response["status"]["code"]), (&json!(false), &json!(400)));
        assert!(response["status"]["message"].as_str().unwrap().contains(field), "{response}");
    }
    assert_eq!(server.https.get("/validate").status, 405);
    assert_eq!(server.review("/validate", review)["allowed"], true);
}

#[test]
fn nesting_as_deep_as_the_api_server_allows_is_answered() {
    let server = Server::alone("packs: [capa]", &[]);
    let nested = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    let allowed = |patch: &str| {
        let review = creation(&with(profile("web"), patch)).to_string().replace(r#""NESTED""#, &nested);
        server.review("/validate", review)["allowed"].take()
    };
    assert_eq!(allowed("{metadata: {managedFields: NESTED}, spec: {unread: NESTED}}"), true);
    assert_eq!(allowed("spec: {additionalTags: {team: NESTED}}"), false);
}

#[test]
fn a_bad_flag_stops_start_up_and_is_named() {
    let faults = [
        ("--no-such-flag", "--no-such-flag"),
        ("--packs=capa,kapa", "kapa"),
        ("--max-body-bytes=lots", "--max-body-bytes"),
        ("--shutdown-delay=-1s", "--shutdown-delay"),
        ("--feature-gates=EKS=maybe", "maybe"),
        ("--docker-cidr=10.0.0.0/33", "--docker-cidr"),
        ("--config=no-such-file.yaml", "no-such-file.yaml"),
        ("--config=-", "leniancy"),
        ("--log-level=info", "no-such.crt"),
    ];
    for (flag, named) in faults {
        let mut serve = Server::command("no-kubeconfig".as_ref(), 0);
        serve.args(["--tls-cert-file=no-such.crt", "--tls-key-file=no-such.key", flag]);
        Outcome::of(&mut serve, "leniancy: {enabled: false}").failed(named);
    }
}
