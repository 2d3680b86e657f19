//! Settings of the `policy` pack.

use std::fmt;

use serde::Deserialize;
use wildmatch::WildMatch;

use super::or_default;

/// One entry of `policy`. Every entry that matches a namespace applies there.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Policy {
    #[serde(deserialize_with = "or_default")]
    pub namespaces: Globs,
    #[serde(deserialize_with = "or_default")]
    pub required_tags: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub regions: Globs,
    #[serde(deserialize_with = "or_default")]
    pub instance_types: Globs,
    /// Added to each denial.
    pub message: Option<String>,
}

/// Patterns with `*` and `?`. An empty list sets no limit.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Globs(Vec<WildMatch>);

impl Globs {
    pub fn is_limit(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn allow(&self, value: &str) -> bool {
        !self.is_limit() || self.0.iter().any(|glob| glob.matches(value))
    }
}

impl From<Vec<String>> for Globs {
    fn from(patterns: Vec<String>) -> Self {
        Self(patterns.iter().map(|pattern| WildMatch::new(pattern)).collect())
    }
}

impl fmt::Display for Globs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(WildMatch::to_string).collect::<Vec<_>>().join(", "))
    }
}
