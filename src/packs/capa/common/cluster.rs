//! What self-managed and EKS clusters have in common.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{deny_removal, require_cidr};
use crate::engine::{Rule, Shape};

pub const DEFAULT_IDENTITY_REF: Rule = Rule::new(
    "capa.common.default-identity-ref",
    "Sets an absent `identityRef` to the AWSClusterControllerIdentity named `default`.",
    "A cluster that names no identity uses the controller's own AWS credentials. Naming that identity makes its \
     `allowedNamespaces` apply to the cluster.",
    |cx| {
        static OWN_IDENTITY: LazyLock<Value> =
            LazyLock::new(|| json!({"kind": "AWSClusterControllerIdentity", "name": "default"}));
        cx.spec().get("identityRef").default_to_constant(&OWN_IDENTITY);
        Ok(())
    },
);

pub const DEFAULT_CNI: Rule = Rule::new(
    "capa.common.default-cni",
    "Sets an absent `network.cni` to the ingress rules that Calico needs, which are BGP and IP-in-IP.",
    "CAPA assumes Calico unless you say otherwise, and without these rules the security groups block its traffic \
     between nodes.",
    |cx| {
        static CALICO: LazyLock<Value> = LazyLock::new(|| {
            json!({"cniIngressRules": [
                {"description": "bgp (calico)", "protocol": "tcp", "fromPort": 179, "toPort": 179},
                {"description": "IP-in-IP (calico)", "protocol": "4", "fromPort": -1, "toPort": 65535},
            ]})
        });
        cx.spec().at("network.cni").default_to_constant(&CALICO);
        Ok(())
    },
);

pub const DEFAULT_VPC: Rule = Rule::new(
    "capa.common.default-vpc",
    "Sets an absent `network.vpc` to `{}`.",
    "The API server fills in the CRD's defaults for the VPC only if this field exists, and CAPA's controller relies on \
     them.",
    |cx| {
        let vpc = cx.spec().at("network.vpc");
        if vpc.is_absent() {
            vpc.set(json!({}));
        }
        Ok(())
    },
);

pub const DEFAULT_BASTION: Rule = Rule::new(
    "capa.common.default-bastion",
    "Sets an unset `bastion.allowedCIDRBlocks` to `0.0.0.0/0` and `::/0`, unless `bastion.disableIngressRules` is \
     true.",
    "With no allowed range, nobody could reach the bastion host. CAPA's default opens it to every address, so list \
     your own ranges to narrow that.",
    |cx| {
        let bastion = cx.spec().get("bastion");
        let allowed = bastion.get("allowedCIDRBlocks");
        if allowed.is_unset() && !bastion.get("disableIngressRules").is_true() {
            allowed.set(["0.0.0.0/0", "::/0"]);
        }
        Ok(())
    },
);

pub const BASTION: Rule = Rule::new(
    "capa.common.bastion",
    "`bastion.allowedCIDRBlocks` must list CIDR blocks, and must be unset if `bastion.disableIngressRules` is true.",
    "The blocks become the bastion's security group rules, and AWS refuses a malformed one. Allowing ranges while \
     disabling ingress is a contradiction.",
    |cx| {
        let bastion = cx.spec().get("bastion");
        let allowed = bastion.get("allowedCIDRBlocks");
        if allowed.is_set() && bastion.get("disableIngressRules").is_true() {
            allowed.deny("cannot be set while disableIngressRules is true", "Remove one of the two.");
        } else {
            allowed.items().for_each(require_cidr);
        }
        Ok(())
    },
);

pub const REGION: Rule = Rule::new(
    "capa.awscluster.region-immutable",
    "`region` cannot change, even if it was unset.",
    "CAPA cannot move a cluster to another region, and would lose track of what it created in the old one.",
    |cx| {
        cx.spec().get("region").deny_changes(&Shape::Scalar, "Restore it: another region needs a new cluster.");
        Ok(())
    },
);

pub const IDENTITY_KEPT: Rule = Rule::new(
    "capa.awscluster.identity-ref-kept",
    "`identityRef` can change, but cannot be removed. Normally `capa.common.default-identity-ref` fills in a removed \
     one before this rule runs.",
    "Without an identity, CAPA falls back to the controller's own credentials, which may be for another AWS account.",
    |cx| {
        deny_removal(cx.spec().get("identityRef"), "Keep it, or name another identity.");
        Ok(())
    },
);
