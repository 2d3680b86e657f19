//! The load balancers in front of the API server.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::engine::{Context, Field, Operation, Rule};

const PRIMARY: &str = "controlPlaneLoadBalancer";
const SECONDARY: &str = "secondaryControlPlaneLoadBalancer";
pub(super) const TYPE: &str = "loadBalancerType";

/// The primary and the secondary, present or not.
pub(super) fn both<'r>(cx: &'r Context) -> [Field<'r>; 2] {
    [PRIMARY, SECONDARY].map(|key| cx.spec().get(key))
}

pub(super) fn is_classic(balancer: Field) -> bool {
    balancer.get(TYPE).text() == "classic"
}

pub(super) fn is_disabled(balancer: Field) -> bool {
    balancer.get(TYPE).text() == "disabled"
}

pub const DEFAULT: Rule = Rule::new(
    "capa.common.default-load-balancer",
    "Sets an absent `controlPlaneLoadBalancer` to an internet-facing classic load balancer. Sets a `loadBalancerType` \
     of `\"\"` to `classic`, or to `nlb` in the secondary load balancer.",
    "The cluster's API server is reached through this load balancer. These are the values that CAPA chooses when you \
     give none.",
    |cx| {
        static CLASSIC: LazyLock<Value> = LazyLock::new(|| json!({"scheme": "internet-facing", TYPE: "classic"}));
        let [primary, secondary] = both(cx);
        primary.default_to_constant(&CLASSIC);
        // The CRD defaults an absent type, but refuses an empty one.
        for (kind, default) in [(primary.get(TYPE), "classic"), (secondary.get(TYPE), "nlb")] {
            if kind.str() == Some("") {
                kind.set(default);
            }
        }
        Ok(())
    },
);

pub const TARGET_GROUP_IP_TYPE: Rule = Rule::new(
    "capa.awscluster.target-group-ip-type",
    "`targetGroupIPType` cannot be set on a classic load balancer or its listeners. It can be `ipv6` only if \
     `network.vpc.ipv6` is set.",
    "A classic load balancer has no target groups, and an IPv6 target group needs a VPC with IPv6 addresses.",
    |cx| {
        for balancer in both(cx) {
            let holders = [balancer].into_iter().chain(balancer.get("additionalListeners").items());
            for ip_type in holders.filter_map(|holder| holder.get("targetGroupIPType").present()) {
                if is_classic(balancer) {
                    ip_type
                        .deny("does not apply to a classic load balancer", "Remove it, or use loadBalancerType nlb.");
                }
                if ip_type.text() == "ipv6" && cx.spec().at("network.vpc.ipv6").is_absent() {
                    ip_type.deny("needs a VPC with IPv6", "Use ipv4, or add network.vpc.ipv6.");
                }
            }
        }
        Ok(())
    },
);

pub const DISABLED: Rule = Rule::new(
    "capa.awscluster.lb-disabled",
    "A `controlPlaneLoadBalancer` of type `disabled` can have no other settings than `scheme` and `healthCheck`.",
    "CAPA creates no load balancer of this type, so the settings would have no effect.",
    |cx| {
        const POINTERS: [&str; 3] = ["name", "healthCheckProtocol", "targetGroupIPType"];
        const VALUES: [&str; 7] = [
            "crossZoneLoadBalancing",
            "preserveClientIP",
            "disableHostsRewrite",
            "subnets",
            "additionalSecurityGroups",
            "additionalListeners",
            "ingressRules",
        ];
        let primary = cx.spec().get(PRIMARY);
        if is_disabled(primary) {
            let present = POINTERS.into_iter().filter_map(|key| primary.get(key).present());
            let set = VALUES.into_iter().map(|key| primary.get(key)).filter(|setting| setting.is_set());
            for setting in present.chain(set) {
                setting
                    .deny("does not apply to a disabled load balancer", "Remove it, or use another loadBalancerType.");
            }
        }
        Ok(())
    },
);

pub const SECONDARY_NAME: Rule = Rule::new(
    "capa.awscluster.secondary-lb-name",
    "A secondary load balancer must have a `name` that differs from that of the primary.",
    "CAPA finds a load balancer by its name, and generates only one name for each cluster. It could not tell the two \
     apart.",
    |cx| {
        let [primary, secondary] = both(cx);
        let name = secondary.get("name");
        if secondary.is_present() && name.is_unset() {
            name.deny("is required", "Name the secondary load balancer.");
        } else if name.is_set() && name.text() == primary.get("name").text() {
            name.deny("is the primary load balancer's name too", "Rename one of the two.");
        }
        Ok(())
    },
);

pub const SECONDARY_SCHEME: Rule = Rule::new(
    "capa.awscluster.secondary-lb-scheme",
    "A secondary load balancer needs a primary one, and the two must differ in `scheme`.",
    "CAPA supports a second load balancer only so that a cluster can have one for internal traffic and one for the \
     internet.",
    |cx| {
        let [primary, secondary] = both(cx);
        if secondary.is_absent() {
            return Ok(());
        }
        let scheme = secondary.get("scheme");
        if primary.is_absent() {
            primary.deny("is required with a secondary load balancer", "Add it, or make the secondary the primary.");
        } else if scheme.str() == primary.get("scheme").str() {
            scheme
                .deny("is the primary load balancer's scheme too", "Make one internal and the other internet-facing.");
        }
        Ok(())
    },
);

pub const SECONDARY_TYPE: Rule = Rule::new(
    "capa.awscluster.secondary-lb-type",
    "A secondary load balancer must be of type `nlb`.",
    "CAPA supports only a Network Load Balancer as the secondary.",
    |cx| {
        let secondary = cx.spec().get(SECONDARY);
        if secondary.is_present() && secondary.get(TYPE).text() != "nlb" {
            secondary.get(TYPE).deny("must be a Network Load Balancer", "Set it to nlb.");
        }
        Ok(())
    },
);

pub const CLASSIC_WARNING: Rule = Rule::new(
    "capa.awscluster.classic-lb-warning",
    "Warns that classic load balancers are deprecated.",
    "CAPA has deprecated classic load balancers, yet still makes one when you name no type.",
    |cx| {
        for balancer in both(cx).into_iter().filter(|balancer| is_classic(*balancer)) {
            balancer.get(TYPE).warn("\"classic\" is deprecated", "Use nlb for new clusters.");
        }
        Ok(())
    },
);

pub const HEALTH_CHECK_WARNING: Rule = Rule::new(
    "capa.awscluster.health-check-warning",
    "Warns if `controlPlaneLoadBalancer.healthCheckProtocol` is absent, or is `SSL` on a new classic load balancer. A \
     new load balancer of another type gets no warning.",
    "CAPA's default changed from SSL to TCP, because a classic load balancer's SSL check fails with the cipher suites \
     of Kubernetes 1.30 and later.",
    |cx| {
        let primary = cx.spec().get(PRIMARY);
        let protocol = primary.get("healthCheckProtocol");
        let is_new = cx.operation() == Operation::Create;
        match protocol.str() {
            _ if is_new && !is_classic(primary) => {}
            None => {
                protocol.warn("now defaults to TCP, not SSL", "Set it to the protocol that you want.");
            }
            Some("SSL") if is_new => {
                protocol.warn("\"SSL\" fails with the cipher suites of Kubernetes 1.30 and later", "Use TCP.");
            }
            Some(_) => {}
        }
        Ok(())
    },
);
