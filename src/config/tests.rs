use clap::Parser;

use super::*;

const GIANTSWARM: &str = "giantswarm: {adminGroup: admins, availabilityZones: [a], masterInstanceTypes: [m], \
    workerInstanceTypes: [w], podSubnet: 10.2.0.0, podCidr: 16, dockerCidr: 172.18.224.1/19, \
    ipamNetworkCidr: 10.0.0.0/16, kubernetesClusterIpRange: 10.35.0.0/17, endpoint: k8s.example.com, region: file}";

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    flags: Flags,
}

fn load(yaml: impl AsRef<[u8]>, flags: &[&str]) -> Result<Config> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, yaml)?;
    let arguments = ["infragate", "--config", file.path().to_str().unwrap()];
    Command::try_parse_from(arguments.iter().chain(flags))?.flags.load()
}

fn error(yaml: &str, flags: &[&str]) -> String {
    format!("{:#}", load(yaml, flags).unwrap_err())
}

#[test]
fn a_file_with_nothing_in_force_gives_the_defaults() {
    for yaml in ["", "# nothing\n", "---\n", "{}", "modes:\n  # capa: warn\npolicy:\n", "\u{feff}modes: {}\r\n"] {
        assert_eq!(load(yaml, &[]).unwrap().packs, PackName::DEFAULT, "{yaml:?}");
    }
}

#[test]
fn the_longest_key_sets_the_mode() {
    let config = load("modes: {capa: warn, capa.common.tags: enforce, capa.aws: off, guard: false}", &[]).unwrap();
    let mode = |rule| config.mode_of(rule, Mode::Enforce);
    assert_eq!(mode("capa.common.tags"), Mode::Enforce);
    assert_eq!(mode("capa.awscluster.s3-name"), Mode::Warn);
    assert_eq!(mode("guard.delete.part"), Mode::Off);
    assert_eq!(mode("policy.regions"), Mode::Enforce);
}

#[test]
fn an_opt_in_rule_needs_its_whole_id_and_warn_only_caps_it() {
    let mode = |yaml| load(yaml, &[]).unwrap().mode_of("pack.rule", Mode::Off);
    assert_eq!(mode("modes: {pack: enforce}"), Mode::Off);
    assert_eq!(mode("modes: {pack.rule: enforce}"), Mode::Enforce);
    assert_eq!(mode("{modes: {pack.rule: enforce}, warnOnly: true}"), Mode::Warn);
    assert_eq!(mode("warnOnly: true"), Mode::Off);
}

#[test]
fn flags_override_the_file_and_giantswarm_joins_the_default_packs() {
    let config = load(GIANTSWARM, &["--region=flag", "--no-leniency"]).unwrap();
    assert!(config.packs.contains(&PackName::Giantswarm) && !config.leniency.enabled);
    assert_eq!((&*config.giantswarm.region, &*config.giantswarm.default_pod_cidr), ("flag", "10.2.0.0/16"));
    assert_eq!(load(GIANTSWARM, &["--packs=arm"]).unwrap().packs, [PackName::Arm]);
}

#[test]
fn each_mistake_is_named() {
    for (yaml, flags, named) in [
        ("pakcs: [capa]", &[][..], "unknown field `pakcs`"),
        ("packs: [cappa]", &[], "packs[0]: unknown variant `cappa`"),
        ("exempt: {user: [a]}", &[], "exempt.user"),
        ("modes: {capa: audit}", &[], "modes.capa: \"audit\" is not a mode"),
        ("modes: {}\nmodes: {}", &[], "duplicate"),
        ("giantswarm: {dockerCidr: 10.0.0.0}", &[], "giantswarm.dockerCidr"),
        ("packs: [giantswarm]", &[], "the giantswarm pack needs --"),
        (GIANTSWARM, &["--pod-cidr=33"], "--pod-cidr"),
        ("", &["--feature-gates=EKS"], "--feature-gates"),
    ] {
        assert!(error(yaml, flags).contains(named), "{}", error(yaml, flags));
    }
}
