//! The interface of whatever answers queries.

use std::sync::Arc;

use super::query::Query;
use crate::json::Json;

#[derive(Clone, Debug)]
pub enum Answer<'j> {
    /// All that match, with at least what [`Source::project`] keeps. None means that none exists.
    Found(Vec<Arc<Json<'j>>>),
    /// Why the cluster could not be asked.
    Failed(String),
    /// Offline, no answer can be trusted. Holds a sentence that says what to supply.
    Unknown(String),
}

impl Answer<'_> {
    pub fn found(objects: impl IntoIterator<Item = Json<'static>>) -> Self {
        Self::Found(objects.into_iter().map(Arc::new).collect())
    }
}

pub trait Lookups {
    /// An answer that is at hand and may lag. It is confirmed by `read` before it denies.
    fn cached(&self, _query: &Query) -> Option<Vec<Json<'static>>> {
        None
    }

    /// What `read` would answer, if that takes no waiting. It spares the rules a second run.
    fn read_at_once(&self, _query: &Query) -> Option<Answer<'_>> {
        None
    }

    /// The authoritative answer.
    fn read(&self, query: &Query) -> impl Future<Output = Answer<'_>>;

    /// The same for a query that only rules in `warn` mode need, which must not use up the time of others.
    fn read_advisory(&self, query: &Query) -> impl Future<Output = Answer<'_>> {
        self.read(query)
    }

    /// Whether answers can be [`Answer::Unknown`], so that mutation may have left defaults out.
    fn is_partial(&self) -> bool {
        false
    }
}
