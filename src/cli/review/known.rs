//! The kinds that the rules in force judge or look up.

use anyhow::{Result, ensure};

use crate::config::PackName;
use crate::engine::{ActiveTable, Engine, Kind, Operation, Phase};
use crate::manifests::Identity;
use crate::rules::PACKS;

pub(super) struct Known<'a> {
    tables: Vec<&'a ActiveTable>,
    looked_up: Vec<Kind>,
}

impl<'a> Known<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let has_rules = |table: &&ActiveTable| Phase::BOTH.iter().any(|phase| !table.rules(*phase).is_empty());
        let tables = engine.tables().iter().filter(has_rules).collect();
        Self { tables, looked_up: engine.sources().iter().map(|source| source.kind).collect() }
    }

    /// The tables of an object's kind, in whichever version.
    pub fn tables(&self, identity: &Identity) -> impl Iterator<Item = &'a ActiveTable> {
        self.tables.iter().copied().filter(|table| identity.is_a(&table.kind))
    }

    pub fn has_rules(&self, identity: &Identity) -> bool {
        self.tables(identity).next().is_some()
    }

    pub fn kind(&self, identity: &Identity) -> Option<Kind> {
        self.kinds().find(|kind| identity.is_a(kind)).copied()
    }

    /// The known kind that this one differs from only in letter case.
    pub fn misspelt(&self, identity: &Identity) -> Option<&'static str> {
        let is_alike = |kind: &&Kind| kind.group == identity.group && kind.name.eq_ignore_ascii_case(&identity.kind);
        self.kinds().find(is_alike).map(|kind| kind.name)
    }

    fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.tables.iter().map(|table| &table.kind).chain(&self.looked_up)
    }

    /// Whether the kind is plain settings, in which `${NAME}` can only be a variable that was left unfilled.
    pub fn holds_no_scripts(&self, identity: &Identity) -> bool {
        self.tables(identity).any(|table| matches!(table.pack, PackName::Capa | PackName::Giantswarm))
            && !identity.group.starts_with("bootstrap.")
    }

    /// The kinds that `--complete` names as kubectl would: `Release`, `releases` or `releases.GROUP`.
    pub fn looked_up_kinds(&self, names: &[String]) -> Result<Vec<Kind>> {
        let bindings = || PACKS.iter().flat_map(|pack| pack.bindings());
        // A pack that is off counts too, so that one command line serves every configuration.
        let sources = || bindings().flat_map(|(_, _, binding)| binding.rule.looks_up).map(|source| source.kind);
        for name in names {
            let mut choices: Vec<_> = sources().map(|kind| kind.name).collect();
            choices.sort_unstable();
            choices.dedup();
            ensure!(
                sources().chain(bindings().map(|(table, ..)| table.kind)).any(|kind| is_called(&kind, name)),
                "--complete {name:?}: no rule knows this kind; rules look up {}",
                choices.join(", ")
            );
        }
        Ok(self.looked_up.iter().filter(|kind| names.iter().any(|name| is_called(kind, name))).copied().collect())
    }
}

/// Whether the table has a rule in force for the operation.
pub fn judges(table: &ActiveTable, operation: Operation) -> bool {
    let mut rules = Phase::BOTH.into_iter().flat_map(|phase| table.rules(phase));
    rules.any(|active| active.binding.operations.contains(&operation))
}

fn is_called(kind: &Kind, name: &str) -> bool {
    let (name, group) = name.split_once('.').unwrap_or((name, kind.group));
    group == kind.group && [kind.name, kind.resource].iter().any(|known| known.eq_ignore_ascii_case(name))
}
