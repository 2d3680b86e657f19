//! The rules that a configuration puts in force.

use serde_json::Value;

use super::config::{Config, Mode};
use super::configure::is_written;
use super::kind::Kind;
use super::pack::{ListedKinds, Pack};
use super::review::{Phase, Review};
use super::rule::{Binding, Table};

pub struct ActiveTable {
    pub pack: &'static str,
    pub kind: Kind,
    pub(super) root: &'static str,
    pub(super) lenient: bool,
    pub(super) ignores: fn(&Review, &Config) -> bool,
    mutate: Vec<ActiveRule>,
    validate: Vec<ActiveRule>,
}

/// A rule whose mode is not `off`.
pub struct ActiveRule {
    pub binding: &'static Binding,
    pub mode: Mode,
    /// It predicts what follows admission, and nobody means to enforce it. Its warnings do not say "would be denied".
    is_advice: bool,
}

impl ActiveTable {
    fn new(pack: &Pack, table: &Table, config: &Config) -> Self {
        let active = |phase| {
            let with_mode = |binding: &'static Binding| {
                let rule = &binding.rule;
                let of_entries = config.mode_of_entries(pack.name, rule.needs_key);
                let is_advice = rule.basis.is_some() && config.chosen_mode(rule.id, rule.default_mode) == Mode::Warn;
                ActiveRule { binding, mode: config.mode_of(rule.id, rule.default_mode).max(of_entries), is_advice }
            };
            table.bindings(phase).iter().map(with_mode).filter(|active| active.mode != Mode::Off).collect()
        };
        Self {
            pack: pack.name,
            kind: table.kind,
            root: table.root,
            lenient: pack.lenient && config.leniency.enabled,
            ignores: pack.ignores,
            mutate: active(Phase::Mutate),
            validate: active(Phase::Validate),
        }
    }

    pub fn rules(&self, phase: Phase) -> &[ActiveRule] {
        match phase {
            Phase::Mutate => &self.mutate,
            Phase::Validate => &self.validate,
        }
    }

    pub(super) fn only_advises(&self, rule: &str) -> bool {
        self.validate.iter().any(|active| active.is_advice && active.binding.rule.id == rule)
    }

    pub(super) fn only_warns(&self, phase: Phase, rule: &str) -> bool {
        self.rules(phase).iter().any(|active| active.binding.rule.id == rule && active.mode == Mode::Warn)
    }
}

pub(super) fn activate(packs: &[Pack], config: &Config, is_wanted: fn(&Pack, &Kind) -> bool) -> Vec<ActiveTable> {
    let is_idle = |pack: &Pack| pack.idle_without_settings && !is_written(&config.sections[pack.name]);
    let mut active = Vec::new();
    for pack in packs.iter().filter(|pack| config.packs.contains(&pack.name) && !is_idle(pack)) {
        let is_wanted = |table: &Table| is_wanted(pack, &table.kind);
        active.extend(
            pack.tables.iter().filter(|table| is_wanted(table)).map(|table| ActiveTable::new(pack, table, config)),
        );
        let Some(listed) = pack.listed_kinds else { continue };
        for table in
            config.list_at(listed.setting).iter().filter_map(|entry| listed_table(&listed, entry)).filter(is_wanted)
        {
            // A kind that is built in, or listed twice, runs each rule once.
            let mut table = ActiveTable::new(pack, &table, config);
            let twins =
                active.iter().filter(|twin| (twin.kind.group, twin.kind.name) == (table.kind.group, table.kind.name));
            let running: Vec<_> = twins.flat_map(|twin| &twin.validate).map(|rule| rule.binding.rule.id).collect();
            table.validate.retain(|rule| !running.contains(&rule.binding.rule.id));
            active.push(table);
        }
    }
    active
}

fn listed_table(listed: &ListedKinds, entry: &Value) -> Option<Table> {
    // The settings are read once, and last as long as the process.
    let text = |key| entry[key].as_str().map(|text| &*text.to_owned().leak());
    let kind = Kind::new(text("group")?, "", text("kind")?, text("resource")?).in_any_version();
    let (_, validate) = listed.rules_by_suffix.iter().find(|(suffix, _)| kind.name.ends_with(suffix))?;
    Some(Table { kind, root: "spec", mutate: &[], validate })
}
