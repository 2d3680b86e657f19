//! What a change does to its resource.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::attributes::non_empty;

const WORDS: [&str; 6] = ["no-op", "read", "create", "update", "delete", "forget"];

pub const TEMPORARY_NAME: &str = "temporary_name_for_rotation";

/// The attributes of an AKS pool that azurerm changes by deleting the pool and creating it again.
pub const ROTATING: [&str; 19] = [
    "name",
    "vm_size",
    "zones",
    "max_pods",
    "os_disk_size_gb",
    "os_disk_type",
    "vnet_subnet_id",
    "pod_subnet_id",
    "snapshot_id",
    "kubelet_config",
    "kubelet_disk_type",
    "linux_os_config",
    "fips_enabled",
    "ultra_ssd_enabled",
    "only_critical_addons_enabled",
    "host_encryption_enabled",
    "enable_host_encryption",
    "node_public_ip_enabled",
    "enable_node_public_ip",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Create,
    Update,
    /// Shown as an update, but the AKS pool is deleted and created again.
    Rotate,
    Replace,
    Delete,
    /// The object leaves the state and lives on.
    Forget,
}

pub struct UnknownAction;

impl Action {
    /// What a list of `actions` amounts to; `None` if nothing is changed.
    pub(super) fn of(actions: &Value) -> Result<Option<Self>, UnknownAction> {
        let words = actions.as_array().filter(|words| !words.is_empty()).ok_or(UnknownAction)?;
        if !words.iter().all(|word| WORDS.iter().any(|known| word == known)) {
            return Err(UnknownAction);
        }
        let has = |action: &Self| words.iter().any(|word| word == action.name());
        if has(&Self::Delete) && has(&Self::Create) {
            return Ok(Some(Self::Replace));
        }
        Ok([Self::Delete, Self::Forget, Self::Create, Self::Update].into_iter().find(has))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Rotate => "rotate",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Forget => "forget",
        }
    }

    pub(super) fn is_destructive(self) -> bool {
        matches!(self, Self::Rotate | Self::Replace | Self::Delete)
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Whether an update of an AKS pool cycles it.
pub fn rotates(before: &Value, after: &Value) -> bool {
    non_empty(&after[TEMPORARY_NAME]).is_some() && ROTATING.iter().any(|key| !same(&before[key], &after[key]))
}

/// Providers write an unset attribute as null in one place and as its type's zero in another.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(x), Value::Object(y)) => x.keys().chain(y.keys()).all(|key| same(&a[key], &b[key])),
        (Value::Array(x), Value::Array(y)) => x.len() == y.len() && x.iter().zip(y).all(|(a, b)| same(a, b)),
        (Value::Number(x), Value::Number(y)) => x.as_f64() == y.as_f64(),
        _ => a == b || (is_zero(a) && is_zero(b)),
    }
}

fn is_zero(value: &Value) -> bool {
    value.is_null()
        || *value == false
        || *value == 0.0
        || value == ""
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(Map::is_empty)
}
