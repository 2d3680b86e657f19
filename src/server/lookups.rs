//! The look-ups of one request: the cache, then the API server until the deadline.

use std::sync::OnceLock;

use tokio::time::timeout_at;

use super::schedule::Schedule;
use super::state::Server;
use crate::engine::{Answer, Lookups, Mode, Query};
use crate::json::Json;
use crate::lookup::cluster::{Cluster, Error, Live};

pub struct ClusterLookups<'s> {
    server: &'s Server,
    pub schedule: Schedule<'s>,
    /// Holds the memory of what has been read.
    cluster: OnceLock<Cluster>,
}

impl Lookups for ClusterLookups<'_> {
    fn cached(&self, query: &Query) -> Option<Vec<Json<'static>>> {
        let found = self.server.cache.find(query)?;
        self.server.metrics.count_lookup(query, "cache", "found");
        Some(found)
    }

    async fn read(&self, query: &Query) -> Answer<'_> {
        self.read_for(Mode::Enforce, query).await
    }

    async fn read_advisory(&self, query: &Query) -> Answer<'_> {
        self.read_for(Mode::Warn, query).await
    }
}

impl<'s> ClusterLookups<'s> {
    pub(super) fn new(server: &'s Server, schedule: Schedule<'s>) -> Self {
        Self { server, schedule, cluster: OnceLock::new() }
    }

    async fn read_for(&self, mode: Mode, query: &Query) -> Answer<'_> {
        let answer = match &self.server.cluster {
            Ok(cluster) => {
                let cluster = self.cluster.get_or_init(|| cluster.limited_by(&self.server.limits.lookup_memory));
                let live = Live { cluster, config: self.server.engine.config() };
                // The future of a read is large, so one that only waits for its turn does not hold it yet.
                let read = self.server.limits.read_in_turn(mode, async { Box::pin(live.read(query)).await });
                match timeout_at(self.schedule.end(mode), read).await {
                    Ok(Ok(answer)) => answer,
                    Ok(Err(overloaded)) => Answer::Failed(overloaded.to_string()),
                    Err(_) => Answer::Failed(Error::Timeout.to_string()),
                }
            }
            Err(cause) => Answer::Failed(cause.clone()),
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
