//! Judges the request that one manifest leads to.

use super::api_server::ApiServer;
use super::blind_spots;
use super::change::{MutatedRequest, ObjectChange};
use super::recorded::RecordedReview;
use super::schema_rules::OLD_OBJECT;
use super::unknown;
use super::verdict::{ApiRequest, JudgedObject, Verdict};
use crate::engine::{Finding, Review, Severity};
use crate::manifests::{Identity, Manifest};

pub(super) async fn judge_change<'a>(mut change: ObjectChange<'a>, server: &ApiServer<'_>) -> JudgedObject<'a> {
    let manifest = change.manifest;
    let own = Some(&manifest.identity);
    let mut judged = if let Some(mutated) = change.mutated.take() {
        let MutatedRequest { mut review, mutation } = *mutated;
        let verdict = unknown::finish_admission(server, &mut review, own, mutation).await;
        with_blind_spots(manifest, review, verdict, server)
    } else if let Some(review) = change.request(server) {
        judge_request(manifest, review, own, server).await
    } else {
        let request =
            if server.kinds.can_judge(&manifest.identity) { ApiRequest::Unchanged } else { ApiRequest::NoRules };
        return JudgedObject::new(manifest, request, Verdict::default(), change.stored.map(|stored| stored.object));
    };
    if let (Some(stored), Some(previous)) = (change.stored, change.previous) {
        stored.allow_for_unknown_defaults(&mut judged.verdict.findings, &[previous, manifest]);
    }
    if change.is_stored_unreadable && server.kinds.has_crd(&manifest.identity) {
        let problem = "you may not read the stored object, so this is judged as if it were new";
        let remedy = "Ask for the right to get it, or use --old.";
        judged.verdict.findings.push(Finding::new(OLD_OBJECT.id, Severity::Unchecked, problem, remedy));
    }
    judged
}

pub(super) async fn judge_recorded<'a>(recorded: &'a RecordedReview<'a>, server: &ApiServer<'_>) -> JudgedObject<'a> {
    let RecordedReview { manifest, review, is_whole } = recorded;
    match (is_whole, server.kinds.has_rules(&manifest.identity)) {
        (true, _) => judge_request(manifest, review.clone(), None, server).await,
        (false, true) => {
            JudgedObject::new(manifest, ApiRequest::Made(review.operation), server.admit_oversized(review), None)
        }
        (false, false) => JudgedObject::new(manifest, ApiRequest::NoRules, Verdict::default(), None),
    }
}

/// `own` is hidden from the look-ups of a CREATE.
pub(super) async fn judge_request<'a>(
    manifest: &'a Manifest<'a>,
    mut review: Review<'a>,
    own: Option<&Identity>,
    server: &ApiServer<'_>,
) -> JudgedObject<'a> {
    let has_schema = review.object.is_some() && server.kinds.has_crd(&manifest.identity);
    let has_policy = || server.kinds.has_policy(&manifest.identity, &[review.operation]);
    if !has_schema && !server.kinds.has_rules(&manifest.identity) && !has_policy() {
        return JudgedObject::new(manifest, ApiRequest::NoRules, Verdict::default(), review.object);
    }
    // In a recorded request, every value is what it seems.
    let verdict = if own.is_some() || review.object.is_none() {
        unknown::admit(server, &mut review, own).await
    } else {
        server.admit(&mut review, own).await
    };
    with_blind_spots(manifest, review, verdict, server)
}

fn with_blind_spots<'a>(
    manifest: &'a Manifest<'a>,
    review: Review<'a>,
    mut verdict: Verdict,
    server: &ApiServer<'_>,
) -> JudgedObject<'a> {
    blind_spots::excuse_alpha_version(&review, &mut verdict.findings);
    if !server.is_exempt(&review) && !server.kinds.crds.refuses_version(&review.kind) {
        verdict.add(blind_spots::of(&review, &manifest.identity, server.kinds));
    }
    JudgedObject::new(manifest, ApiRequest::Made(review.operation), verdict, review.object)
}
