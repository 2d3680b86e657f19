//! What each format shows, and what it never does.

use std::process::Command;

use serde_json::{Value, json};

use super::{Project, RESERVED_TAG, profile};
use crate::support::{finish, infragate};

pub const FORMATS: [&str; 7] = ["text", "json", "yaml", "sarif", "junit", "github", "markdown"];

fn sample() -> Project {
    Project::new().with("a.yaml", format!("{}---\n{}", profile("web", RESERVED_TAG), profile("jobs", "")))
}

/// A denial, a warning, something unchecked and an error, with text that would like to be more than text.
fn hostile() -> Project {
    let tags = r#"additionalTags: {"\n::error::x\e[2J\u202e\uffff\0<a>&]]>[b](c)%0A": "v"}"#;
    let unserved = profile(r#""\n::stop-commands::<b>\e""#, "").replace("v1beta2", "v1");
    Project::new()
        .with("in/a, b%:\n\u{1b}é.yaml", format!("{}---\n{unserved}---\n[\u{1b}[2J", profile("web", tags)))
        .with("in/warned.yaml", profile("warned", "").replace("AWSFargateProfile", "AWSCluster"))
}

/// Runs a script of `tests/cli/review` on a report, and returns the JSON that it prints.
fn load_with(script: &str, report: &str) -> Value {
    let project = Project::new().with("report", report);
    let script = format!("{}/tests/cli/review/{script}", env!("CARGO_MANIFEST_DIR"));
    finish(Command::new("python3").arg(script).arg(project.0.path().join("report"))).json()
}

#[test]
fn text_lists_a_repeated_warning_in_lines_and_shows_every_denial_in_full() {
    let profiles = Vec::from_iter((0..12).map(|number| profile(&format!("p{number}"), RESERVED_TAG)));
    let project = Project::new().with("a.yaml", profiles.join("---\n"));
    let denied = project.review("--packs capa a.yaml").stdout;
    assert_eq!(denied.matches("  = help: ").count(), 12, "{denied}");

    let warned = project.with("warn.yaml", "warnOnly: true").review("--packs capa --config warn.yaml a.yaml").stdout;
    let (in_full, listed) = warned.split_once("2 more findings like the one above [capa.common.tags]:\n").unwrap();
    assert_eq!(in_full.matches("warning[capa.common.tags]").count(), 10, "{warned}");
    for (line, start) in
        listed.lines().zip(["- a.yaml:98:5: CREATE of AWSFargateProfile default/p10: ", "- a.yaml:107:5: "])
    {
        assert!(line.starts_with(start) && line.contains("spec.additionalTags[aws:team]"), "{line}");
    }
}

#[test]
fn text_reads_like_a_compiler() {
    let expected = r#"Creates 1 pool; updates 1 pool; replaces no machine

cluster default/prod
  create  pool jobs
          - the AWSFargateProfile is created (a.yaml:11)
  update  pool web
          - roleName changes from a to b; CAPA's webhook refuses this change (a.yaml:8)

updated AWSFargateProfile default/web
created AWSFargateProfile default/jobs

defaults for AWSFargateProfile default/jobs (a.yaml:11)
  metadata.labels[cluster.x-k8s.io/cluster-name] set to "prod" [capa.awsfargateprofile.cluster-label]
  spec.profileName set to "default_jobs" [capa.awsfargateprofile.default-name]

error[capa.awsfargateprofile.immutable]: spec.roleName: cannot be changed from "a" to "b"
 --> a.yaml:8:3
  |
8 |   roleName: b
  |   ^^^^^^^^^^^ UPDATE of AWSFargateProfile default/web
  |
  = help: Restore the value, or create a new profile.

2 objects had no schema. Pass the CRDs with --crds; `infragate crds` exports a cluster's.
2 objects: 1 denied, 1 allowed
"#;
    let project = Project::new()
        .with("old.yaml", profile("web", "roleName: a"))
        .with("a.yaml", format!("{}---\n{}", profile("web", "\nroleName: b"), profile("jobs", "")));
    assert_eq!(project.review("--old old.yaml a.yaml").stdout, expected);
    let forced =
        finish(infragate(&["review", "a.yaml"]).current_dir(project.0.path()).env_clear().env("CLICOLOR_FORCE", "1"));
    assert!(forced.stdout.contains("\u{1b}[1m"));
}

#[test]
fn json_has_the_documented_shape() {
    fn keys(value: &Value) -> Value {
        match value {
            Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), keys(value))).collect(),
            Value::Array(items) => items.iter().take(1).map(keys).collect(),
            _ => Value::Null,
        }
    }
    let documented = include_str!("../../../docs/reference/review-output.md").split("```json").nth(1).unwrap();
    let documented: Value = documented.split("```").next().unwrap().parse().unwrap();
    let project = sample().with("b.yaml", "[").with("old.yaml", "");
    assert_eq!(keys(&project.review("-o json --old old.yaml a.yaml b.yaml").json()), keys(&documented));
}

#[test]
fn yaml_is_the_defaulted_manifests_and_defaults_no_further() {
    let project = sample();
    let ran = project.review("-o yaml a.yaml");
    assert!(ran.code == 1 && ran.stderr.contains("capa.common.tags"), "{}", ran.stderr);
    let objects: Vec<Value> = serde_saphyr::from_multiple(&ran.stdout).unwrap();
    assert_eq!(objects[1]["spec"], json!({"clusterName": "prod", "profileName": "default_jobs"}));
    assert_eq!(project.with("b.yaml", &ran.stdout).review("-o yaml b.yaml").stdout, ran.stdout);
}

#[test]
fn sarif_is_valid_under_its_schema() {
    let ran = hostile().review("-o sarif in");
    assert_eq!(load_with("sarif_errors.py", &ran.stdout), json!([]));
    assert_ne!(load_with("sarif_errors.py", &ran.stdout.replace("\"note\"", "\"notice\"")), json!([]));
    let run = &ran.json()["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    let result = &run["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("capa.common.tags"), &json!("error")));
    assert!(!result["message"]["text"].as_str().unwrap().contains("[b](c)"));
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "in/a%2C%20b%25%3A%0A%1B%C3%A9.yaml");
    assert_eq!(location["region"]["startLine"], 7);
}

#[test]
fn junit_loads_in_a_real_parser() {
    let results = |arguments| load_with("junit_results.py", &hostile().review(arguments).stdout);
    assert_eq!(results("-o junit in"), json!([["Error"], ["Failure"], ["Skipped"], []]));
    assert_eq!(results("-o junit --strict in"), json!([["Error"], ["Failure"], ["Failure"], ["Failure"]]));
}

#[test]
fn github_gets_one_command_for_each_finding() {
    let stdout = hostile().review("-o github in").stdout;
    let starts = [
        r"::error file=in/a%2C b%25%3A\n\u{1b}é.yaml,line=16,",
        r"::error file=in/a%2C b%25%3A\n\u{1b}é.yaml,line=7,col=20,title=capa.common.tags::CREATE of",
        "::notice ",
        "::warning ",
        "::warning ",
        "3 objects had no schema.",
        "3 objects: ",
    ];
    assert_eq!(stdout.lines().count(), starts.len(), "{stdout}");
    assert!(stdout.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{stdout}");
    assert!(stdout.contains("%250A"));
}

#[test]
fn no_format_lets_manifests_drive_a_terminal_or_start_a_line() {
    for format in FORMATS {
        let ran = hostile().review(&format!("-o {format} in"));
        let output = ran.stdout + &ran.stderr;
        assert!(!output.contains(['\u{1b}', '\0']), "{format}: {output:?}");
        assert!(format == "yaml" || !output.contains('\u{202e}'), "{format}: {output:?}");
        assert!(!output.contains("\n::error::") && !output.contains("\n::stop"), "{format}: {output}");
    }
}

#[test]
fn no_format_shows_a_secret() {
    let secret = r#"{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"},"stringData":{"key":"hunter2"}}"#;
    let denied = json!(serde_saphyr::from_str::<Value>(&profile("web", RESERVED_TAG)).unwrap());
    let project = Project::new()
        .with("in/list.json", format!(r#"{{"apiVersion":"v1","kind":"List","items":[{secret},{denied},{secret}]}}"#))
        .with("in/broken.yaml", "kind: Secret\nstringData:\n  key: hunter2: x\n---\ndata:\n  key: *hunter2\n")
        .with("in/tagged.yaml", "kind: Secret\ndata: {key: !!int hunter2}");
    for format in FORMATS {
        let ran = project.review(&format!("-o {format} in"));
        let output = ran.stdout + &ran.stderr;
        assert!(output.contains("capa.common.tags") && output.contains("broken.yaml:3"), "{format}: {output}");
        assert!(!output.contains("hunter2"), "{format}: {output}");
    }
}
