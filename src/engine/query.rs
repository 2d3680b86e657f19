//! What a rule asks for when it looks objects up.

use std::fmt;

use compact_str::CompactString;
use ipnet::IpNet;

use super::source::Source;
use crate::json::Json;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub source: &'static Source,
    /// `None` spans all namespaces.
    pub namespace: Option<CompactString>,
    pub name: Option<CompactString>,
    pub labels: Vec<(&'static str, CompactString)>,
    pub among: Option<Names>,
    pub referring_to: Option<Names>,
    pub not_referring_to: Option<CompactString>,
    pub overlapping: Option<Vec<IpNet>>,
    pub marked: bool,
    /// Any one match answers it.
    pub wants_one: bool,
    /// This many matches answer it.
    pub limit: Option<usize>,
    pub before_change: bool,
    pub staying: bool,
    pub live: bool,
}

/// In order, each once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Names(Vec<CompactString>);

impl Names {
    fn new<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let mut names: Vec<_> = names.into_iter().map(CompactString::new).collect();
        names.sort_unstable();
        names.dedup();
        Self(names)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(CompactString::as_str)
    }

    pub fn as_slice(&self) -> &[CompactString] {
        &self.0
    }

    fn contains(&self, name: &str) -> bool {
        self.0.binary_search_by(|listed| listed.as_str().cmp(name)).is_ok()
    }
}

impl Source {
    /// Every object, until the query is narrowed.
    pub fn all(&'static self) -> Query {
        Query {
            source: self,
            namespace: None,
            name: None,
            labels: Vec::new(),
            among: None,
            referring_to: None,
            not_referring_to: None,
            overlapping: None,
            marked: false,
            wants_one: false,
            limit: None,
            before_change: false,
            staying: false,
            live: false,
        }
    }

    pub fn named(&'static self, name: &str) -> Query {
        Query { name: Some(name.into()), ..self.all() }
    }

    /// Those with any of these names, in one look-up however many they are.
    pub fn among<'n>(&'static self, names: impl IntoIterator<Item = &'n str>) -> Query {
        let names = Names::new(names);
        match &*names.0 {
            [only] => self.named(only),
            _ => Query { among: Some(names), ..self.all() },
        }
    }
}

impl Query {
    pub fn within(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    pub fn labelled(mut self, key: &'static str, value: &str) -> Self {
        self.labels.push((key, value.into()));
        self
    }

    /// Those that refer to any of these names. The rule still has to compare the kind.
    pub fn referring_to<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Self {
        Self { referring_to: Some(Names::new(names)), ..self }
    }

    pub fn not_referring_to(self, name: Option<&str>) -> Self {
        Self { not_referring_to: name.map(Into::into), ..self }
    }

    /// Those whose [`Source::address_ranges`] overlap any of these, or cannot be read and so cannot be ruled out.
    pub fn overlapping(self, ranges: impl IntoIterator<Item = IpNet>) -> Self {
        Self { overlapping: Some(ranges.into_iter().collect()), ..self }
    }

    /// Those that pass [`Source::is_marked`].
    pub fn marked(self) -> Self {
        Self { marked: true, ..self }
    }

    /// For a rule that only asks whether there is a match. The answer may leave the others out.
    pub fn any_one(self) -> Self {
        Self { wants_one: true, ..self }
    }

    /// For a rule that reads no more than this many matches. The answer may leave the others out.
    pub fn at_most(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// For a named object, asks for what was stored before the change that is under review. The webhook knows no change
    /// beyond its one request, so there the answer is the usual one.
    pub fn before_change(self) -> Self {
        Self { before_change: true, ..self }
    }

    /// Leaves out what the change under review means to delete, whether or not that deletion has been admitted.
    pub fn staying(self) -> Self {
        Self { staying: true, ..self }
    }

    /// What is left of the query once all that the API server cannot filter by is taken away.
    pub fn as_the_api_server_sees_it(&self) -> Self {
        let Self { namespace, name, labels, live, .. } = self;
        Self {
            namespace: namespace.clone(),
            name: name.clone(),
            labels: labels.clone(),
            live: *live,
            ..self.source.all()
        }
    }

    /// Bypasses the cache, for a check that an object created a moment ago must not slip past.
    pub fn live(self) -> Self {
        Self { live: true, ..self }
    }

    /// The labels that an object must have, the source's selector included.
    pub fn selector(&self) -> impl Iterator<Item = (&str, &str)> {
        let labels = self.labels.iter().map(|(key, value)| (*key, value.as_str()));
        self.source.selector.into_iter().chain(labels)
    }

    /// Whether a whole object of the source's kind answers the query.
    pub fn matches(&self, object: &Json) -> bool {
        self.source.selector.is_none_or(|(key, value)| object.label(key) == Some(value)) && self.narrows_to(object)
    }

    /// The same, for an object that is known to belong to the source.
    pub fn narrows_to(&self, object: &Json) -> bool {
        let has = |path, wanted: &Option<CompactString>| wanted.is_none() || wanted.as_deref() == object.text_at(path);
        has("metadata.name", &self.name)
            && has("metadata.namespace", &self.namespace)
            && self.labels.iter().all(|(key, value)| object.label(key) == Some(value))
            && self.passes_own_filters(object)
    }

    /// Whether the object passes the filters that the API server cannot apply.
    pub fn passes_own_filters(&self, object: &Json) -> bool {
        let is_among = |names: &Names| object.text_at("metadata.name").is_some_and(|name| names.contains(name));
        let refers = |names: &Names| self.source.names_referred_to(object).any(|name| names.contains(name));
        let may_overlap = |ours: &[IpNet]| {
            let overlaps = |theirs: &IpNet| ours.iter().any(|ours| ours.contains(theirs) || theirs.contains(ours));
            (self.source.address_ranges)(object).is_none_or(|theirs| theirs.iter().any(overlaps))
        };
        let avoids = |avoided| self.source.names_referred_to(object).all(|name| name != avoided);
        self.among.as_ref().is_none_or(is_among)
            && self.not_referring_to.as_deref().is_none_or(avoids)
            && self.overlapping.as_deref().is_none_or(may_overlap)
            && self.referring_to.as_ref().is_none_or(refers)
            && (!self.marked || (self.source.is_marked)(object))
    }
}

/// Such as `Cluster "prod" in namespace "org-acme"`.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.source.kind.name)?;
        if let Some(name) = &self.name {
            write!(f, " {}", text::quoted(name))?;
        }
        for (relation, names) in [("named", &self.among), ("that refers to", &self.referring_to)] {
            let Some(Names(names)) = names else { continue };
            write!(f, " {relation} {}", text::quoted(names.first().map_or("", CompactString::as_str)))?;
            if names.len() > 1 {
                write!(f, " or {} more", names.len() - 1)?;
            }
        }
        for (position, range) in self.overlapping.iter().flatten().enumerate() {
            write!(f, " {} {range}", if position == 0 { "that overlaps" } else { "or" })?;
        }
        for (position, (key, value)) in self.selector().enumerate() {
            let joint = if position == 0 { "labelled" } else { "and" };
            write!(f, " {joint} {key}={}", text::quoted(value))?;
        }
        if let Some(namespace) = &self.namespace {
            write!(f, " in namespace {}", text::quoted(namespace))?;
        }
        Ok(())
    }
}
