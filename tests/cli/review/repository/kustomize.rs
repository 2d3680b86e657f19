//! `--kustomize`

use std::env;
use std::os::unix::fs::symlink;

use super::{BOTH_DELETED, CLUSTER, DELETION_DENIED, Project, ROLE_DENIED, finding, place, web};
use crate::support::{finish, infragate};

const KUSTOMIZE: &str = "--base main --kustomize";
const OVERLAY: &str = "prod/kustomization.yaml";

fn overlay() -> Project {
    Project::new()
        .with("base/kustomization.yaml", "resources:\n- shop.yaml\n- web.yaml\n")
        .with("base/shop.yaml", CLUSTER)
        .with("base/web.yaml", web("a"))
        .with(OVERLAY, "namespace: prod\nresources: [../base]\n")
}

#[test]
fn either_program_builds_the_overlay_and_not_its_base() {
    let project = overlay().merged().with("base/web.yaml", web("b"));
    let review_with = |programs: &[&str]| {
        let bin = Project::new();
        for name in programs {
            let found = env::split_paths(&env::var_os("PATH").unwrap()).map(|it| it.join(name)).find(|it| it.is_file());
            symlink(found.unwrap_or_else(|| panic!("{name} is not on the PATH")), bin.path(name)).unwrap();
        }
        let mut command = infragate(&["review", "--base", "main", "--kustomize", "-o", "json"]);
        finish(command.current_dir(project.path("")).env("PATH", bin.path("")))
    };
    for program in ["kustomize", "kubectl"] {
        let report = review_with(&["git", program]).json();
        assert_eq!(report["summary"]["objects"], 2, "{program}: {report}");
        assert_eq!(report["objects"][0]["namespace"], "prod");
        assert_eq!(finding(&report)["rule"], "capa.awsfargateprofile.immutable");
        assert_eq!(place(finding(&report)), "base/web.yaml:7");
    }
    review_with(&["git"]).assert_unusable("needs `kustomize` or `kubectl` on the PATH");
}

#[test]
fn a_finding_points_at_the_patch_that_sets_the_value() {
    let json_patch =
        "- target: {name: web}\n  patch: |\n    - op: replace\n      path: /spec/roleName\n      value: b\n";
    for (patch, expected) in [("- path: role.yaml\n", "prod/role.yaml:7"), (json_patch, "prod/kustomization.yaml:8")] {
        let project = overlay().with("prod/role.yaml", web("b")).merged();
        let project = project.replacing(OVERLAY, "base]\n", &format!("base]\npatches:\n{patch}"));
        assert_eq!(place(finding(&project.judges(KUSTOMIZE, 1, ROLE_DENIED))), expected);
    }
}

#[test]
fn what_a_kustomization_drops_or_renames_is_deleted() {
    let project = overlay().merged().replacing("base/kustomization.yaml", "- shop.yaml\n", "");
    assert_eq!(place(finding(&project.judges(KUSTOMIZE, 1, DELETION_DENIED))), "base/shop.yaml:2");
    overlay().merged().replacing(OVERLAY, "prod", "production").judges(KUSTOMIZE, 1, BOTH_DELETED);
    // The base does not start to be applied in the overlay's place.
    overlay().with(OVERLAY, "resources: [../base]").merged().without(OVERLAY).judges(KUSTOMIZE, 1, BOTH_DELETED);
}

#[test]
fn overlays_that_make_the_same_objects_do_not_stand_in_for_each_other() {
    let project = overlay().with("staging/kustomization.yaml", "namespace: prod\nresources: [../base]\n").merged();
    project.judges(KUSTOMIZE, 0, &[]);
    project.without(OVERLAY).judges(KUSTOMIZE, 1, BOTH_DELETED);
}

#[test]
fn a_failed_build_fails_only_the_change_that_broke_it() {
    let break_it = |project: Project| project.without("base/web.yaml");
    let report = break_it(overlay().merged()).judges(KUSTOMIZE, 1, &["base/kustomization.yaml denial review.build"]);
    assert_eq!(finding(&report)["message"], "cannot build prod: there is no file base/web.yaml");
    assert_eq!(place(finding(&report)), "base/kustomization.yaml:1");

    let project = break_it(overlay()).merged().with("README.md", "Hello");
    assert_eq!(project.judges(KUSTOMIZE, 0, &[])["summary"]["preexisting"], 1);
    let edited = project.replacing("base/shop.yaml", "443", "6443");
    edited.judges(KUSTOMIZE, 0, &["base/kustomization.yaml unchecked review.opaque"]);
}

#[test]
fn a_manifest_that_no_kustomization_lists_is_not_passed_in_silence() {
    let project = overlay().merged().with("base/forgotten.yaml", web("a").replace("web", "jobs"));
    project.judges(KUSTOMIZE, 0, &["base/forgotten.yaml unchecked review.opaque"]);
}

#[test]
fn without_the_flag_a_patch_is_not_judged_as_an_object() {
    let project = overlay().replacing(OVERLAY, "base]\n", "base]\npatches: [{path: role.yaml}]\n");
    let project = project.with("prod/role.yaml", web("a")).merged().with("prod/role.yaml", web("b"));
    let report = project.judges("--base main", 0, &["prod/role.yaml unchecked review.opaque"]);
    assert!(finding(&report)["remedy"].as_str().unwrap().contains("--kustomize"));
}

#[test]
fn without_the_flag_a_field_that_a_patch_may_set_is_not_denied_for_its_absence() {
    let moved = |project: Project| project.merged().replacing("base/web.yaml", "  roleName: a\n", "");
    moved(overlay()).judges("--base main", 1, ROLE_DENIED);

    let patched = || {
        overlay()
            .replacing(OVERLAY, "base]\n", "base]\npatches: [{path: role.yaml}]\n")
            .with("prod/role.yaml", web("a"))
    };
    moved(patched()).judges("--base main", 0, &["web unchecked capa.awsfargateprofile.immutable"]);
    moved(patched()).judges(KUSTOMIZE, 0, &[]);
    moved(patched().replacing("prod/role.yaml", "  roleName: a\n", "")).judges("--base main", 1, ROLE_DENIED);
    patched().merged().with("base/web.yaml", web("b")).judges("--base main", 1, ROLE_DENIED);
    patched().merged().without("base/shop.yaml").judges("--base main", 1, DELETION_DENIED);
}

#[test]
fn two_copies_are_built_without_git() {
    let project = overlay();
    project.shell("mkdir old new; cp -r base prod old; mv base prod new");
    let project = project.with("new/base/web.yaml", web("b"));
    for arguments in ["--kustomize --old old new", "--kustomize --old old/prod new/prod"] {
        assert_eq!(place(finding(&project.judges(arguments, 1, ROLE_DENIED))), "new/base/web.yaml:7");
    }
}

#[test]
fn a_patch_of_a_remote_object_does_not_keep_the_rest_from_being_judged() {
    let of_remote = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: dashboard}\nspec: {replicas: 2}\n";
    for patches in ["patchesStrategicMerge: [patch.yaml]", "patches: [{path: patch.yaml}]"] {
        let project = overlay().merged().with("prod/patch.yaml", format!("{of_remote}---\n{}", web("b")));
        let project = project.with("prod/remote/kustomization.yaml", "resources: ['https://git.example/all.yaml']");
        let project = project.replacing(OVERLAY, "base]\n", &format!("base, remote]\n{patches}\n"));
        project.judges(KUSTOMIZE, 1, &[ROLE_DENIED[0], "prod/remote/kustomization.yaml unchecked review.opaque"]);
    }
}

#[test]
fn a_failure_deep_in_a_build_is_told_by_its_cause() {
    let project = overlay().merged().replacing("base/kustomization.yaml", "- web", "- again.yaml\n- web");
    let report = project.with("base/again.yaml", web("a")).judges(
        KUSTOMIZE,
        1,
        &["prod/kustomization.yaml denial review.build"],
    );
    assert!(
        finding(&report)["message"].as_str().unwrap().starts_with("cannot build prod: merging resources"),
        "{report}"
    );
}

#[test]
fn a_build_that_may_only_fail_for_lack_of_its_remote_base_is_not_denied() {
    let copied = "replacements: [{source: {kind: Deployment}, targets: [{select: {kind: Cluster}}]}]";
    let project =
        overlay().merged().replacing(OVERLAY, "base]\n", &format!("base, 'https://git.example/a']\n{copied}\n"));
    let report = project.judges(KUSTOMIZE, 2, &["prod/kustomization.yaml unchecked review.opaque"]);
    assert!(report["errors"][0]["message"].as_str().unwrap().contains("without its remote bases"), "{report}");
}

#[test]
fn an_object_that_moves_out_of_a_build_to_a_loose_file_is_deleted() {
    let project = overlay().replacing(OVERLAY, "namespace: prod\n", "").merged();
    let project = project.replacing("base/kustomization.yaml", "- shop.yaml\n", "").without("base/shop.yaml");
    project.with("archive/shop.yaml", CLUSTER).judges(KUSTOMIZE, 1, DELETION_DENIED);
}

#[test]
fn a_new_overlay_neither_deletes_nor_hides_the_kustomization_that_it_includes() {
    let project = overlay().merged().with("trial/kustomization.yaml", "namespace: trial\nresources: [../prod]\n");
    project.judges(KUSTOMIZE, 0, &[]);
    project.with("base/web.yaml", web("b")).judges(KUSTOMIZE, 1, ROLE_DENIED);
}
