//! The policies that eksctl knows by name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::yaml::{self, Node};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub name: String,
    /// ARNs.
    #[serde(default)]
    pub managed: Vec<Node>,
    /// Statements, by the id of their resource.
    #[serde(default)]
    pub inline: BTreeMap<String, Node>,
}

pub static POLICIES: LazyLock<Vec<Policy>> =
    LazyLock::new(|| yaml::parse(include_str!("well-known-policies.yaml")).expect("the built-in policies are valid"));

/// The name of one of [`POLICIES`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let names: Vec<_> = POLICIES.iter().map(|policy| policy.name.as_str()).collect();
        if names.contains(&name.as_str()) {
            return Ok(Self(name));
        }
        Err(format!("unknown well-known policy `{name}`, expected one of {}", names.join(", ")))
    }
}
