//! Who can reach a cluster through the endpoints and security groups that CAPA makes.

use ipnet::IpNet;

use crate::engine::{Binding, Field, Rule};
use crate::packs::policy::enforce::{bind, enforce};
use crate::packs::policy::settings::{Networks, Policy};
use crate::packs::policy::subject::{Form, Subject};
use crate::packs::policy::violation::{Extent, Standing, Violation, Violations};
use crate::{go, text};

pub const RULE: Binding = bind(
    Rule::new(
        "policy.allowed-sources",
        "Each address range that can reach the API endpoint, the bastion or the nodes must lie within the \
         `allowedSources` of every policy that applies. A default that is open to the world counts.",
        "CAPA opens the API endpoint, the bastion and the node ports to every address unless it is told otherwise.",
        |cx| enforce(cx, find),
    )
    .needs_key("allowedSources"),
);

const ANY_IPV4: &str = "0.0.0.0/0";
const ANY_IPV6: &str = "::/0";
const API: &str = "the API endpoint";
const LIST_RANGES: &str = "List ranges within those.";

pub fn find<'r>(policy: &Policy, subject: Subject<'r>, found: &mut Violations<'r>) {
    let spec = subject.spec;
    let mut ingress = IngressCheck { allowed: &policy.allowed_sources, network: spec.get("network"), found };
    match subject.form {
        _ if !policy.allowed_sources.is_limit() => return,
        Form::Ec2Cluster => ingress.load_balancers(spec),
        Form::EksControlPlane => ingress.eks_endpoint(spec.get("endpointAccess")),
        Form::NodeGroup if spec.at("remoteAccess.public").is_true() => {
            return ingress.range(spec.at("remoteAccess.public"), ANY_IPV4, "SSH on the nodes", "Set it to false.");
        }
        _ => return,
    }
    subject.bastion().into_iter().for_each(|bastion| ingress.bastion(bastion));
    ingress.nodes(subject.form);
}

struct IngressCheck<'c, 'r> {
    allowed: &'c Networks,
    network: Field<'r>,
    found: &'c mut Violations<'r>,
}

impl<'r> IngressCheck<'_, 'r> {
    fn eks_endpoint(&mut self, access: Field<'r>) {
        let ranges = access.get("publicCIDRs");
        if access.get("public").bool() == Some(false) {
            return;
        }
        if ranges.is_unset() {
            self.range(ranges, ANY_IPV4, API, "List ranges within those, or set public to false and private to true.");
        }
        self.listed(ranges.items(), API);
    }

    /// Both load balancers share one security group, which is open unless either has a rule.
    fn load_balancers(&mut self, spec: Field<'r>) {
        let (primary, secondary) =
            (spec.get("controlPlaneLoadBalancer"), spec.get("secondaryControlPlaneLoadBalancer"));
        let all = [primary].into_iter().chain(secondary.present());
        let all: Vec<_> = all.filter(|it| it.get("loadBalancerType").text() != "disabled").collect();
        if !all.is_empty() && self.is_made_by_capa("apiserver-lb") {
            let has_rules = all.iter().any(|it| it.get("ingressRules").is_set());
            for balancer in &all {
                let rules = balancer.get("ingressRules");
                if !has_rules && balancer.get("scheme").text() != "internal" {
                    self.range(
                        rules,
                        ANY_IPV4,
                        API,
                        "Add a rule with ranges within those, or make the scheme internal.",
                    );
                }
                self.listed(rules.items().flat_map(ranges_of_rule), API);
            }
            if has_rules && primary.get("scheme").text() != "internal" {
                self.nat_gateways();
            }
        }
        all.iter().flat_map(|it| it.get("additionalSecurityGroups").items()).for_each(|it| self.brought_along(it));
        for balancer in all.iter().filter(|it| it.get("loadBalancerType").text() == "nlb") {
            let preserves = balancer.get("preserveClientIP");
            if preserves.is_true() && self.is_made_by_capa("lb") {
                self.range(preserves, ANY_IPV4, "the API port of the instances", "Set it to false.");
            }
        }
    }

    /// CAPA lets the nodes in by the addresses of their NAT gateways. Where there is none, it lets everybody in.
    fn nat_gateways(&mut self) {
        let subnets = self.network.get("subnets");
        let is_all_public = subnets.is_set() && subnets.items().all(|subnet| subnet.get("isPublic").is_true());
        if !is_all_public || self.allowed.allow(IpNet::default()) {
            return;
        }
        let problem = format!(
            "has no private subnet and so no NAT gateway, which opens {API} to {ANY_IPV4} whatever its rules say: the \
             policy limits sources to {}",
            self.allowed
        );
        let written_back = Standing::Excused("CAPA copies the subnets from AWS, so they are admitted.");
        let standing = if self.network.at("vpc.id").is_set() { written_back } else { Standing::Breach };
        self.found.add(Violation::new(subnets, problem, "Add a private subnet.").standing(standing));
    }

    fn bastion(&mut self, bastion: Field<'r>) {
        const BASTION: &str = "the bastion";
        let ranges = bastion.get("allowedCIDRBlocks");
        if self.is_made_by_capa("bastion") {
            if ranges.is_unset() && !bastion.get("disableIngressRules").is_true() {
                self.defaults(ranges, BASTION);
            }
            self.listed_for_vpc(ranges, BASTION);
        }
    }

    fn nodes(&mut self, form: Form) {
        const NODE_PORTS: &str = "the node ports";
        if self.is_made_by_capa(if form == Form::Ec2Cluster { "controlplane" } else { "node-eks-additional" }) {
            self.rules(self.network.get("additionalControlPlaneIngressRules"), "the control plane");
        }
        if self.is_made_by_capa("node") {
            self.rules(self.network.get("additionalNodeIngressRules"), "the nodes");
            let ranges = self.network.get("nodePortIngressRuleCidrBlocks");
            // EKS makes the nodes' security group itself, and opens no ports in it.
            if form == Form::Ec2Cluster {
                self.defaults(ranges, NODE_PORTS);
            }
            self.listed_for_vpc(ranges, NODE_PORTS);
        }
    }

    /// CAPA adds no rule to a security group that is brought along.
    fn is_made_by_capa(&mut self, role: &str) -> bool {
        let group = self.network.get("securityGroupOverrides").member(role);
        if group.is_set() {
            self.brought_along(group);
        }
        group.is_unset()
    }

    fn brought_along(&mut self, group: Field<'r>) {
        let problem = "the policy limits sources, and this security group's rules are known only to AWS";
        self.found.add(Violation::new(group, problem, "Check them there.").standing(Standing::Unknown));
    }

    fn rules(&mut self, rules: Field<'r>, target: &str) {
        for rule in rules.items() {
            let [protocol, from, to] = ["protocol", "fromPort", "toPort"].map(|key| rule.get(key));
            self.listed(ranges_of_rule(rule), &format!("{target} (protocol {protocol}, ports {from} to {to})"));
        }
    }

    /// A list with no range of a family stands for all of that family.
    fn defaults(&mut self, ranges: Field<'r>, target: &str) {
        if ranges.items().all(is_ipv6) {
            self.range(ranges, ANY_IPV4, target, LIST_RANGES);
        }
        if self.has_ipv6() && !ranges.items().any(is_ipv6) {
            self.range(ranges, ANY_IPV6, target, "List an IPv6 range within those.");
        }
    }

    /// CAPA leaves IPv6 ranges out in a VPC that has no IPv6.
    fn listed_for_vpc(&mut self, ranges: Field<'r>, target: &str) {
        let has_ipv6 = self.has_ipv6();
        self.listed(ranges.items().filter(|range| has_ipv6 || !is_ipv6(*range)), target);
    }

    fn has_ipv6(&self) -> bool {
        self.network.at("vpc.ipv6").is_present()
    }

    fn listed(&mut self, ranges: impl Iterator<Item = Field<'r>>, target: &str) {
        ranges.for_each(|range| self.range(range, range.text(), target, "Use a range within those."));
    }

    fn range(&mut self, field: Field<'r>, written: &str, target: &str, remedy: &'static str) {
        let limit = format_args!("the policy limits sources to {}", self.allowed);
        match go::parse_cidr(written).as_ref().map(IpNet::trunc) {
            Some(range) if self.allowed.allow(range) => {}
            Some(range) => {
                let how = if field.is_unset() { "is unset, which opens" } else { "opens" };
                let violation = Violation::new(field, format!("{how} {target} to {range}: {limit}"), remedy);
                self.found.add(violation.measuring(target, Extent::Range(range)));
            }
            None => {
                let problem = format!("{} is not an address range: {limit}", text::quoted(written));
                self.found.add(Violation::new(field, problem, remedy));
            }
        }
    }
}

fn ranges_of_rule(rule: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    rule.get("cidrBlocks").items().chain(rule.get("ipv6CidrBlocks").items())
}

fn is_ipv6(range: Field) -> bool {
    range.text().contains(':')
}
