//! Settings of the `capa` pack.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// Every name is accepted, so that CAPA's own list can be passed as it is.
    pub(super) feature_gates: BTreeMap<String, bool>,
}

impl Settings {
    pub fn allows_ignition(&self) -> bool {
        self.feature_gates.get("BootstrapFormatIgnition") == Some(&true)
    }
}

pub(super) fn parse_gate(gate: &str) -> Result<(String, bool), &'static str> {
    let (name, value) = gate.split_once('=').ok_or("expected NAME=true or NAME=false")?;
    let value = value.trim().to_lowercase().parse().map_err(|_| "the value must be true or false")?;
    Ok((name.trim().into(), value))
}
