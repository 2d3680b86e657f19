//! What the pack looks up. Only what everyday requests need is cached.

use super::labels::{self, cluster_id};
use crate::engine::{Context, Field, Kind, Outcome, Query, Source};
use crate::rules::kinds::{self, capi};

pub static CLUSTERS: Source =
    Source { labels: &[labels::RELEASE, labels::CLUSTER_OPERATOR], ..Source::of(capi::CLUSTER) };

pub static RELEASES: Source = Source {
    fields: &["spec.state", "spec.components"],
    ..Source::of(Kind::new("release.giantswarm.io", "v1alpha1", "Release", "releases").cluster_scoped())
};

pub static ORGANIZATIONS: Source =
    Source::of(Kind::new("security.giantswarm.io", "v1alpha1", "Organization", "organizations").cluster_scoped());

pub static CREDENTIALS: Source = Source {
    selector: Some(("giantswarm.io/managed-by", "credentiald")),
    index: Some(labels::ORGANIZATION),
    confined_to: Some(|config| &config.giantswarm.credential_namespaces),
    ..Source::of(kinds::SECRET)
};

/// The Cluster or AWSCluster that the object belongs to: it is named after the cluster id.
pub fn parent_query(cx: &Context, source: &'static Source) -> Outcome<Query> {
    Ok(source.named(cluster_id(cx)?).within(cx.namespace()))
}

/// The same, which must exist.
pub fn parent<'r>(cx: &'r Context, source: &'static Source) -> Outcome<Field<'r>> {
    cx.require(&parent_query(cx, source)?, cx.label(labels::CLUSTER))
}

/// A looked-up object as messages show it: `namespace/name`.
pub fn full_name(object: Field) -> String {
    format!("{}/{}", object.at("metadata.namespace").text(), object.at("metadata.name").text())
}
