use crate::support::run;

#[test]
fn lists_the_rules_under_a_prefix() {
    let ran = run(&["rules", "capa.awsfargateprofile"]);
    let ids: Vec<_> = ran.stdout.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(
        ids,
        ["cluster-label", "default-name", "immutable"].map(|name| format!("capa.awsfargateprofile.{name}"))
    );
}

#[test]
fn explains_one_rule() {
    let ran = run(&["rules", "giantswarm.awscluster.credential-secret"]);
    assert!(ran.stdout.contains("Looks up: Secret"), "{}", ran.stdout);
    assert!(ran.stdout.contains("AWSCluster (infrastructure.giantswarm.io/v1alpha3): mutate CREATE, UPDATE"));

    let rule = &run(&["rules", "-o", "json", "giantswarm.awscluster.terminate-unhealthy-migrate"]).json()[0];
    assert_eq!((&rule["pack"], &rule["defaultMode"]), (&"giantswarm".into(), &"off".into()));
}

#[test]
fn an_unknown_rule_is_named() {
    run(&["rules", "capa.awsfargate"]).assert_unusable("\"capa.awsfargate\"");
}

#[test]
fn completions_know_the_commands() {
    assert!(run(&["completions", "bash"]).stdout.contains("--no-leniency"));
}
