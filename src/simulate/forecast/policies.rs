//! Admission policies on a rendered object. Unlike the rules, they excuse no old violation, and they can tell for
//! themselves whether a stand-in bears on their verdict.

use std::sync::Arc;

use crate::engine::{CREATE_UPDATE, DerivedObject, Finding, Review};
use crate::impact::Spot;
use crate::json::{Json, Segment};
use crate::manifests::Identity;
use crate::packs::TOPOLOGY_CONTROLLER;
use crate::simulate::api_server::{ApiServer, impersonate};
use crate::simulate::policy_sources::STAND_IN;

pub(super) async fn findings_of_policies(request: &DerivedObject<Spot>, server: &ApiServer<'_>) -> Vec<Finding> {
    let identity = Identity::of(&request.object);
    if !server.kinds.has_policy(&identity, CREATE_UPDATE) {
        return Vec::new();
    }
    let user = impersonate(TOPOLOGY_CONTROLLER.into(), Vec::new()).into();
    let old = request.earlier.clone().filter(|_| request.is_update);
    let mut review = Review { user, ..server.request(old, Some(request.object.clone())) };
    server.mutate(&mut review, Some(&identity)).await;
    for object in review.object.iter_mut().chain(&mut review.old).map(Arc::make_mut) {
        request.stand_ins.iter().for_each(|path| mark_as_stand_in(object, &path.0));
    }
    server.kinds.policies.validate(&review, review.old.as_deref(), &server.kinds.crds).await
}

fn mark_as_stand_in(value: &mut Json, path: &[Segment]) {
    let [first, rest @ ..] = path else {
        *value = Json::String(STAND_IN.into());
        return;
    };
    let inner = match (value, first) {
        (Json::Map(members), Segment::Key(key)) => members.get_mut(key),
        (Json::List(entries), Segment::Index(index)) => entries.get_mut(*index),
        _ => None,
    };
    if let Some(inner) = inner {
        mark_as_stand_in(inner, rest);
    }
}
