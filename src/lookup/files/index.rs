//! The objects of one kind, found by name, namespace, label, reference, mark or address range without a scan.

use std::cell::OnceCell;
use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;

use super::postings::Postings;
use crate::engine::{Query, Source};
use crate::json::Json;

pub(super) type SharedObject<'j> = Arc<Json<'j>>;

#[derive(Default)]
pub(super) struct Index<'j> {
    /// `None` once the object is deleted.
    objects: Vec<Option<SharedObject<'j>>>,
    /// By namespace and name.
    positions: HashMap<CompactString, HashMap<CompactString, usize>>,
    /// Each source's are made when it is first searched. Most are only asked for names, or not at all.
    searches: Vec<(&'static Source, OnceCell<Postings>)>,
}

impl<'j> Index<'j> {
    pub fn new(sources: impl IntoIterator<Item = &'static Source>) -> Self {
        Self { searches: sources.into_iter().map(|source| (source, OnceCell::new())).collect(), ..Self::default() }
    }

    /// Returns whether that changed anything.
    pub fn put(&mut self, key @ (namespace, name): (&str, &str), object: Option<SharedObject<'j>>) -> bool {
        let position = self.position(key).unwrap_or_else(|| {
            self.positions.entry(namespace.into()).or_default().insert(name.into(), self.objects.len());
            self.objects.push(None);
            self.objects.len() - 1
        });
        if self.objects[position] == object {
            return false;
        }
        for (source, postings) in &mut self.searches {
            if let Some((postings, object)) = postings.get_mut().zip(object.as_ref()) {
                postings.add(source, position, object);
            }
        }
        self.objects[position] = object;
        true
    }

    /// Whether the files say what becomes of this object, its deletion included.
    pub fn knows(&self, key: (&str, &str)) -> bool {
        self.position(key).is_some()
    }

    pub fn objects(&self) -> impl Iterator<Item = &SharedObject<'j>> {
        self.objects.iter().flatten()
    }

    /// The objects that may match: those under the query's rarest condition.
    pub fn candidates(&self, query: &Query) -> Box<dyn Iterator<Item = &SharedObject<'j>> + '_> {
        let object = |position: usize| self.objects[position].as_ref();
        if let Some(key) = query.namespace.as_deref().zip(query.name.as_deref()) {
            return Box::new(self.position(key).and_then(object).into_iter());
        }
        match self.postings(query.source).and_then(|postings| postings.under_rarest_condition(query)) {
            Some(positions) => Box::new(positions.filter_map(object)),
            None => Box::new(self.objects()),
        }
    }

    fn position(&self, (namespace, name): (&str, &str)) -> Option<usize> {
        self.positions.get(namespace)?.get(name).copied()
    }

    fn postings(&self, source: &Source) -> Option<&Postings> {
        let (_, postings) = self.searches.iter().find(|(served, _)| *served == source)?;
        Some(postings.get_or_init(|| {
            let mut postings = Postings::default();
            for (position, object) in self.objects.iter().enumerate() {
                object.iter().for_each(|object| postings.add(source, position, object));
            }
            postings
        }))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::Kind;

    static POOLS: Source = Source {
        references: &["spec.template", "spec.disks.*.source"],
        is_marked: |pool| pool.label("keep").is_some(),
        ..Source::of(Kind::new("example.com", "v1", "Pool", "pools"))
    };

    #[test]
    fn a_query_reads_only_its_matches_however_many_objects_there_are() {
        let mut index = Index::new([&POOLS]);
        for number in 0..1000 {
            let name = format!("pool-{number}");
            let pool = json!({
                "metadata": {"namespace": "a", "name": name, "labels": {"keep": (number == 7).then_some("")}},
                "spec": {"template": {"name": format!("t-{number}")}, "disks": [{"source": format!("d-{number}")}]},
            });
            index.put(("a", &name), Some(Json::from(&pool).into_owned().into()));
        }
        for (query, expected) in [
            (POOLS.all().referring_to(["t-1", "d-1", "d-2", "none"]), ["pool-1", "pool-2"].as_slice()),
            (POOLS.among(["pool-3", "pool-4", "none"]), &["pool-3", "pool-4"]),
            (POOLS.all().marked(), &["pool-7"]),
            (POOLS.all().referring_to(["none"]), &[]),
        ] {
            let query = query.within("a");
            let read: Vec<_> = index.candidates(&query).collect();
            assert!(read.iter().all(|pool| query.matches(pool)), "{query}");
            assert_eq!(Vec::from_iter(read.iter().filter_map(|pool| pool.text_at("metadata.name"))), expected);
        }
    }

    #[test]
    fn a_search_sees_what_was_put_or_deleted_since_the_last_one() {
        let pool = |template| Some(Json::from(&json!({"spec": {"template": template}})).into_owned().into());
        let query = POOLS.all().referring_to(["t"]);
        let mut index = Index::new([&POOLS]);
        for (name, object, matches) in
            [("x", pool("t"), 1), ("y", pool("t"), 2), ("x", pool("other"), 1), ("y", None, 0), ("y", pool("t"), 1)]
        {
            assert!(index.put(("a", name), object.clone()) && !index.put(("a", name), object));
            assert_eq!(index.candidates(&query).filter(|pool| query.matches(pool)).count(), matches);
        }
    }

    static NETWORKS: Source = Source {
        address_ranges: |network| Some(vec![network.text_at("range")?.parse().ok()?]),
        ..Source::of(Kind::new("example.com", "v1", "Network", "networks"))
    };

    #[test]
    fn a_query_for_overlaps_reads_exactly_what_a_scan_would_match() {
        let disjoint = (0..1000).map(|number| format!("10.{}.{}.0/24", number / 256, number % 256));
        let others = ["0.0.0.0/0", "10.1.2.3/16", "10.1.0.0/32", "10.1.255.255/32", "::/0", "fd00::/8", "fd00:1::/64"];
        let ranges: Vec<String> = disjoint.chain(others.map(String::from)).collect();
        let mut index = Index::new([&NETWORKS]);
        for range in ranges.iter().map(String::as_str).chain(["malformed"]) {
            let network = json!({"range": range});
            index.put(("a", range), Some(Json::from(&network).into_owned().into()));
        }
        let read = |query: &Query| Vec::from_iter(index.candidates(query).filter_map(|it| it.text_at("range")));
        let overlapping = |range: &str| NETWORKS.all().overlapping([range.parse().unwrap()]);

        assert_eq!(read(&overlapping("10.1.7.9/25")), ["10.1.7.0/24", "0.0.0.0/0", "10.1.2.3/16", "malformed"]);
        for query in ranges.iter().step_by(64).map(String::as_str).chain(others).map(overlapping) {
            let scanned = index.objects().filter(|network| query.matches(network));
            assert_eq!(read(&query), Vec::from_iter(scanned.filter_map(|it| it.text_at("range"))), "{query}");
        }
    }
}
