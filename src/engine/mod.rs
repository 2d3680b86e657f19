//! Runs rules over a review. It knows nothing of HTTP, `kube`, output formats or any one rule.

mod compare;
mod context;
mod decision;
mod document;
mod draft;
mod edit;
mod field;
mod finding;
mod json;
mod leniency;
mod notes;
mod pass;
mod path;
mod query;
mod registry;
mod review;
mod rule;
#[cfg(test)]
mod tests;

pub use compare::{Change, Shape};
pub use context::Context;
pub use decision::{Decision, Effect};
pub use document::Document;
pub use edit::Edit;
pub use field::Field;
pub use finding::{Finding, Severity, Waiver};
pub use json::{Json, Map};
pub use leniency::DELETE_FOR_MOVE;
pub use notes::Report;
pub use path::{Path, Segment};
pub use query::{Answer, Lookups, Query, Source};
pub use registry::{ActiveTable, UnknownRule};
pub use review::{GroupVersionKind, Operation, Phase, Review, User};
pub use rule::{Binding, CREATE, CREATE_UPDATE, DELETE, Hook, Kind, Outcome, Pack, Rule, Stop, Table, UPDATE};

use crate::config::{Config, PackName};
use pass::Pass;
use query::Answers;

pub struct Engine {
    config: Config,
    tables: Vec<ActiveTable>,
}

impl Engine {
    pub fn new(packs: &[Pack], config: Config) -> Result<Self, UnknownRule> {
        Ok(Self { tables: registry::activate(packs, &config)?, config })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The tables of the enabled packs.
    pub fn tables(&self) -> &[ActiveTable] {
        &self.tables
    }

    /// The first table in force for a kind.
    pub fn table_of(&self, kind: &GroupVersionKind) -> Option<&ActiveTable> {
        self.tables.iter().find(|table| table.kind.matches(kind))
    }

    /// What the rules in force look up, each once.
    pub fn sources(&self) -> Vec<&'static Source> {
        let rules = self.tables.iter().flat_map(|table| Phase::BOTH.map(|phase| table.rules(phase))).flatten();
        let mut sources = Vec::new();
        for source in rules.flat_map(|active| active.binding.rule.looks_up) {
            if !sources.contains(source) {
                sources.push(*source);
            }
        }
        sources
    }

    /// Judges a review by every enabled pack.
    pub async fn decide(&self, phase: Phase, review: &Review<'_>, lookups: &impl Lookups) -> Decision {
        self.decide_by(None, phase, review, lookups).await
    }

    /// Judges a review by one pack, or by all.
    pub async fn decide_by(
        &self,
        pack: Option<PackName>,
        phase: Phase,
        review: &Review<'_>,
        lookups: &impl Lookups,
    ) -> Decision {
        if self.config.exempt.covers(&review.namespace, &review.user.username, &review.user.groups) {
            return Decision::default();
        }
        let applies =
            |table: &&ActiveTable| table.kind.matches(&review.kind) && pack.is_none_or(|pack| pack == table.pack);
        let mut answers = Answers::default();
        loop {
            let pass = Pass::new(&self.config, review, lookups, &mut answers);
            let queries = match pass.run(phase, self.tables.iter().filter(applies)) {
                Err(waiting) => waiting,
                Ok(decision) if decision.refusals().any(|finding| finding.rests_on_cache) => answers.distrust_cache(),
                Ok(decision) => return decision,
            };
            answers.read(queries, lookups).await;
        }
    }
}
