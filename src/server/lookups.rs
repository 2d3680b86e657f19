//! The look-ups of one request: the cache, then the API server until the deadline.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::Server;
use crate::engine::{Answer, Json, Lookups, Query};
use crate::lookup::cluster::{Error, Live};

pub struct ClusterLookups<'s> {
    pub(super) server: &'s Server,
    pub started: Instant,
    /// How long all look-ups together may take.
    pub allowance: Duration,
}

impl Lookups for ClusterLookups<'_> {
    fn cached(&self, query: &Query) -> Option<Vec<Json<'static>>> {
        let found = self.server.cache.find(query)?;
        self.server.metrics.count_lookup(query, "cache", "found");
        Some(found)
    }

    async fn read(&self, query: &Query) -> Answer {
        self.read_until(self.deadline(), query).await
    }

    async fn read_advisory(&self, query: &Query) -> Answer {
        self.read_until(self.started + self.allowance / 4, query).await
    }
}

impl ClusterLookups<'_> {
    pub fn deadline(&self) -> Instant {
        self.started + self.allowance
    }

    async fn read_until(&self, deadline: Instant, query: &Query) -> Answer {
        let answer = match (&self.server.cluster, self.server.limits.admit_live_read()) {
            (Ok(cluster), Ok(_room)) => {
                let live = Live { cluster, config: self.server.engine.config() };
                let answer = timeout_at(deadline, live.read(query)).await;
                answer.unwrap_or_else(|_| Answer::Failed(Error::Timeout.to_string()))
            }
            (Ok(_), Err(overloaded)) => Answer::Failed(overloaded.to_string()),
            (Err(cause), _) => Answer::Failed(cause.clone()),
        };
        let outcome = match &answer {
            Answer::Found(objects) if objects.is_empty() => "absent",
            Answer::Found(_) => "found",
            Answer::Failed(_) | Answer::Unknown(_) => "failed",
        };
        self.server.metrics.count_lookup(query, "live", outcome);
        answer
    }
}
