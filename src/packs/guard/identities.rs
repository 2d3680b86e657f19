//! The chain from a Secret, through CAPA's identities, to the clusters that sign in to AWS with them.

use std::collections::{BTreeMap, BTreeSet};

use super::object::Object;
use super::reliance::Loss;
use super::search::Search;
use super::sources::{
    AWS_CLUSTERS, AWS_MANAGED_CONTROL_PLANES, IDENTITY, ROLE_IDENTITIES, SOURCE_IDENTITY, STATIC_IDENTITIES,
};
use crate::capi::{self, Reference};
use crate::engine::Outcome;
use crate::packs::capa::kinds as capa;

/// CAPA reads an identity's Secret in its own namespace, which is this one by default.
pub const CAPA_NAMESPACE: &str = "capa-system";

/// What CAPA gives a cluster that names no identity.
const DEFAULT: Reference = Reference {
    group: capi::INFRASTRUCTURE,
    kind: capa::AWS_CLUSTER_CONTROLLER_IDENTITY.name,
    namespace: "",
    name: "default",
};

/// Whether an identity may keep its keys in this Secret. Wherever CAPA runs, it makes the identity the Secret's owner.
pub fn may_hold_keys(secret: Object) -> bool {
    secret.id.namespace == CAPA_NAMESPACE || secret.owners().any(|owner| owner.is_a(&capa::AWS_CLUSTER_STATIC_IDENTITY))
}

pub fn with_keys_in<'r>(search: &mut Search<'r>, secret: Object<'r>) -> Outcome<Vec<Object<'r>>> {
    let mut identities = search.list(STATIC_IDENTITIES.all().referring_to([secret.id.name]))?;
    identities.retain(|identity| !identity.is_leaving());
    Ok(identities)
}

/// The AWSClusters and AWSManagedControlPlanes that use a lost identity, or a role that is assumed from one.
pub fn users<'r>(search: &mut Search<'r>, loss: &Loss<'r>) -> Outcome<Vec<Object<'r>>> {
    let roles = roles_assumed_from(search, loss)?;
    let mut users = Vec::new();
    for source in [&AWS_CLUSTERS, &AWS_MANAGED_CONTROL_PLANES] {
        users.extend(search.list(match loss {
            Loss::Objects(lost) if !lost.contains(&DEFAULT) => {
                source.all().referring_to(lost.union(&roles).map(|identity| identity.name))
            }
            _ => source.all(),
        })?);
    }
    users.retain(|user| {
        let identity = identity_at(user, IDENTITY).unwrap_or(DEFAULT);
        !user.is_leaving() && (loss.includes(&identity) || roles.contains(&identity))
    });
    Ok(users)
}

/// Two look-ups follow a chain of any length.
fn roles_assumed_from<'r>(search: &mut Search<'r>, loss: &Loss<'r>) -> Outcome<BTreeSet<Reference<'r>>> {
    let mut roles = BTreeSet::new();
    if search.list(loss.referrers(&ROLE_IDENTITIES))?.is_empty() {
        return Ok(roles);
    }
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    for role in search.list(ROLE_IDENTITIES.all())?.iter().filter(|role| !role.is_leaving()) {
        if let Some(source) = identity_at(role, SOURCE_IDENTITY) {
            by_source.entry(source).or_default().push(role.id);
        }
    }
    let mut sources: Vec<_> = by_source.keys().copied().filter(|source| loss.includes(source)).collect();
    while let Some(source) = sources.pop() {
        let assumed = by_source.remove(&source).unwrap_or_default();
        roles.extend(assumed.iter().copied());
        sources.extend(assumed);
    }
    Ok(roles)
}

fn identity_at<'r>(object: &Object<'r>, path: &'static str) -> Option<Reference<'r>> {
    Some(Reference { group: capi::INFRASTRUCTURE, ..Reference::read(object.field.at(path), "")? })
}
