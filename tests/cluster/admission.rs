use crate::rig::Rig;

const PROFILE: &str = "
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSFargateProfile
metadata: {name: web}
spec: {clusterName: shop, roleName: pods}";

#[test]
fn a_profile_is_defaulted_and_then_cannot_be_changed() {
    let rig = Rig::start("packs: [capa]");
    assert_eq!(rig.apply(PROFILE).without_warnings().object()["spec"]["profileName"], "default_web");
    let jane = rig.as_user("jane", &[]);
    jane.patch("awsfargateprofile web", "spec: {roleName: other}")
        .denied_by("capa.awsfargateprofile.immutable")
        .mentions("spec.roleName");
}
