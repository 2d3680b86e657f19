//! The server as an operator meets it: logs, metrics, limits, shutdown and client certificates.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::rig::fixtures::{self, aws_cluster, badly_tagged, creation, profile, with};
use crate::rig::{Authority, Client, Connection, Rig, Server, eventually};

const MAX_BODY: usize = 7 << 20;

/// A request whose body the server is waiting for.
fn begin_request(server: &Server, length: usize) -> Connection {
    let mut connection = server.https.connect().unwrap();
    connection.send_head("POST", "/validate", &format!("Content-Length: {length}\r\nExpect: 100-continue")).unwrap();
    assert_eq!(connection.response().unwrap().status, 100);
    connection
}

#[test]
fn each_denial_and_mutation_is_one_log_line_without_the_object() {
    let server = Server::alone("packs: [capa]", &["--log-level=debug"]);
    let object =
        with(badly_tagged("web\n{\"message\":\"denied\"}\u{1b}[2J"), "spec: {additionalTags: {note: private?}}");
    server.review("/validate", creation(&profile("fine")));
    server.review("/mutate", creation(&object));
    server.review("/validate", creation(&object));
    eventually("the last line is written", || !server.logged("denied").is_empty());

    for (message, rule) in [("mutated", "capa.awsfargateprofile.default-name"), ("denied", "capa.common.tags")] {
        let [line] = &server.logged(message)[..] else { panic!("not one line for {message}") };
        assert_eq!((&line["kind"], &line["user"]), (&json!("AWSFargateProfile"), &json!("jane")));
        assert!(line["rules"].as_str().unwrap().contains(rule), "{line}");
        assert!(!line["name"].as_str().unwrap().contains(char::is_control), "{line}");
    }
    let logs = server.logs();
    assert!(logs.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()), "{logs}");
    assert!(!logs.contains("private") && !logs.contains("fine"), "{logs}");
}

#[test]
fn metrics_count_outcomes_under_our_names_and_upstreams() {
    let server = Server::alone(fixtures::config(), &[]);
    server.review("/mutate", creation(&profile("web")));
    server.review("/validate", creation(&profile("web")));
    server.review("/validate", creation(&badly_tagged("web")));
    assert_eq!(server.review("/mutate/v1alpha3/awscluster", creation(&aws_cluster("shop")))["status"]["code"], 503);
    assert_eq!(server.https.post("/mutate/v1alpha3/awscluster", "{").status, 400);

    for outcome in ["mutated", "allowed", "denied"] {
        let labels = [("kind", "AWSFargateProfile"), ("outcome", outcome)];
        assert_eq!(server.metric("infragate_requests_total", &labels), 1.0, "{outcome}");
        assert_eq!(server.metric("infragate_request_duration_seconds_count", &labels), 1.0, "{outcome}");
    }
    assert_eq!(server.metric("infragate_requests_total", &[("kind", "AWSCluster"), ("outcome", "error")]), 1.0);
    assert_eq!(server.metric("infragate_findings_total", &[("rule", "capa.common.tags"), ("result", "denial")]), 1.0);
    assert_eq!(server.metric("infragate_lookups_total", &[("kind", "Cluster"), ("outcome", "failed")]), 1.0);
    assert_eq!(server.metric("infragate_rejections_total", &[("reason", "malformed")]), 1.0);
    assert!(server.metric("infragate_certificate_expiry_timestamp_seconds", &[]) > 2e9);

    let upstreams = [
        ("requests_total", 2.0),
        ("request_duration_seconds_count", 2.0),
        ("requests_successful_total", 0.0),
        ("requests_rejected_total", 1.0),
        ("requests_invalid_total", 1.0),
        ("errors_total", 1.0),
    ];
    for (name, count) in upstreams {
        let name = format!("aws_admission_controller_webhook_{name}");
        assert!(server.metrics().contains(&name), "{name}");
        assert_eq!(server.metric(&name, &[("webhook", "mutating"), ("resource", "awscluster")]), count, "{name}");
    }
}

#[test]
fn an_answer_that_leaves_the_body_unread_says_that_the_connection_ends() {
    let server = Server::alone("packs: [capa]", &[]);
    for (method, path, status) in [("POST", "/nowhere", 404), ("PUT", "/validate", 405)] {
        let mut connection = server.https.connect().unwrap();
        connection.send_head(method, path, "Content-Length: 2").unwrap();
        let response = connection.response().unwrap();
        assert_eq!((response.status, response.headers["connection"].as_str()), (status, "close"));
    }
}

#[test]
fn no_client_can_add_a_series() {
    let server = Server::alone("packs: [capa]", &[]);
    let series_after = |word: &str| {
        let tagged = with(profile(word), json!({"spec": {"additionalTags": {format!("aws:{word}"): word}}}));
        let sender = json!({"request": {"namespace": word, "userInfo": {"username": word}}});
        server.review("/validate", with(creation(&tagged), sender));
        server.review("/validate", creation(&json!({"apiVersion": format!("{word}/{word}"), "kind": word})));
        server.review("/validate", with(creation(&tagged), json!({"request": {"operation": word}})));
        assert_eq!(server.https.post(&format!("/packs/{word}/validate"), creation(&tagged)).status, 404);
        let metrics = server.metrics();
        assert!(!metrics.contains(word), "{metrics}");
        metrics.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!(series_after("aardvark"), series_after("zebra"));
}

#[test]
fn a_body_of_7_mib_is_served_and_a_larger_one_is_refused_unread() {
    let server = Server::alone("packs: [capa]", &[]);
    let review = creation(&profile("web")).to_string();
    let largest = format!("{review}{}", " ".repeat(MAX_BODY - review.len()));
    assert_eq!(server.review("/validate", &largest)["allowed"], true);

    let mut declared = server.https.connect().unwrap();
    declared.send_head("POST", "/validate", &format!("Content-Length: {}", MAX_BODY + 1)).unwrap();
    let mut chunked = server.https.connect().unwrap();
    chunked.send_head("POST", "/validate", "Transfer-Encoding: chunked").unwrap();
    chunked.send(format!("{:x}\r\n{largest} \r\n", MAX_BODY + 1).as_bytes()).unwrap();
    for response in [declared.response().unwrap(), chunked.response().unwrap()] {
        assert!(response.status == 413 && response.body.contains("7340032 bytes"), "{response:?}");
    }

    let strict = Server::alone("packs: [capa]", &["--max-body-bytes=1024"]);
    assert_eq!(strict.https.post("/validate", &largest[..1024]).status, 200);
    assert_eq!(strict.https.post("/validate", &largest[..1025]).status, 413);
}

#[test]
fn large_bodies_that_stall_do_not_crowd_out_ordinary_ones() {
    let server = Server::alone("packs: [capa]", &[]);
    let stall = |_| {
        let mut connection = begin_request(&server, MAX_BODY);
        connection.send(&[b' '; 40_000]).unwrap();
        connection
    };
    let mut stalled: Vec<_> = (0..3).map(stall).collect();
    assert_eq!(server.review("/validate", creation(&profile("web")))["allowed"], true);

    let responses = stalled.iter_mut().map(|connection| connection.response().unwrap());
    let mut ends: Vec<_> = responses.map(|end| (end.status, end.headers.contains_key("retry-after"))).collect();
    ends.sort_unstable();
    assert_eq!(ends, [(408, false), (408, false), (429, true)]);

    let review = creation(&profile("web")).to_string();
    assert_eq!(server.review("/validate", format!("{review}{}", " ".repeat(1 << 20)))["allowed"], true);
}

#[test]
fn an_object_with_too_many_values_is_refused_unless_rules_only_warn() {
    let mut crowded = profile("web");
    crowded["spec"]["padding"] = vec![0; 200_000].into();
    let answer = |config| Server::alone(config, &[]).review("/validate", creation(&crowded));
    assert_eq!(answer("packs: [capa]")["status"]["code"], 413);
    let warned = answer("warnOnly: true");
    assert!(warned["allowed"] == true && warned["warnings"].to_string().contains("no rule ran"), "{warned}");
}

#[test]
fn after_sigterm_it_is_unready_and_serves_on_with_connection_close() {
    let mut rig = Rig::with("packs: [capa]").flag("--shutdown-delay=1h").start();
    let server = rig.take_server();
    let mut kept = server.https.connect().unwrap();
    let mut connection_header = || {
        let response = kept.request("POST", "/validate", creation(&profile("web"))).unwrap();
        response.success().headers.remove("connection")
    };
    assert_eq!(connection_header(), None);

    server.terminate();
    eventually("infragate is unready", || !server.is_ready());
    assert_eq!(connection_header().as_deref(), Some("close"));
    assert_eq!(server.http.get("/healthz").status, 200);
    assert_eq!(rig.create(profile("web")).object()["spec"]["profileName"], "default_web");
}

#[test]
fn after_the_delay_it_finishes_what_is_in_flight_and_exits() {
    let mut server = Server::alone("packs: [capa]", &["--shutdown-delay=0s"]);
    let review = creation(&profile("web")).to_string();
    let mut idle = server.https.connect().unwrap();
    idle.request("GET", "/healthz", "").unwrap().success();
    let mut in_flight = begin_request(&server, review.len());

    server.terminate();
    idle.response().expect_err("an idle connection is closed");
    in_flight.send(review.as_bytes()).unwrap();
    assert_eq!(in_flight.response().unwrap().success().json()["response"]["allowed"], true);
    eventually("infragate exits", || server.exit_status().is_some());
    assert_eq!(server.exit_status().unwrap().code(), Some(0));
}

#[test]
fn a_client_ca_admits_only_the_api_server() {
    let (clients, folder) = (Authority::new("clients"), TempDir::new().unwrap());
    let write = |name: &str, content: String| {
        fs::write(folder.path().join(name), content).unwrap();
        folder.path().join(name).display().to_string()
    };
    let own = clients.issue();
    let user = json!({"client-certificate": write("crt", own.certificate), "client-key": write("key", own.key)});
    let kubeconfig = json!({"apiVersion": "v1", "kind": "Config", "users": [{"name": "*", "user": user}]});
    let version = "apiserver.config.k8s.io/v1";
    let credentials = json!({"apiVersion": version, "kind": "WebhookAdmissionConfiguration", "kubeConfigFile": write("kubeconfig", kubeconfig.to_string())});
    let plugins = ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"]
        .map(|name| json!({"name": name, "configuration": credentials}));
    let admission = json!({"apiVersion": version, "kind": "AdmissionConfiguration", "plugins": plugins});

    let rig = Rig::with("packs: [capa]")
        .flag(format!("--client-ca-file={}", write("ca", clients.pem())))
        .apiserver_flag(format!("--admission-control-config-file={}", write("admission", admission.to_string())))
        .start();
    rig.create(badly_tagged("web")).denied_by("capa.common.tags");

    let (anonymous, foreign) = (&rig.server().https, Authority::new("others").issue());
    let stranger = Client::https_as(anonymous.address, &rig.authority.pem(), &foreign.certificate, &foreign.key);
    for client in [anonymous, &stranger] {
        client.request("POST", "/validate", creation(&profile("web"))).expect_err("the handshake fails");
    }
    let handshakes = || rig.server().metric("infragate_rejections_total", &[("reason", "handshake")]);
    eventually("both are counted", || handshakes() == 2.0);
}
