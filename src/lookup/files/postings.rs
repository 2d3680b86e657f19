//! Where the objects that meet each condition of a query stand in an index.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::iter;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use ipnet::IpNet;

use crate::engine::{Query, Source};
use crate::json::Json;

#[derive(Default)]
pub(super) struct Postings {
    /// The objects that have or once had a term, by its hash. Queries check each against the object.
    terms: HashMap<u64, Positions>,
    /// The same by address range, with its host bits cleared. `None` is for objects whose ranges cannot be read.
    ranges: BTreeMap<Option<IpNet>, Positions>,
    hasher: RandomState,
}

/// In order, each once.
type Positions = Vec<usize>;

#[derive(Hash)]
enum Term<'t> {
    Name(&'t str),
    Namespace(&'t str),
    Label(&'t str, &'t str),
    Reference(&'t str),
    Marked,
}

impl Postings {
    pub fn add(&mut self, source: &Source, position: usize, object: &Json) {
        let insert = |positions: &mut Positions| {
            if let Err(place) = positions.binary_search(&position) {
                positions.insert(place, position);
            }
        };
        let labels = object.at("metadata.labels").into_iter().flat_map(Json::members);
        let terms = (labels.filter_map(|(key, value)| Some(Term::Label(key, value.as_str()?))))
            .chain(source.names_referred_to(object).map(Term::Reference))
            .chain((source.is_marked)(object).then_some(Term::Marked))
            .chain(object.text_at("metadata.name").map(Term::Name))
            .chain(object.text_at("metadata.namespace").map(Term::Namespace));
        terms.for_each(|term| insert(self.terms.entry(self.hasher.hash_one(term)).or_default()));
        let ranges = (source.address_ranges)(object);
        let unread = ranges.is_none().then_some(None);
        for key in ranges.into_iter().flatten().map(|range| Some(range.trunc())).chain(unread) {
            insert(self.ranges.entry(key).or_default());
        }
    }

    /// `None` if the query has no condition.
    pub fn under_rarest_condition(&self, query: &Query) -> Option<Box<dyn Iterator<Item = usize> + '_>> {
        let required = (query.name.as_deref().map(Term::Name).into_iter())
            .chain(query.namespace.as_deref().map(Term::Namespace))
            .chain(query.selector().map(|(key, value)| Term::Label(key, value)))
            .chain(query.marked.then_some(Term::Marked));
        let among = query.among.as_ref().map(|names| self.with_any(names.iter().map(Term::Name)));
        let referring = query.referring_to.as_ref().map(|names| self.with_any(names.iter().map(Term::Reference)));
        let overlapping = (query.overlapping.as_ref())
            .map(|ranges| ranges.iter().flat_map(|range| self.overlapping(range.trunc())).collect());
        let conditions = required.map(|term| self.with_any([term])).chain(among).chain(referring).chain(overlapping);
        let rarest = conditions.min_by_key(|lists| lists.iter().map(|positions| positions.len()).sum::<usize>())?;
        Some(match rarest[..] {
            [positions] => Box::new(positions.iter().copied()),
            _ => Box::new(BTreeSet::from_iter(rarest.into_iter().flatten().copied()).into_iter()),
        })
    }

    /// Two ranges overlap only if one holds the other. Those within a range sort right after it.
    fn overlapping(&self, range: IpNet) -> Vec<&Positions> {
        let around = iter::successors(range.supernet(), IpNet::supernet).map(Some);
        let within =
            self.ranges.range(Some(range)..).take_while(|(key, _)| key.is_some_and(|key| range.contains(&key)));
        let around_or_unknown = around.chain([None]).filter_map(|key| self.ranges.get(&key));
        around_or_unknown.chain(within.map(|(_, positions)| positions)).collect()
    }

    fn with_any<'t>(&self, terms: impl IntoIterator<Item = Term<'t>>) -> Vec<&Positions> {
        terms.into_iter().filter_map(|term| self.terms.get(&self.hasher.hash_one(term))).collect()
    }
}
