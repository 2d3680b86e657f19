//! Runs rules over a review. It knows nothing of HTTP, `kube`, output formats or any one rule.

mod answers;
mod budget;
mod compare;
mod condense;
mod config;
mod configure;
mod context;
mod decision;
mod derived;
mod draft;
mod edit;
mod field;
mod finding;
mod kind;
mod leniency;
mod lookups;
mod notes;
mod outcome;
mod pack;
mod pass;
mod query;
mod reader;
mod registry;
mod reporting;
mod review;
mod rule;
mod scheduler;
mod section;
mod source;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod trail;

pub use budget::MAX_FINDINGS;
pub use compare::{FieldChange, Shape};
pub use config::{Config, Mode, covers};
#[cfg(test)]
pub use configure::SharedSettings;
pub use configure::parse_settings;
pub use context::Context;
pub use decision::{Decision, Derivation, Effect};
pub use derived::DerivedObject;
pub use edit::Edit;
pub use field::Field;
pub use finding::{Finding, Severity, Waiver};
pub use kind::{GroupVersionKind, Kind, SECRET};
pub use leniency::DELETE_FOR_MOVE;
pub use lookups::{Answer, Lookups};
pub use outcome::{Outcome, Stop};
pub use pack::{CrdDefaults, Enabled, FieldDefaults, ListedKinds, Pack, Upstream};
pub use query::Query;
pub use reader::Reader;
pub use registry::ActiveTable;
pub use reporting::FindingBuilder;
pub use review::{Operation, Phase, Review, User};
pub use rule::{Basis, Binding, CREATE, CREATE_UPDATE, DELETE, Hook, Rule, Table, UPDATE};
pub use scheduler::Scheduler;
pub use section::{DNS_LABEL, Section, or_default};
pub use source::{PartialList, Source};

use std::collections::BTreeMap;

use answers::Answers;
use budget::Pace;
use draft::Draft;
use pass::{Pass, Progress};
use scheduler::Unhurried;

pub struct Engine {
    config: Config,
    tables: Vec<ActiveTable>,
    /// The positions in `tables`, by the name of their kind.
    by_kind: BTreeMap<&'static str, Vec<usize>>,
}

impl Engine {
    /// `settings` has the shape of the settings file.
    pub fn new(packs: &[Pack], settings: serde_json::Value) -> anyhow::Result<Self> {
        Ok(Self::with_tables(packs, configure::configure(packs, settings)?, |_, _| true))
    }

    /// The same without the packs that run only in the server.
    pub fn for_commands(packs: &[Pack], settings: serde_json::Value) -> anyhow::Result<Self> {
        Ok(Self::with_tables(packs, configure::configure(packs, settings)?, |pack, _| !pack.only_in_server))
    }

    /// The same without the packs and the kinds that only the commands judge.
    pub fn for_server(packs: &[Pack], settings: serde_json::Value) -> anyhow::Result<Self> {
        let packs = Vec::from_iter(packs.iter().copied().map(Pack::as_served));
        let mut config = configure::configure(&packs, settings)?;
        config.packs.retain(|name| !packs.iter().any(|pack| pack.name == *name && pack.only_in_commands));
        config.is_served = true;
        Ok(Self::with_tables(&packs, config, |pack, kind| !pack.unserved_kinds.contains(kind)))
    }

    fn with_tables(packs: &[Pack], config: Config, is_wanted: fn(&Pack, &Kind) -> bool) -> Self {
        let tables = registry::activate(packs, &config, is_wanted);
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for (position, table) in tables.iter().enumerate() {
            by_kind.entry(table.kind.name).or_default().push(position);
        }
        Self { config, tables, by_kind }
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
        self.tables_named(&kind.kind).find(|table| table.kind.matches(kind))
    }

    fn tables_named(&self, kind: &str) -> impl Iterator<Item = &ActiveTable> + use<'_> {
        self.by_kind.get(kind).into_iter().flatten().map(|position| &self.tables[*position])
    }

    /// What the rules in force look up, each once.
    pub fn sources(&self) -> Vec<&'static Source> {
        let mut sources = Vec::new();
        for table in &self.tables {
            let rules = Phase::BOTH.into_iter().flat_map(|phase| table.rules(phase));
            for source in rules.flat_map(|active| active.binding.rule.looks_up) {
                if !sources.contains(source) && self.config.mode_of_entries(table.pack, source.needs_key) != Mode::Off {
                    sources.push(*source);
                }
            }
        }
        sources
    }

    /// The decision on a review that no rule can read, because of `problem`. `None` if the review must be refused.
    pub fn decide_unread(
        &self,
        pack: Option<&'static str>,
        phase: Phase,
        review: &Review,
        problem: &str,
    ) -> Option<Decision> {
        let rules = self.tables_for(pack, review).flat_map(|table| table.rules(phase));
        let rules: Vec<_> = rules.filter(|active| active.binding.operations.contains(&review.operation)).collect();
        if rules.iter().any(|active| active.mode == Mode::Enforce) && !leniency::is_finalizing(review) {
            return None;
        }
        let unchecked =
            rules.first().map(|active| Finding::new(active.binding.rule.id, Severity::Unchecked, problem, ""));
        Some(Decision { findings: Vec::from_iter(unchecked), ..Decision::default() })
    }

    fn tables_for(&self, pack: Option<&'static str>, review: &Review) -> impl Iterator<Item = &ActiveTable> {
        let is_exempt = self.config.exempt.covers(&review.namespace, &review.user.username, &review.user.groups);
        let of_kind =
            self.tables_named(&review.kind.kind).filter(move |table| !is_exempt && table.kind.matches(&review.kind));
        of_kind.filter(move |table| pack.is_none_or(|pack| pack == table.pack))
    }

    /// Judges a review by every enabled pack.
    pub async fn decide(&self, phase: Phase, review: &Review<'_>, lookups: &impl Lookups) -> Decision {
        self.decide_by(None, phase, review, lookups, &Unhurried).await
    }

    /// The same for the mutators. Their edits are made to the review's object.
    pub async fn mutate(&self, review: &mut Review<'_>, lookups: &impl Lookups) -> Decision {
        let mut draft = Draft::new(review.subject());
        let decision = self.run_passes(None, Phase::Mutate, review, lookups, &Unhurried, &mut draft).await;
        if let Some(edited) = draft.into_edited().filter(|_| !decision.edits.is_empty() && review.object.is_some()) {
            review.object = Some(edited.into());
        }
        decision
    }

    /// Judges a review by one pack, or by all.
    pub async fn decide_by(
        &self,
        pack: Option<&'static str>,
        phase: Phase,
        review: &Review<'_>,
        lookups: &impl Lookups,
        scheduler: &impl Scheduler,
    ) -> Decision {
        self.run_passes(pack, phase, review, lookups, scheduler, &mut Draft::new(review.subject())).await
    }

    async fn run_passes(
        &self,
        pack: Option<&'static str>,
        phase: Phase,
        review: &Review<'_>,
        lookups: &impl Lookups,
        scheduler: &impl Scheduler,
        draft: &mut Draft<'_, '_>,
    ) -> Decision {
        let mut answers = Answers::new(lookups);
        let shared = |_| Pace::Shared { steps: scheduler.spare_steps() };
        let own = |mode| Pace::Own { deadline: scheduler.deadline(mode) };
        let tables = || self.tables_for(pack, review);
        // The rare paths are boxed, so that a review which needs none does not carry room for them.
        loop {
            let progress = match Pass::new(&self.config, review, &mut answers, shared).run(phase, tables(), draft) {
                Progress::TooLong(mode, fallback) => {
                    let again = || Pass::new(&self.config, review, &mut answers, own).run(phase, tables(), draft);
                    Box::pin(scheduler.run_aside(mode, again)).await.unwrap_or(Progress::Decided(fallback))
                }
                progress => progress,
            };
            if let Progress::Decided(decision) = progress {
                if !decision.refusals().any(|finding| finding.rests_on_cache) {
                    return decision;
                }
                answers.distrust_cache();
            }
            Box::pin(answers.read()).await;
        }
    }
}
