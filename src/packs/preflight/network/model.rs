//! What the spec tells of a VPC and its subnets.

use ipnet::IpNet;

use crate::capi::links::CLUSTER_NAME_LABEL;
use crate::engine::Field;
use crate::go::parse_cidr;
use crate::packs::preflight::related::spec_of;

const DEFAULT_RANGE: &str = "10.0.0.0/16";
const OWNER_TAG: &str = "sigs.k8s.io/cluster-api-provider-aws/cluster/";

#[derive(Clone, Copy)]
pub struct Network<'r> {
    /// The whole spec of the AWSCluster or AWSManagedControlPlane.
    pub spec: Field<'r>,
    pub vpc: Field<'r>,
    /// Whether CAPA makes the VPC, or has made it.
    pub is_managed: bool,
}

pub struct Subnet<'r> {
    pub field: Field<'r>,
    pub zone: Option<&'r str>,
    /// `None` if only AWS knows.
    pub is_public: Option<bool>,
    /// It is in a Local Zone or a Wavelength Zone, where CAPA places nothing unasked.
    pub is_edge: bool,
}

impl<'r> Network<'r> {
    pub fn of(object: Field<'r>) -> Self {
        let spec = spec_of(object);
        let vpc = spec.at("network.vpc");
        // CAPA writes the id and the tags of the VPC that it made into the spec.
        let is_ours = |cluster: &str| match object.label(CLUSTER_NAME_LABEL).non_empty() {
            Some(name) => name == cluster,
            None => object.at("metadata.name").text().starts_with(cluster),
        };
        let is_owner =
            |(key, value): (&str, Field)| key.strip_prefix(OWNER_TAG).is_some_and(is_ours) && value.text() == "owned";
        Self { spec, vpc, is_managed: vpc.get("id").is_unset() || vpc.get("tags").members().any(is_owner) }
    }

    pub fn region(self) -> Option<&'r str> {
        self.spec.get("region").non_empty()
    }

    pub fn subnet_list(self) -> Field<'r> {
        self.spec.at("network.subnets")
    }

    pub fn subnets(self) -> impl Iterator<Item = Subnet<'r>> {
        self.subnet_list().items().map(move |field| {
            let (zone, is_public) = (field.get("availabilityZone").non_empty(), field.get("isPublic").bool());
            // CAPA's webhook writes `isPublic: false` into an entry that is only the id of a subnet.
            let is_described = is_public.is_some() && (zone.is_some() || field.get("cidrBlock").is_set());
            let is_known = self.is_managed || is_described || is_public == Some(true);
            let is_edge = matches!(field.get("zoneType").text(), "local-zone" | "wavelength-zone")
                || zone.is_some_and(|zone| zone.bytes().filter(|byte| *byte == b'-').count() > 3);
            Subnet { field, zone, is_public: is_known.then_some(is_public == Some(true)), is_edge }
        })
    }

    /// Whether subnets are listed, and none of them can be a public one, or a private one.
    pub fn lacks_subnet(self, public: bool) -> bool {
        self.subnet_list().is_set() && self.subnets().all(|it| it.is_edge || it.is_public == Some(!public))
    }

    /// Whether CAPA will lay the subnets out itself.
    pub fn has_default_subnets(self) -> bool {
        self.is_managed && self.subnet_list().is_unset()
    }

    /// In how many zones it does so.
    pub fn zone_limit(self) -> i64 {
        self.vpc.get("availabilityZoneUsageLimit").int().unwrap_or(3)
    }

    /// `None` if only AWS knows.
    pub fn primary_range(self) -> Option<IpNet> {
        let is_default = self.vpc.get("id").is_unset() && self.vpc.get("ipamPool").is_absent();
        parse_cidr(self.vpc.get("cidrBlock").non_empty().or(is_default.then_some(DEFAULT_RANGE))?)
    }

    pub fn secondary_ranges(self) -> impl Iterator<Item = (Field<'r>, IpNet)> {
        let listed = self.vpc.get("secondaryCidrBlocks").items().map(|block| block.get("ipv4CidrBlock"));
        listed.chain([self.spec.get("secondaryCidrBlock")]).filter_map(|field| Some((field, parse_cidr(field.str()?)?)))
    }
}

impl Subnet<'_> {
    /// Whether CAPA has found or made it.
    pub fn exists(&self) -> bool {
        self.field.get("resourceID").is_set()
    }

    pub fn range(&self) -> Option<IpNet> {
        parse_cidr(self.field.get("cidrBlock").str()?)
    }
}

pub fn overlap(one: IpNet, other: IpNet) -> bool {
    one.contains(&other) || other.contains(&one)
}

/// The block of RFC 1918 that a range lies in.
pub fn private_block(range: IpNet) -> Option<IpNet> {
    let blocks = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
    blocks.into_iter().filter_map(parse_cidr).find(|block| block.contains(&range))
}

/// Whether a range lies in such a block, or in the shared space of RFC 6598.
pub fn is_private_range(range: IpNet) -> bool {
    private_block(range).is_some() || parse_cidr("100.64.0.0/10").is_some_and(|shared| shared.contains(&range))
}
