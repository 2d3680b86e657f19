//! Answers queries by asking the API server.

use futures_util::future::try_join_all;

use super::api::{Cluster, Error, Listing, is_name};
use crate::engine::{Answer, Config, Query, Source};
use crate::json::Json;

#[derive(Clone, Copy)]
pub struct Live<'a> {
    pub cluster: &'a Cluster,
    pub config: &'a Config,
}

impl Live<'_> {
    pub async fn read(&self, query: &Query) -> Answer<'static> {
        if !can_match(query) {
            return Answer::Found(Vec::new());
        }
        let mut scopes = scopes(query.source, self.config);
        if let Some(namespace) = query.namespace.as_deref() {
            if scopes != [None] && !scopes.contains(&Some(namespace)) {
                return Answer::Failed("the settings do not let infragate read it in this namespace".into());
            }
            scopes = vec![Some(namespace)];
        }
        match try_join_all(scopes.into_iter().map(|scope| self.read_in(scope, query))).await {
            Ok(found) => Answer::found(found.into_iter().flatten()),
            Err(error) => Answer::Failed(error.to_string()),
        }
    }

    async fn read_in(&self, namespace: Option<&str>, query: &Query) -> Result<Vec<Json<'static>>, Error> {
        let mut found = Vec::new();
        let mut keep = |text: &str| {
            let object = Json::parse(text)?;
            if query.matches(&object) && (found.is_empty() || !query.wants_one) {
                let kept = query.source.project(&object);
                self.cluster.hold(kept.memory())?;
                found.push(kept.into_owned());
            }
            Ok(())
        };
        let listing = listing(query, namespace);
        match &query.name {
            Some(name) if namespace.is_some() || !listing.kind.namespaced => {
                self.cluster.get(&listing, name).await?.as_deref().map(keep).transpose()?;
            }
            _ => drop(self.cluster.list(&listing, &mut keep).await?),
        }
        Ok(found)
    }
}

/// The namespaces in which a source is read, where `None` stands for all at once.
pub(super) fn scopes<'c>(source: &Source, config: &'c Config) -> Vec<Option<&'c str>> {
    let namespaces = source.namespaces(config);
    if namespaces.is_empty() { vec![None] } else { namespaces.into_iter().map(Some).collect() }
}

pub(super) fn listing(query: &Query, namespace: Option<&str>) -> Listing {
    let labels: Vec<_> = query.selector().map(|(key, value)| format!("{key}={value}")).collect();
    Listing {
        label_selector: (!labels.is_empty()).then(|| labels.join(",")),
        field_selector: query.name.as_ref().map(|name| format!("metadata.name={name}")),
        metadata_only: query.source.is_metadata_only(),
        ..Listing::new(query.source.kind, namespace)
    }
}

/// No object has a name or label that Kubernetes refuses.
fn can_match(query: &Query) -> bool {
    let namespace = query.namespace.iter().filter(|_| query.source.kind.namespaced);
    query.name.iter().chain(namespace).all(|name| is_name(name))
        && query.selector().all(|(_, value)| value.is_empty() || value.len() <= 63 && is_name(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Kind;

    static THINGS: Source = Source::of(Kind::new("example.com", "v1", "Thing", "things"));

    #[test]
    fn text_that_would_change_a_url_or_selector_is_never_sent() {
        assert!(can_match(&THINGS.named("v1.2.0-beta").within("org-a").labelled("team", "Data_1")));
        for hostile in ["a,b=c", "a!=b", "../secrets/x", "..", "a?watch=1", "a%2f", "a b", "é"] {
            assert!(!can_match(&THINGS.named(hostile)), "{hostile}");
            assert!(!can_match(&THINGS.all().within(hostile)), "{hostile}");
            assert!(!can_match(&THINGS.all().labelled("team", hostile)), "{hostile}");
        }
        assert!(!can_match(&THINGS.named("")));
    }
}
