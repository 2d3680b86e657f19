//! Carries out the writes that a decision asks for.

use serde_json::json;
use tokio::time::timeout_at;

use super::Server;
use super::lookups::ClusterLookups;
use super::webhook::Route;
use crate::engine::{Decision, Effect, Finding, Json, Kind, Review};
use crate::lookup::cluster::{Cluster, Error, Listing};

const MAX_ATTEMPTS: usize = 3;

impl Server {
    /// Returns the decision that holds afterwards. On a conflict the rules decide again.
    pub(super) async fn carry_out(
        &self,
        mut decision: Decision,
        route: Route,
        kind: &Kind,
        review: &Review<'_>,
        lookups: &ClusterLookups<'_>,
    ) -> Decision {
        let Ok(cluster) = &self.cluster else { return decision };
        for attempt in 1.. {
            let Some(effect) = decision.effects.first() else { break };
            let written = timeout_at(lookups.deadline, write_all(cluster, kind, review, &decision.effects)).await;
            match written.unwrap_or(Err(Error::Timeout)) {
                Ok(()) => break,
                Err(error) if error.has_code(409) && attempt < MAX_ATTEMPTS => {
                    decision = self.engine.decide_by(route.pack, route.phase, review, lookups).await;
                }
                Err(error) => {
                    let problem = format!("could not update {} {}: {error}", effect.kind.name, effect.name);
                    decision.findings.push(Finding::unavailable(effect.rule, &problem));
                    decision.withdraw_changes();
                }
            }
        }
        decision
    }
}

async fn write_all(cluster: &Cluster, kind: &Kind, review: &Review<'_>, effects: &[Effect]) -> Result<(), Error> {
    confirm_genuine(cluster, kind, review).await?;
    for effect in effects {
        let mut patch = effect.patch.clone();
        json_patch::merge(&mut patch, &json!({"metadata": {"resourceVersion": effect.resource_version}}));
        cluster.merge_patch(&Listing::new(*effect.kind, Some(&effect.namespace)), &effect.name, &patch).await?;
        let Effect { rule, namespace, name, .. } = effect;
        tracing::info!(rule, kind = effect.kind.name, namespace, name, "wrote");
    }
    Ok(())
}

/// Without client certificates anyone in the cluster can post a review, so one that leads to a write
/// must be about the object as it is stored.
async fn confirm_genuine(cluster: &Cluster, kind: &Kind, review: &Review<'_>) -> Result<(), Error> {
    let stored = cluster.get(&Listing::new(*kind, Some(&review.namespace)), review.name()).await?;
    let stored = stored.as_deref().map(Json::parse).transpose()?;
    let is_stored = stored.zip(review.old.as_ref()).is_some_and(|(stored, old)| {
        ["metadata.uid", "metadata.resourceVersion"].iter().all(|path| stored.text_at(path) == old.text_at(path))
    });
    if is_stored { Ok(()) } else { Err(Error::NotAsStored) }
}
