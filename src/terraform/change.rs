//! One change to a cluster or a node pool, and where each provider keeps its names and limits.

use serde::Serialize;
use serde_json::Value;

use super::action::{self, Action, UnknownAction};
use super::attributes::{Attributes, non_empty};
use super::{Kubeconfigs, Unreadable};

/// What cannot be known, or is marked sensitive, is `None`.
#[derive(Serialize)]
pub struct Change {
    pub address: Option<Box<str>>,
    /// The key of a leftover from an earlier replacement, which shares its successor's address.
    pub deposed: Option<Box<str>>,
    pub provider: &'static str,
    pub kind: &'static str,
    pub action: Action,
    pub destructive: bool,
    /// The resource group, region or location.
    pub scope: Option<Box<str>>,
    pub cluster: Option<Box<str>>,
    pub pool: Option<Box<str>>,
    pub autoscaling: Option<Limits>,
    /// Only on AKS clusters, and only on request.
    #[serde(skip_serializing_if = "Option::is_none")]
    kubeconfig: Option<Option<Box<str>>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Limits {
    pub min: i64,
    pub max: i64,
}

impl Change {
    /// An entry of `resource_changes`, if it changes a cluster or a node pool.
    pub(super) fn of(entry: &Value, kubeconfigs: Kubeconfigs) -> Result<Option<Self>, Unreadable> {
        let Some(resource) = ResourceType::named(&entry["type"]).filter(|_| entry["mode"] != "data") else {
            return Ok(None);
        };
        let (address, change) = (non_empty(&entry["address"]), &entry["change"]);
        let action = match Action::of(&change["actions"]) {
            Ok(Some(Action::Update)) if resource.rotates(&change["before"], &change["after"]) => Action::Rotate,
            Ok(Some(action)) => action,
            Ok(None) => return Ok(None),
            Err(UnknownAction) => return Err(Unreadable::UnknownAction(address.unwrap_or_default().into())),
        };
        let attributes = Attributes::of(change);
        let (provider, kind) = resource.provider_and_kind();
        let [scope, cluster, pool] = resource.names(attributes, action).map(|name| name.map(Box::from));
        let kubeconfig = || KUBECONFIGS.iter().find_map(|key| non_empty(&change["before"][key])).map(Box::from);
        Ok(Some(Self {
            address: address.map(Box::from),
            deposed: non_empty(&entry["deposed"]).map(Box::from),
            provider,
            kind,
            action,
            destructive: action.is_destructive(),
            scope,
            cluster,
            pool,
            autoscaling: resource.limits(attributes).filter(|limits| limits.min != limits.max),
            kubeconfig: (resource == AksCluster && kubeconfigs == Kubeconfigs::Read).then(kubeconfig),
        }))
    }

    /// The action, the address and any deposed key.
    pub fn summary(&self) -> String {
        let address = self.address.as_deref().unwrap_or_default();
        match &self.deposed {
            Some(key) => format!("{} {address} {key}", self.action.name()),
            None => format!("{} {address}", self.action.name()),
        }
    }

    /// The bytes of memory that it takes.
    pub(super) fn size(&self) -> usize {
        let texts = [&self.address, &self.deposed, &self.scope, &self.cluster, &self.pool];
        size_of::<Self>() + texts.into_iter().chain(&self.kubeconfig).flatten().map(|text| text.len()).sum::<usize>()
    }
}

/// In order of preference.
const KUBECONFIGS: [&str; 2] = ["kube_admin_config_raw", "kube_config_raw"];

/// The attributes that [`ResourceType`] finds names and limits in.
const DESCRIBING: [&str; 14] = [
    "name",
    "resource_group_name",
    "kubernetes_cluster_id",
    "default_node_pool",
    "min_count",
    "max_count",
    "region",
    "arn",
    "cluster_name",
    "node_group_name",
    "scaling_config",
    "location",
    "cluster",
    "autoscaling",
];

/// Whether a resource's attribute is needed. No other is parsed.
pub fn reads(attribute: &str, kubeconfigs: Kubeconfigs) -> bool {
    DESCRIBING.contains(&attribute)
        || action::ROTATING.contains(&attribute)
        || attribute == action::TEMPORARY_NAME
        || (kubeconfigs == Kubeconfigs::Read && KUBECONFIGS.contains(&attribute))
}

#[derive(Clone, Copy, PartialEq)]
pub enum ResourceType {
    AksCluster,
    AksPool,
    EksCluster,
    EksPool,
    GkeCluster,
    GkePool,
}

use ResourceType::*;

impl ResourceType {
    pub fn named(name: &Value) -> Option<Self> {
        Some(match name.as_str()? {
            "azurerm_kubernetes_cluster" => AksCluster,
            "azurerm_kubernetes_cluster_node_pool" => AksPool,
            "aws_eks_cluster" => EksCluster,
            "aws_eks_node_group" => EksPool,
            "google_container_cluster" => GkeCluster,
            "google_container_node_pool" => GkePool,
            _ => return None,
        })
    }

    fn provider_and_kind(self) -> (&'static str, &'static str) {
        match self {
            AksCluster => ("aks", "cluster"),
            AksPool => ("aks", "nodePool"),
            EksCluster => ("eks", "cluster"),
            EksPool => ("eks", "nodePool"),
            GkeCluster => ("gke", "cluster"),
            GkePool => ("gke", "nodePool"),
        }
    }

    fn rotates(self, before: &Value, after: &Value) -> bool {
        match self {
            AksCluster => action::rotates(&before["default_node_pool"][0], &after["default_node_pool"][0]),
            AksPool => action::rotates(before, after),
            _ => false,
        }
    }

    /// The scope, the cluster and the pool.
    fn names(self, attributes: Attributes<'_>, action: Action) -> [Option<&str>; 3] {
        let text = |key| attributes.text(key);
        let in_id = |key| azure_id_part(text("kubernetes_cluster_id")?, key);
        let region = || text("region").or_else(|| text("arn")?.split(':').nth(3));
        let rotated = || attributes.block("default_node_pool").text("name").filter(|_| action == Action::Rotate);
        let names = match self {
            AksCluster => [text("resource_group_name"), text("name"), rotated()],
            AksPool => [in_id("resourceGroups"), in_id("managedClusters"), text("name")],
            EksCluster => [region(), text("name"), None],
            EksPool => [region(), text("cluster_name"), text("node_group_name")],
            GkeCluster => [text("location"), text("name"), None],
            GkePool => [text("location"), text("cluster").and_then(|id| id.rsplit('/').next()), text("name")],
        };
        names.map(|name| name.filter(|name| !name.is_empty()))
    }

    fn limits(self, attributes: Attributes) -> Option<Limits> {
        let between = |block: Attributes, min, max| Some(Limits { min: block.count(min), max: block.count(max) });
        match self {
            AksCluster | EksCluster | GkeCluster => None,
            AksPool => between(attributes, "min_count", "max_count"),
            EksPool => between(attributes.block("scaling_config"), "min_size", "max_size"),
            GkePool => {
                let block = attributes.block("autoscaling");
                let total = between(block, "total_min_node_count", "total_max_node_count");
                total.filter(|total| total.max > 0).or_else(|| between(block, "min_node_count", "max_node_count"))
            }
        }
    }
}

/// An id is a path of `/key/value` pairs. azurerm 2 wrote some keys in small letters.
fn azure_id_part<'p>(id: &'p str, key: &str) -> Option<&'p str> {
    let mut parts = id.trim_start_matches('/').split('/');
    let mut pairs = std::iter::from_fn(|| parts.next().zip(parts.next()));
    pairs.find(|(found, _)| found.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}
