//! Flux's Kustomizations, and what Flux prunes.

use super::{BOTH_DELETED, CLUSTER, DELETION_DENIED, Project, ROLE_DENIED, config_map, finding, place, web};

const KUSTOMIZE: &str = "--base main --kustomize";
const SHOP: &str = "clusters/hub/shop.yaml";
const LEFT_BEHIND: &[&str] = &["shop warning review.left-behind"];

/// `spec` is further lines, from line 10.
pub(super) fn kustomization(name: &str, path: &str, spec: &str) -> String {
    let spec: String = spec.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: {name}\n  namespace: flux-system\n\
         spec:\n  path: {path}\n  prune: true\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n{spec}"
    )
}

fn git_repository(name: &str, url: &str) -> String {
    format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n\
         metadata: {{name: {name}, namespace: flux-system}}\nspec: {{url: '{url}'}}\n"
    )
}

/// What `flux bootstrap` writes for a cluster.
pub(super) fn bootstrap(project: Project, cluster: &str) -> Project {
    let sync = kustomization("flux-system", &format!("./clusters/{cluster}"), "");
    let sync = format!("{}---\n{sync}", git_repository("flux-system", "ssh://git@git.example/acme/fleet.git"));
    project
        .with(&format!("clusters/{cluster}/flux-system/gotk-sync.yaml"), sync)
        .with(&format!("clusters/{cluster}/flux-system/kustomization.yaml"), "resources: [gotk-sync.yaml]\n")
}

/// A cluster whose Kustomization `apply-shop` applies the folder `shop`.
pub(super) fn fleet(spec: &str, role: &str) -> Project {
    bootstrap(Project::new(), "hub")
        .with(SHOP, kustomization("apply-shop", "./shop", spec))
        .with("shop/cluster.yaml", CLUSTER)
        .with("shop/web.yaml", web(role))
}

#[test]
fn a_kustomization_is_followed_with_its_target_namespace_and_its_patches() {
    let project = fleet("targetNamespace: prod", "a").merged();
    let patch = "  patches:\n  - target: {kind: AWSFargateProfile}\n    patch: |\n      \
        - op: replace\n        path: /spec/roleName\n        value: b\n";
    let project = project.replacing(SHOP, "prod\n", &format!("prod\n{patch}"));
    let report = project.judges(KUSTOMIZE, 1, ROLE_DENIED);
    assert_eq!(place(finding(&report)), "clusters/hub/shop.yaml:16");
    assert!(project.review(KUSTOMIZE).stdout.contains("UPDATE of AWSFargateProfile prod/web"));
    project.replacing(SHOP, "prod", "production").judges(KUSTOMIZE, 1, BOTH_DELETED);
}

#[test]
fn variables_come_from_the_kustomization_then_from_the_repository_then_from_the_command_line() {
    let inline = fleet("postBuild: {substitute: {role: a}}", "${role}").merged().replacing(SHOP, "role: a", "role: b");
    assert_eq!(place(finding(&inline.judges(&format!("{KUSTOMIZE} --var role=c"), 1, ROLE_DENIED))), "shop/web.yaml:7");

    let from_config_map = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";
    let project = fleet(from_config_map, "${role}").with("clusters/hub/vars.yaml", config_map("vars", "role: a"));
    project.merged().replacing("clusters/hub/vars.yaml", "role: a", "role: b").judges(KUSTOMIZE, 1, ROLE_DENIED);

    // The ConfigMap that only the cluster has may set the variable, so its default is not taken for granted.
    let project = fleet(from_config_map, "a").merged().with("shop/web.yaml", web("${role:=a}"));
    project.judges(KUSTOMIZE, 0, &["web unchecked review.unknown-value"]);
    project.judges(&format!("{KUSTOMIZE} --var role=a"), 0, &[]);
    project.judges(&format!("{KUSTOMIZE} --var role=b"), 1, ROLE_DENIED);
}

#[test]
fn a_removed_kustomization_takes_its_objects_along_though_their_files_stay() {
    fleet("", "a").merged().without(SHOP).judges(KUSTOMIZE, 1, BOTH_DELETED);
    let orphans = fleet("deletionPolicy: Orphan", "a").without("shop/web.yaml").merged();
    orphans.without(SHOP).judges(KUSTOMIZE, 0, LEFT_BEHIND);
}

#[test]
fn what_flux_does_not_prune_is_left_behind() {
    let unpruned = |project: Project| project.replacing(SHOP, "prune: true", "prune: false");
    let report = unpruned(fleet("", "a")).merged().without("shop/cluster.yaml").judges(KUSTOMIZE, 0, LEFT_BEHIND);
    assert_eq!((&report["summary"]["leftBehind"], &report["summary"]["denied"]), (&1.into(), &0.into()));
    // Flux may fetch the commit and prune before it has applied the Kustomization's new setting.
    unpruned(fleet("", "a").merged()).without("shop/cluster.yaml").judges(KUSTOMIZE, 1, DELETION_DENIED);

    let marked = fleet("commonMetadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}", "a");
    marked.merged().without("shop/cluster.yaml").judges(KUSTOMIZE, 0, LEFT_BEHIND);
}

#[test]
fn a_cluster_that_is_left_behind_still_protects_its_parts() {
    let cluster = CLUSTER.replace("'true'", "'true', kustomize.toolkit.fluxcd.io/prune: disabled");
    let pool = include_str!("../../../../docs/tutorial/clusters/shop/workers.yaml").replace("  namespace: prod\n", "");
    let project = Project::new().with("shop.yaml", format!("{cluster}---\n{}", pool.split("---").next().unwrap()));
    let expected = ["web denial guard.delete.part", LEFT_BEHIND[0]];
    project.merged().without("shop.yaml").judges("--base main", 1, &expected);
}

#[test]
fn a_renamed_kustomization_may_prune_what_it_hands_over() {
    let rename = |project: Project| project.merged().replacing(SHOP, "apply-shop", "sync-shop");
    let report = rename(fleet("", "a")).judges(KUSTOMIZE, 0, &["apply-shop warning review.handover"]);
    assert_eq!(place(finding(&report)), "clusters/hub/shop.yaml:2");
    rename(fleet("deletionPolicy: Orphan", "a")).judges(KUSTOMIZE, 0, &[]);
}

#[test]
fn a_path_in_another_repository_is_not_taken_for_ours() {
    let project =
        fleet("", "a").with("clusters/hub/other.yaml", git_repository("other", "https://git.example/a/other"));
    let project = project.merged().with(
        "clusters/hub/theirs.yaml",
        kustomization("theirs", "./shop", "targetNamespace: theirs").replace("name: flux-system}", "name: other}"),
    );
    assert_eq!(project.judges(KUSTOMIZE, 0, &["theirs unchecked review.opaque"])["summary"]["allowed"], 0);
}

#[test]
fn a_broken_kustomization_is_denied_only_once_flux_applies_it() {
    let with_template = |project: Project| project.with("templates/kustomization.yaml", "resources: [filled-in.yaml]");
    let not_built = "templates/kustomization.yaml unchecked review.build";
    let project = with_template(fleet("", "a").merged());
    project.judges(KUSTOMIZE, 0, &[not_built]);
    project.without("shop/cluster.yaml").judges(KUSTOMIZE, 1, &[DELETION_DENIED[0], not_built]);

    let project = with_template(fleet("", "a")).merged();
    let project = project.with("clusters/hub/more.yaml", kustomization("more", "./templates", ""));
    project.judges(KUSTOMIZE, 1, &["templates/kustomization.yaml denial review.build"]);
}

#[test]
fn kustomizations_that_make_each_other_without_end_are_refused() {
    let again = |name| kustomization(name, "./again", &format!("postBuild: {{substitute: {{name: '{name}'}}}}"));
    let project = fleet("", "a").merged().with("clusters/hub/again.yaml", again("a"));
    let report = project.with("again/again.yaml", again("${name}a")).judges(KUSTOMIZE, 2, &[]);
    assert!(report["errors"][0]["message"].as_str().unwrap().contains("again and again"), "{report}");
}

#[test]
fn an_object_that_moves_to_a_folder_which_flux_does_not_apply_is_deleted() {
    let archived = fleet("", "a").merged().without("shop/cluster.yaml").with("archive/cluster.yaml", CLUSTER);
    archived.judges(KUSTOMIZE, 1, DELETION_DENIED);
    let archived = archived.with("archive/kustomization.yaml", "resources: [cluster.yaml]\n");
    archived.judges(KUSTOMIZE, 1, DELETION_DENIED);
    archived.with("clusters/hub/more.yaml", kustomization("more", "./archive", "")).judges(KUSTOMIZE, 0, &[]);
}

#[test]
fn flux_takes_no_notice_of_the_mark_for_argo_cd() {
    let marked = CLUSTER.replace("  labels", "  annotations: {argocd.argoproj.io/sync-options: Prune=false}\n  labels");
    let project = fleet("", "a").with("shop/cluster.yaml", marked).merged();
    project.without("shop/cluster.yaml").judges(KUSTOMIZE, 1, DELETION_DENIED);
}
