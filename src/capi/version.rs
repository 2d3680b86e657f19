//! Kubernetes versions, as Cluster API reads and compares them.

use std::cmp::Ordering;
use std::fmt;

/// Two versions are equal only if their build metadata is too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KubernetesVersion(semver::Version);

impl KubernetesVersion {
    /// A semantic version with a leading `v`, which is what the webhooks demand after defaulting.
    pub fn parse(text: &str) -> Option<Self> {
        text.strip_prefix('v')?.parse().ok().map(Self)
    }

    /// Also takes a version that lacks its `v` or its last numbers, or has leading zeros or spaces around it.
    pub fn parse_tolerant(text: &str) -> Option<Self> {
        Self::parse(text).or_else(|| Self::complete(text.trim()))
    }

    fn complete(text: &str) -> Option<Self> {
        let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(unpadded).collect();
        if parts.len() < 3 && parts.last()?.contains(['+', '-']) {
            return None;
        }
        parts.resize(3, "0".into());
        parts.join(".").parse().ok().map(Self)
    }

    pub fn major(&self) -> u64 {
        self.0.major
    }

    pub fn minor(&self) -> u64 {
        self.0.minor
    }

    /// Major, minor and patch, by which versions are compared where pre-releases do not count.
    pub fn release(&self) -> (u64, u64, u64) {
        (self.0.major, self.0.minor, self.0.patch)
    }

    /// Whether this is more than `minors` minor versions past `other`, or has a later major version.
    pub fn is_ahead_of(&self, other: &Self, minors: u64) -> bool {
        (self.major(), self.minor()) > (other.major(), other.minor().saturating_add(minors))
    }

    /// SemVer's precedence, and then that of the build metadata. Builds that differ in a word have no order.
    pub fn cmp_with_builds(&self, other: &Self) -> Option<Ordering> {
        let precedence = self.0.cmp_precedence(&other.0);
        if precedence.is_ne() {
            return Some(precedence);
        }
        let [ours, theirs] = [self, other].map(|version| version.0.build.split_terminator('.'));
        let compare = |(ours, theirs): (&str, &str)| match (ours.parse::<u64>(), theirs.parse::<u64>()) {
            (Ok(ours), Ok(theirs)) => Some(ours.cmp(&theirs)),
            (Ok(_), Err(_)) => Some(Ordering::Less),
            (Err(_), Ok(_)) => Some(Ordering::Greater),
            (Err(_), Err(_)) => (ours == theirs).then_some(Ordering::Equal),
        };
        let difference = ours.clone().zip(theirs.clone()).map(compare).find(|order| *order != Some(Ordering::Equal));
        difference.unwrap_or_else(|| Some(ours.count().cmp(&theirs.count())))
    }
}

fn unpadded(part: &str) -> String {
    match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.into(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.into(),
        rest => format!("0{rest}"),
    }
}

impl fmt::Display for KubernetesVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(text: &str) -> KubernetesVersion {
        KubernetesVersion::parse_tolerant(text).unwrap()
    }

    #[test]
    fn only_the_tolerant_reading_completes_a_version() {
        for (text, read) in [("1.31.2", "v1.31.2"), (" v1.31 ", "v1.31.0"), ("v01.031.00-rc.1", "v1.31.0-rc.1")] {
            assert_eq!((KubernetesVersion::parse(text), version(text).to_string()), (None, read.into()));
        }
        for text in ["", "v", "latest", "v1.31-rc", "v1.31.2.4", "V1.31.2", "v1..2"] {
            assert_eq!(KubernetesVersion::parse_tolerant(text), None, "{text}");
        }
    }

    #[test]
    fn skew_counts_minor_versions() {
        let is_too_far = |text| version(text).is_ahead_of(&version("v1.31.5"), 1);
        assert_eq!(["v1.30.0", "v1.32.9", "v1.33.0-rc.0", "v2.0.0"].map(is_too_far), [false, false, true, true]);
    }

    #[test]
    fn builds_are_ordered_by_their_numbers_alone() {
        let order = |one: &str, other: &str| version(one).cmp_with_builds(&version(other));
        assert_eq!(order("v1.31.0+k3s.2", "v1.31.0+k3s.10"), Some(Ordering::Less));
        assert_eq!(order("v1.31.0+a", "v1.31.0"), Some(Ordering::Greater));
        assert_eq!(order("v1.31.0-rc.1+b", "v1.31.0+a"), Some(Ordering::Less));
        assert_eq!(order("v1.31.0+rke2r1", "v1.31.0+rke2r2"), None);
    }
}
