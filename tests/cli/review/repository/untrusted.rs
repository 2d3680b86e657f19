//! A change cannot switch off its own gate, run a program, or have a secret or a file of the machine shown.

use std::os::unix::fs::symlink;

use super::flux::fleet;
use super::{CLUSTER, DELETION_DENIED, Project, ROLE_DENIED, config_map, web};
use crate::support::{finish, infragate};

const KUSTOMIZE: &str = "--base main --kustomize";
const SETTINGS: &str = ".infragate.yaml";
const FORMATS: [&str; 7] = ["text", "markdown", "json", "yaml", "sarif", "junit", "github"];

impl Project {
    /// Checks the exit status in every format, and that no format shows `text`.
    #[track_caller]
    fn never_shows(&self, arguments: &str, code: i32, text: &str) {
        for format in FORMATS {
            let ran = self.review(&format!("-o {format} {arguments}"));
            let printed = ran.stdout + &ran.stderr;
            assert!(ran.code == code && !printed.contains(text), "{format} exits with {}:\n{printed}", ran.code);
        }
    }
}

#[test]
fn settings_come_from_the_base_and_their_edits_are_reported() {
    let project = || {
        let project = Project::new().with(SETTINGS, "config: rules.yaml\n").with("rules.yaml", "warnOnly: false\n");
        project.with("shop.yaml", CLUSTER).with("docs/a.md", "").merged().without("shop.yaml")
    };
    for (file, content) in [(SETTINGS, "paths: [docs]"), (SETTINGS, "exclude: ['*']"), ("rules.yaml", "warnOnly: true")]
    {
        let edited = project().with(file, content).commit();
        let expected = [DELETION_DENIED[0], &format!("{file} warning review.settings")];
        edited.judges("--base main", 1, &expected);
        edited.judges("--base main --config rules.yaml", 1, &expected);
        assert_eq!(finish(infragate(&["review"]).current_dir(edited.path("")).env("CI", "true")).code, 1);
        // On a laptop, whoever edits the settings wants to try them.
        assert_eq!(finish(infragate(&["review"]).current_dir(edited.path(""))).code, 0);
    }
    project().without(SETTINGS).judges(
        "--base main",
        1,
        &[DELETION_DENIED[0], ".infragate.yaml warning review.settings"],
    );
}

#[test]
fn an_old_branch_is_judged_by_the_newest_settings() {
    let project = Project::new().with(SETTINGS, "config: {warnOnly: true}").with("web.yaml", web("a")).merged();
    let project = project.git("checkout main").with(SETTINGS, "").commit().git("checkout change");
    project.with("web.yaml", web("b")).judges("--base main", 1, ROLE_DENIED);
}

#[test]
fn a_change_cannot_loosen_the_crds_that_it_is_checked_against() {
    let crd = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boxes.acme.example}
spec:
  group: acme.example
  scope: Namespaced
  names: {kind: Box, plural: boxes}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
";
    let project = Project::new().with(SETTINGS, "crds: [crds.yaml]\n").with("crds.yaml", crd).merged();
    let project = project.with("box.yaml", "{apiVersion: acme.example/v1, kind: Box, metadata: {name: a}, size: big}");
    let expected = ["a denial schema.type", "crds.yaml warning review.settings"];
    project.replacing("crds.yaml", "integer", "string").judges("--base main", 1, &expected);
}

#[test]
fn settings_that_would_fail_every_later_change_are_refused() {
    let project = || Project::new().with(SETTINGS, "config: rules.yaml").with("rules.yaml", "").merged();
    for (file, content) in [(SETTINGS, "pahts: [a]"), (SETTINGS, "crds: [missing]"), ("rules.yaml", "packs: [gaurd]")] {
        let report =
            project().with(file, content).judges("--base main", 2, &[&format!("{file} warning review.settings")]);
        assert!(report["errors"].to_string().contains("the change breaks the settings"), "{report}");
    }
}

#[test]
fn no_path_or_link_leads_out_of_the_repository() {
    let outside = Project::new().with("a.yaml", web("private")).with("kustomization.yaml", "resources: [a.yaml]");
    let name = outside.path("").file_name().unwrap().display().to_string();
    let project = || Project::new().with("shop.yaml", CLUSTER).merged();
    let refuses = |project: Project| {
        assert!(project.review(KUSTOMIZE).stderr.contains("leads out of the repository"));
        let ran = project.review(&format!("-o yaml {KUSTOMIZE}"));
        assert!(ran.code == 2 && !(ran.stdout + &ran.stderr).contains("private"));
    };
    for (link, target) in [("a.yaml", outside.path("a.yaml")), ("folder", format!("../{name}").into())] {
        let linked = project();
        symlink(target, linked.path(link)).unwrap();
        refuses(linked.commit());
    }
    for kustomization in [
        format!("resources: [../../{name}]"),
        format!("Resources: [{}]", outside.path("a.yaml").display()),
        format!("configMapGenerator: [{{name: a, files: [key=../../{name}/a.yaml]}}]"),
        format!("patches: [{{path: ../../{name}/a.yaml}}]"),
    ] {
        refuses(project().with("app/kustomization.yaml", kustomization));
    }
}

#[test]
fn a_link_within_the_repository_is_followed_on_both_sides() {
    let project =
        Project::new().with(SETTINGS, "paths: [prod]").with("shared/web.yaml", web("a")).with("prod/a.md", "");
    symlink("../shared", project.path("prod/shared")).unwrap();
    project.merged().with("shared/web.yaml", web("b")).judges("--base main", 1, ROLE_DENIED);
}

#[test]
fn a_remote_base_is_fetched_only_if_the_bases_settings_allow_it() {
    let remote = Project::new().with("kustomization.yaml", "resources: [web.yaml]").with("web.yaml", web("a")).merged();
    let objects_with = |before: &str| {
        let project = Project::new().with(SETTINGS, before).merged().with(SETTINGS, "remoteBases: true");
        let project =
            project.with("app/kustomization.yaml", "resources: ['https://git.example/acme/base.git?ref=main']");
        let mut command = infragate(&["review", "--base", "main", "--kustomize", "-o", "json"]);
        // Git reads this address from the folder.
        let alias = format!("url.{}.insteadOf", remote.path("").display());
        command.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_KEY_0", alias);
        command.env("GIT_CONFIG_VALUE_0", "https://git.example/acme/base.git").env("GIT_ALLOW_PROTOCOL", "file");
        let report = finish(command.current_dir(project.path(""))).json();
        Vec::from_iter(report["objects"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()))
    };
    assert_eq!(objects_with(""), ["app/kustomization.yaml", SETTINGS]);
    assert_eq!(objects_with("remoteBases: true"), ["web"]);
}

#[test]
fn no_plug_in_and_no_helm_is_run() {
    let project = Project::new().merged();
    let plug_in = "apiVersion: acme.example/v1\nkind: Run\nmetadata:\n  name: a\n  annotations:\n    \
        config.kubernetes.io/function: 'exec: {path: ./run.sh}'\n";
    let script = format!("#!/bin/sh\ntouch {}\n", project.path("ran").display());
    let project = project.with("app/run.yaml", plug_in).with("app/run.sh", script).with("app/web.yaml", web("a"));
    project.shell("chmod +x app/run.sh");
    let kustomization = "resources: [web.yaml]\ngenerators: [run.yaml]\nhelmCharts: [{name: a}]\n";
    let project = project.with("app/kustomization.yaml", kustomization);
    let report = project.judges(KUSTOMIZE, 0, &["app/kustomization.yaml unchecked review.opaque"]);
    assert!(report["summary"]["allowed"] == 1 && !project.path("ran").exists());
}

#[test]
fn a_generated_secret_is_never_shown() {
    let generator = |literals| format!("secretGenerator: [{{name: keys, literals: [{literals}]}}]");
    let project = Project::new().merged().with("app/kustomization.yaml", generator("word=hunter2"));
    // The second is the first in base64.
    ["hunter2", "aHVudGVyMg"].iter().for_each(|text| project.never_shows(KUSTOMIZE, 0, text));
    project.with("app/kustomization.yaml", generator("hunter2")).never_shows(KUSTOMIZE, 1, "hunter2");
}

#[test]
fn nor_is_one_that_kustomize_copies_into_another_object() {
    let resources = "resources: [web.yaml]\n";
    let copying = "secretGenerator: [{name: keys, literals: [word=hunter2]}]\nreplacements:\n\
        - source: {kind: Secret, fieldPath: data.word}\n  targets: [{select: {name: web}, fieldPaths: [spec.roleName]}]\n";
    let project = Project::new().with("app/web.yaml", web("a")).with("app/kustomization.yaml", resources).merged();
    let project = project.with("app/kustomization.yaml", format!("{resources}{copying}"));
    project.judges(KUSTOMIZE, 1, ROLE_DENIED);
    project.never_shows(KUSTOMIZE, 1, "aHVudGVyMg");
}

#[test]
fn the_value_of_a_variable_is_never_shown() {
    let spec = "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";
    let project = fleet(spec, "a").merged().with("shop/web.yaml", web("${role}"));
    let project = project.with("shop/named.yaml", config_map("of-${role}", "a: '${role}'"));
    let project = project.with("shop/more.yaml", web("a").replace("web", "${role}"));
    let arguments = format!("{KUSTOMIZE} --var role=hunter2");
    project.never_shows(&arguments, 1, "hunter2");
    assert!(project.review(&arguments).stdout.contains(r#"cannot be changed from "a" to "${role}""#));
    let ran = project.review("--var hunter2");
    assert!(ran.code == 2 && !ran.stderr.contains("hunter2"), "{}", ran.stderr);
}

#[test]
fn the_value_of_a_variable_is_not_shown_in_the_impact() {
    let manifests = include_str!("../../../cluster/guard/ec2.yaml").replace("ec2-md", "${pool}");
    let project = Project::new().merged().with("ec2.yaml", manifests);
    let arguments = "--packs guard --base main --var pool=hunter2";
    project.never_shows(arguments, 0, "hunter2");
    assert!(project.review(&format!("-o json {arguments}")).json()["impact"].to_string().contains("${pool}"));
}
