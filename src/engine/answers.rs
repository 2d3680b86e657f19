//! The answers that one review has been given, and those that it waits for.

use std::cell::RefCell;

use elsa::FrozenVec;

use super::budget::{MAX_LOOKUPS, Overrun};
use super::config::Mode;
use super::lookups::{Answer, Lookups};
use super::query::Query;

#[derive(Default)]
pub(super) struct Answers {
    /// It grows while a rule still reads the earlier ones.
    held: FrozenVec<Box<Held>>,
    /// What must be read before the rules can go on, and the mode of the strictest rule that asks.
    pending: RefCell<Vec<(Query, Mode)>>,
    distrusts_cache: bool,
}

pub(super) struct Held {
    query: Query,
    /// Whose budget paid for it.
    mode: Mode,
    pub answer: Answer,
    pub cached: bool,
}

/// The part of [`Lookups`] that takes no waiting, in a form that a rule can hold.
pub(super) trait AtHand {
    /// The answer, and whether it comes from the cache.
    fn answer(&self, query: &Query, may_lag: bool) -> Option<(Answer, bool)>;
}

impl<L: Lookups> AtHand for L {
    fn answer(&self, query: &Query, may_lag: bool) -> Option<(Answer, bool)> {
        match may_lag.then(|| self.cached(query)).flatten() {
            Some(objects) => Some((Answer::found(objects), true)),
            None => Some((self.read_at_once(query)?, false)),
        }
    }
}

impl Answers {
    pub fn get(&self, query: &Query) -> Option<&Held> {
        self.held.iter().find(|held| held.query == *query)
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.borrow().is_empty()
    }

    /// Takes the answer to a new query if it is at hand, or else notes that it must be read.
    pub fn request(&self, query: &Query, mode: Mode, lookups: &dyn AtHand) -> Result<Option<&Held>, Overrun> {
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
        let Some((answer, cached)) = lookups.answer(query, !query.live && !self.distrusts_cache) else {
            pending.push((query.clone(), mode));
            return Ok(None);
        };
        Ok(Some(self.held.push_get(Box::new(Held { query: query.clone(), mode, answer, cached }))))
    }

    /// Reads all that is pending at once.
    pub async fn read(&mut self, lookups: &impl Lookups) {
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
