//! A Giant Swarm cluster's defaults form a chain of look-ups, any link of which `review` may lack.

use std::fs;

use serde_json::{Value, json};

use crate::support::run_with;

fn documents(yaml: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(yaml).unwrap()
}

fn example(name: &str) -> Vec<Value> {
    documents(&fs::read_to_string(format!("{}/examples/{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

/// The manifests with their defaults. None may be refused.
fn defaulted(manifests: &[&Value], flags: &[&str]) -> Vec<Value> {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": manifests});
    let ran = run_with(&[&["review", "--output=yaml", "-"], flags].concat(), list.to_string());
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    documents(&ran.stdout)
}

#[test]
fn any_part_of_a_cluster_is_reviewed_with_no_false_denial_and_no_guessed_default() {
    let folder = tempfile::tempdir().unwrap();
    let flag_with_file = |flag: &str, content: &Value| {
        let path = folder.path().join(format!("{flag}.json"));
        fs::write(&path, content.to_string()).unwrap();
        format!("--{flag}={}", path.display())
    };
    let settings = &example("values")[0]["config"]["giantswarm"];
    let config = flag_with_file("config", &json!({"packs": ["giantswarm"], "giantswarm": settings}));
    let mut stored = example("giantswarm/10-set-up");
    stored.push(stored.last().unwrap().clone());
    stored.last_mut().unwrap()["metadata"]["name"] = "v11.0.0".into();
    let objects = flag_with_file("objects", &json!({"apiVersion": "v1", "kind": "List", "items": stored}));
    let with_releases = [&config, &objects, "--complete=Release"];

    for release in ["", "11.0.0"] {
        let mut manifests = example("giantswarm/20-bare-cluster");
        for manifest in manifests.iter_mut().filter(|it| it["kind"] == "Cluster" || it["kind"] == "AWSControlPlane") {
            manifest["metadata"]["labels"]["release.giantswarm.io/version"] = release.into();
        }
        let whole = defaulted(&Vec::from_iter(&manifests), &with_releases);
        assert!(whole.last().unwrap()["spec"]["provider"]["availabilityZones"].is_array());

        for subset in 1..1_u32 << manifests.len() {
            let part: Vec<_> = (0..).zip(&manifests).filter(|(bit, _)| subset >> bit & 1 == 1).map(|it| it.1).collect();
            for object in [&with_releases[..1], &with_releases].into_iter().flat_map(|flags| defaulted(&part, flags)) {
                let expected = whole.iter().find(|it| it["kind"] == object["kind"]).unwrap();
                let mut overlaid = expected.clone();
                json_patch::merge(&mut overlaid["spec"], object.get("spec").unwrap_or(&json!({})));
                assert_eq!(&overlaid, expected, "among {part:?}");
            }
        }
    }
}
