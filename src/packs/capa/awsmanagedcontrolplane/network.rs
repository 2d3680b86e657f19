//! The VPC of an EKS cluster.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

use crate::engine::{Context, Field, Rule};
use crate::go;
use crate::packs::capa::common::{
    deny_addition_or_removal, deny_repeat_of_primary_cidr, is_in_edge_zone, require_ipam_pool_identity,
};
use crate::packs::capa::kinds;

/// The ranges in which EKS lets pods have their own addresses.
const POD_RANGES: [IpNet; 2] = [
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(100, 64, 0, 0)), 10),
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(198, 19, 0, 0)), 16),
];

pub(super) fn uses_ipv6(cx: &Context) -> bool {
    cx.spec().at("network.vpc.ipv6").is_present() && !is_being_torn_down(cx)
}

/// The controller then copies the real VPC into the spec. Refusing its IPv6 range would leave the
/// finalizer in place for ever.
fn is_being_torn_down(cx: &Context) -> bool {
    cx.object().at("metadata.deletionTimestamp").old().is_present() && !is_template(cx)
}

pub const IPV6_HOSTNAME_TYPE: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.ipv6-hostname-type",
    "In a cluster with IPv6, `network.vpc.privateDnsHostnameTypeOnLaunch` must be absent or `resource-name`.",
    "The other type, `ip-name`, names a node after its IPv4 address, and CAPA does not support it in an IPv6 cluster.",
    |cx| {
        let hostname_type = cx.spec().at("network.vpc.privateDnsHostnameTypeOnLaunch");
        if hostname_type.str().is_some_and(|name| name != "resource-name") && uses_ipv6(cx) {
            hostname_type.deny("does not work with IPv6", "Use resource-name.");
        }
        Ok(())
    },
);

pub const IPV6_POOL: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.ipv6-pool",
    "In `network.vpc.ipv6`, a `cidrBlock` needs a `poolId`. An `ipamPool` must have an `id` or a `name`, and cannot be \
     set together with `cidrBlock` or `poolId`.",
    "A VPC gets its IPv6 range either from an address pool of your own or from IPAM, and AWS must be told which pool.",
    |cx| {
        let ipv6 = cx.spec().at("network.vpc.ipv6");
        let [block, pool_id, ipam_pool] = ["cidrBlock", "poolId", "ipamPool"].map(|key| ipv6.get(key));
        if block.is_set() && pool_id.is_unset() {
            pool_id.deny("is required with cidrBlock", "Name the pool that the block comes from, or remove the block.");
        }
        for field in [pool_id, block].into_iter().filter(|field| field.is_set() && ipam_pool.is_present()) {
            field.deny("cannot be set together with ipamPool", "Remove one of the two.");
        }
        require_ipam_pool_identity(ipam_pool);
        Ok(())
    },
);

pub const IP_FAMILY: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.ip-family",
    "`network.vpc.ipv6` cannot be added or removed, unless the control plane is being deleted.",
    "EKS fixes whether a cluster uses IPv4 or IPv6 when it is created.",
    |cx| {
        if !is_being_torn_down(cx) {
            let remedy = "Restore it: another IP family needs a new cluster.";
            deny_addition_or_removal(cx.spec().at("network.vpc.ipv6"), remedy);
        }
        Ok(())
    },
);

pub const SECONDARY_CIDR: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.secondary-cidr",
    "`secondaryCidrBlock` must be a range from /16 to /28 within 100.64.0.0/10 or 198.19.0.0/16.",
    "CAPA adds this range to the VPC for pods. AWS allows only ranges of that size, and CAPA supports only those two \
     blocks.",
    |cx| {
        let Some(field) = cx.spec().get("secondaryCidrBlock").present() else { return Ok(()) };
        let remedy = "Use a block such as 100.64.0.0/16.";
        let block = go::parse_cidr(field.text()).ok_or_else(|| field.deny("is not a CIDR block", remedy).stop())?;
        if !(16..=28).contains(&block.prefix_len()) {
            field.deny("must be from a /16 to a /28", remedy);
        }
        if !POD_RANGES.iter().any(|range| range.contains(&block)) {
            field.deny("must lie within 100.64.0.0/10 or 198.19.0.0/16", remedy);
        }
        Ok(())
    },
);

pub const SECONDARY_CIDR_LISTED: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.secondary-cidr-listed",
    "If `network.vpc.secondaryCidrBlocks` is set, it must include `secondaryCidrBlock`.",
    "CAPA then adds only the listed ranges to the VPC, so the range for pods would be missing.",
    |cx| {
        let (block, list) = (cx.spec().get("secondaryCidrBlock"), cx.spec().at("network.vpc.secondaryCidrBlocks"));
        if block.is_present() && list.is_set() && !blocks_of(list).any(|listed| listed.text() == block.text()) {
            list.deny(format!("lacks the secondaryCidrBlock {block}"), "Add it to the list.");
        }
        Ok(())
    },
);

pub const SECONDARY_CIDR_PRIMARY: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.secondary-cidr-primary",
    "Neither `secondaryCidrBlock` nor an entry of `network.vpc.secondaryCidrBlocks` can equal the VPC's `cidrBlock`.",
    "AWS refuses to add a range that the VPC already has.",
    |cx| {
        let vpc = cx.spec().at("network.vpc");
        for block in [cx.spec().get("secondaryCidrBlock")].into_iter().chain(blocks_of(vpc.get("secondaryCidrBlocks")))
        {
            deny_repeat_of_primary_cidr(block, vpc);
        }
        Ok(())
    },
);

fn blocks_of(list: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    list.items().map(|entry| entry.get("ipv4CidrBlock"))
}

pub const PRIVATE_SUBNETS: Rule = Rule::new(
    "capa.awsmanagedcontrolplane.private-subnets",
    "If `restrictPrivateSubnets` is true and CAPA does not manage the VPC, `network.subnets` must list a private \
     subnet outside Local Zones and Wavelength Zones.",
    "The setting confines the control plane to such subnets, and CAPA creates none in a VPC that it does not manage.",
    |cx| {
        let (restrict, network) = (cx.spec().get("restrictPrivateSubnets"), cx.spec().get("network"));
        let vpc = network.get("vpc");
        let is_private = |subnet: Field| !subnet.get("isPublic").is_true() && !is_in_edge_zone(subnet);
        if restrict.is_true() && is_unmanaged(cx, vpc) && !network.get("subnets").items().any(is_private) {
            restrict.deny(
                format!("cannot be true while no private subnet of the VPC {} is listed", vpc.get("id")),
                "Add one to network.subnets, or set this to false.",
            );
        }
        Ok(())
    },
);

fn is_unmanaged(cx: &Context, vpc: Field) -> bool {
    let cluster = if is_template(cx) { "" } else { cx.spec().get("eksClusterName").text() };
    let ownership = vpc.get("tags").member(&format!("sigs.k8s.io/cluster-api-provider-aws/cluster/{cluster}"));
    vpc.get("id").is_set() && ownership.text() != "owned"
}

pub fn is_template(cx: &Context) -> bool {
    cx.object().get("kind").text() == kinds::AWS_MANAGED_CONTROL_PLANE_TEMPLATE.name
}
