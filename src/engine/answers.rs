//! The answers that one review has been given, and those that it waits for.

use std::cell::RefCell;

use elsa::FrozenVec;

use super::budget::{MAX_LOOKUPS, Overrun};
use super::config::Mode;
use super::lookups::{Answer, Lookups};
use super::query::Query;

pub(super) struct Answers<'l, L> {
    lookups: &'l L,
    /// It grows while a rule still reads the earlier ones.
    held: FrozenVec<Box<Held<'l>>>,
    /// What must be read before the rules can go on, and the mode of the strictest rule that asks.
    pending: RefCell<Vec<(Query, Mode)>>,
    distrusts_cache: bool,
}

pub(super) struct Held<'l> {
    query: Query,
    /// Whose budget paid for it.
    mode: Mode,
    pub answer: Answer<'l>,
    pub cached: bool,
}

/// How a rule reaches its review's answers, without naming the type or the lifetime of their source.
pub(super) trait Ask {
    /// The answer to a query that was asked before.
    fn held(&self, query: &Query) -> Option<&Held<'_>>;

    /// Takes the answer to a new query if it is at hand, or else notes that it must be read.
    fn request(&self, query: &Query, mode: Mode) -> Result<Option<&Held<'_>>, Overrun>;
}

impl<L: Lookups> Ask for Answers<'_, L> {
    fn held(&self, query: &Query) -> Option<&Held<'_>> {
        self.held.iter().find(|held| held.query == *query)
    }

    fn request(&self, query: &Query, mode: Mode) -> Result<Option<&Held<'_>>, Overrun> {
        let mut pending = self.pending.borrow_mut();
        if let Some((_, strictest)) = pending.iter_mut().find(|(pending, _)| pending == query) {
            if mode == Mode::Enforce {
                *strictest = mode;
            }
            return Ok(None);
        }
        let payers = self.held.iter().map(|held| held.mode).chain(pending.iter().map(|(_, mode)| *mode));
        if payers.filter(|payer| *payer == mode).count() >= MAX_LOOKUPS {
            return Err(Overrun::Lookups);
        }
        let may_lag = !query.live && !self.distrusts_cache;
        let in_cache = may_lag.then(|| self.lookups.cached(query)).flatten();
        let cached = in_cache.is_some();
        let Some(answer) = in_cache.map(Answer::found).or_else(|| self.lookups.read_at_once(query)) else {
            pending.push((query.clone(), mode));
            return Ok(None);
        };
        Ok(Some(self.held.push_get(Box::new(Held { query: query.clone(), mode, answer, cached }))))
    }
}

impl<'l, L: Lookups> Answers<'l, L> {
    pub fn new(lookups: &'l L) -> Self {
        Self { lookups, held: FrozenVec::new(), pending: RefCell::default(), distrusts_cache: false }
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.borrow().is_empty()
    }

    /// See [`Lookups::is_partial`].
    pub fn are_partial(&self) -> bool {
        self.lookups.is_partial()
    }

    /// Reads all that is pending at once.
    pub async fn read(&mut self) {
        let lookups = self.lookups;
        let reads = self.pending.get_mut().drain(..).map(|(query, mode)| async move {
            let answer = match mode {
                Mode::Enforce => lookups.read(&query).await,
                _ => lookups.read_advisory(&query).await,
            };
            Box::new(Held { query, mode, answer, cached: false })
        });
        let read = futures_util::future::join_all(reads).await;
        self.held.as_mut().extend(read);
    }

    /// Forgets what came from the cache, so that it is read.
    pub fn distrust_cache(&mut self) {
        self.distrusts_cache = true;
        let cached = self.held.as_mut().extract_if(.., |held| held.cached);
        self.pending.get_mut().extend(cached.map(|held| (held.query, Mode::Enforce)));
    }
}
