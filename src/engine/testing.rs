use serde_json::Value;

use super::{Answer, Lookups, Query};
use crate::json::Json;

/// A cluster that holds exactly these objects.
#[derive(Clone, Debug, Default)]
pub struct Objects {
    pub stored: Vec<Value>,
    /// Kinds whose look-ups fail.
    pub failing: Vec<String>,
}

impl Objects {
    pub fn matching(&self, query: &Query) -> Vec<Json<'static>> {
        let kind = query.source.kind;
        let of_kind = self.stored.iter().map(Json::from).filter(|object| {
            let group = object.text_at("apiVersion").unwrap().rsplit_once('/').unwrap_or_default().0;
            object.text_at("kind") == Some(kind.name) && group == kind.group
        });
        let matching = of_kind.filter(|object| query.matches(object));
        matching.map(|object| query.source.project(&object).into_owned()).collect()
    }
}

impl Lookups for Objects {
    async fn read(&self, query: &Query) -> Answer<'_> {
        if self.failing.iter().any(|kind| kind == query.source.kind.name) {
            return Answer::Failed("connection refused".into());
        }
        Answer::found(self.matching(query))
    }
}
