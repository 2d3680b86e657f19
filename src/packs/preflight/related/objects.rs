//! Follows references in both directions.

use super::sources::{self, TOPOLOGY_OWNED};
use crate::capi::{KubernetesVersion, Reference};
use crate::engine::{Context, Field, Kind, Outcome, Query, Source};
use crate::json::split_at_list;

/// What names an object.
pub fn identity<'r>(cx: &'r Context, object: Field<'r>) -> Reference<'r> {
    let (group, kind) = match object.is_under_review() {
        true => (&*cx.kind().group, &*cx.kind().kind),
        false => (Reference::group_of(object), object.get("kind").text()),
    };
    Reference { group, kind, namespace: namespace_of(cx, object), name: object.at("metadata.name").text() }
}

/// The object under review may not say its namespace itself.
pub fn namespace_of<'r>(cx: &'r Context, object: Field<'r>) -> &'r str {
    if object.is_under_review() { cx.namespace() } else { object.at("metadata.namespace").text() }
}

pub fn is_a(object: Field, kind: &Kind) -> bool {
    object.get("kind").text() == kind.name
}

/// The spec of an object, or of what is made from it if it is a template.
pub fn spec_of(object: Field<'_>) -> Field<'_> {
    object.at(if object.get("kind").text().ends_with("Template") { "spec.template.spec" } else { "spec" })
}

/// What describes each instance of an AWSMachine, its template or a pool. A node group may have nothing of the kind.
pub fn instance_of(object: Field<'_>) -> Option<Field<'_>> {
    let spec = spec_of(object);
    if object.get("kind").text().ends_with("Pool") { spec.get("awsLaunchTemplate") } else { spec }.present()
}

/// The minor number of a Kubernetes version.
pub fn minor(version: Field) -> Option<u64> {
    KubernetesVersion::parse_tolerant(version.text()).map(|version| version.minor())
}

/// Whether Cluster API made the object from a ClusterClass. It then also keeps the object's references and version.
pub fn is_from_topology(object: Field) -> bool {
    object.label(TOPOLOGY_OWNED).is_present()
}

/// The target of a reference as it will be once the request is admitted, if it is in sight.
pub fn find<'r>(cx: &'r Context, target: Option<Reference>) -> Outcome<Option<Field<'r>>> {
    let Some((target, source)) = target.and_then(|target| Some((target, sources::of_target(target)?))) else {
        return Ok(None);
    };
    let target = Reference::new(&source.kind, target.namespace, target.name);
    if target.kind == cx.kind().kind && target == identity(cx, cx.object()) {
        return Ok(Some(cx.object()));
    }
    Ok(cx.in_sight(&query_for(source, target))?.first().copied())
}

/// A related object as it was before the change. `None` if the change creates it.
pub fn before_change<'r>(cx: &'r Context, object: Field<'r>) -> Outcome<Option<Field<'r>>> {
    if object.is_under_review() {
        return Ok(object.old().present());
    }
    let target = identity(cx, object);
    let Some(source) = sources::of_member(target).filter(|_| !cx.config.is_served) else { return Ok(Some(object)) };
    Ok(cx.in_sight(&query_for(source, target).before_change())?.first().copied())
}

pub fn is_known_to_be_missing(cx: &Context, source: &'static Source, target: Reference) -> Outcome<bool> {
    Ok(cx.list_if_known(&query_for(source, target))?.is_some_and(|found| found.is_empty()))
}

fn query_for(source: &'static Source, target: Reference) -> Query {
    let query = source.named(target.name);
    if source.kind.namespaced { query.within(target.namespace) } else { query }
}

/// The objects of a source that refer to `target` and are not being deleted.
pub fn referrers<'r>(cx: &'r Context, source: &'static Source, target: Reference) -> Outcome<Vec<Field<'r>>> {
    referrers_among(cx, source.all(), target)
}

/// The same among the matches of a query.
pub fn referrers_among<'r>(cx: &'r Context, query: Query, target: Reference) -> Outcome<Vec<Field<'r>>> {
    if target.name.is_empty() {
        return Ok(Vec::new());
    }
    let (source, query) = (query.source, query.referring_to([target.name]));
    let query = if target.namespace.is_empty() { query } else { query.within(target.namespace) };
    // References to CAPA's identities have no group.
    let is_target = |reference: Field| {
        Reference::read(reference, target.namespace).is_some_and(|it| {
            (it.kind, it.name) == (target.kind, target.name) && ["", target.group].contains(&it.group)
        })
    };
    let holds = |object: Field, path: &'static str| match split_at_list(path) {
        (Some(list), rest) => object.at(list).items().any(|item| is_target(item.at(rest))),
        (None, _) => is_target(object.at(path)),
    };
    let mut found = cx.in_sight(&query)?;
    found.retain(|object| {
        object.at("metadata.deletionTimestamp").is_absent() && source.references.iter().any(|path| holds(*object, path))
    });
    Ok(found)
}
