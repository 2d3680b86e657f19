//! Walks a value and its schema together, and checks everything but the CEL rules.

use super::correlation::{OldEntries, is_unchanged};
use super::keywords::{check_list_type, check_number, check_string, outside_enum, repeats, wrong_size, wrong_type};
use super::metadata;
use super::node::Node;
use super::violation::{Check, Trail, Violation, Weight};
use crate::json::{Json, Map};

pub(super) fn validate(node: &Node, value: &Json, old: Option<&Json>) -> Vec<Violation> {
    let Walk { mut found, mut duplicates, embedded, .. } = Walk::over(node, value, old);
    // Any duplicate in the old object excuses all in the new one.
    if !duplicates.is_empty() && old.is_some_and(|old| !Walk::over(node, old, None).duplicates.is_empty()) {
        ratchet(&mut duplicates);
    }
    found.extend(duplicates.into_iter().chain(embedded));
    found
}

fn ratchet(violations: &mut [Violation]) {
    for violation in violations.iter_mut().filter(|violation| violation.refuses()) {
        violation.weight = Weight::Ratcheted;
    }
}

#[derive(Default)]
struct Walk {
    found: Vec<Violation>,
    /// The violations of list types and of embedded objects, which an unchanged value does not excuse.
    duplicates: Vec<Violation>,
    embedded: Vec<Violation>,
    /// It is inside `allOf` or the like, whose schemas describe only a part of the value.
    is_in_branch: bool,
}

impl Walk {
    fn over(node: &Node, value: &Json, old: Option<&Json>) -> Self {
        let mut walk = Self::default();
        walk.value(node, value, old, &Trail::Root);
        walk
    }

    fn value(&mut self, node: &Node, value: &Json, old: Option<&Json>, at: &Trail) {
        let before = self.found.len();
        self.check(node, value, old, at);
        let is_kept = |old: &Json| if self.is_in_branch { value == old } else { is_unchanged(node, value, old) };
        if self.found.len() > before && old.is_some_and(is_kept) {
            ratchet(&mut self.found[before..]);
        }
    }

    fn check(&mut self, node: &Node, value: &Json, old: Option<&Json>, at: &Trail) {
        if let Json::Unparsed(_) = value {
            let violation = Violation::new(Check::Type, at, "is nested too deeply", "Try a server-side dry run.");
            return self.found.extend(node.value_type.map(|_| violation.with_weight(Weight::Unchecked)));
        }
        if !node.admits_type_of(value)
            && let Some(violation) = wrong_type(node, value, at)
        {
            return self.found.push(violation);
        }
        if !node.allowed.is_empty() {
            self.found.extend(outside_enum(node, value, at));
        }
        match value {
            Json::Null => return,
            Json::String(text) => check_string(node, text, at, &mut self.found),
            Json::Number(number) => check_number(node, number, at, &mut self.found),
            Json::List(entries) => self.list(node, entries, old, at),
            Json::Map(members) => self.map(node, members, old, at),
            Json::Bool(_) | Json::Unparsed(_) => {}
        }
        if node.is_resource && !at.is_root() {
            metadata::validate_embedded(value, at, &mut self.embedded);
        }
        if [&node.all_of, &node.any_of, &node.one_of, &node.not].iter().any(|branches| !branches.is_empty()) {
            self.combinations(node, value, old, at);
        }
    }

    fn list(&mut self, node: &Node, entries: &[Json], old: Option<&Json>, at: &Trail) {
        self.found.extend(wrong_size(node.item_count, || entries.len(), ["entry", "entries"], at));
        if node.has_unique_items && !repeats(entries.iter()).is_empty() {
            self.found.push(Violation::new(Check::Duplicate, at, "has the same entry twice", "Remove one of them."));
        }
        check_list_type(node, entries, at, &mut self.duplicates);
        let Some(items) = &node.items else { return };
        let old = OldEntries::of(node, old);
        for (index, entry) in entries.iter().enumerate() {
            self.value(items, entry, old.as_ref().and_then(|old| old.paired_with(entry)), &at.index(index));
        }
    }

    fn map(&mut self, node: &Node, members: &Map, old: Option<&Json>, at: &Trail) {
        self.found.extend(wrong_size(node.property_count, || members.iter().count(), ["field", "fields"], at));
        for name in node.required.iter().filter(|name| members.get(name).is_none()) {
            self.found.push(Violation::new(Check::Required, &at.key(name), "is required", "Set it."));
        }
        let mut schema_of = node.members_in_order();
        for (key, value) in members.iter() {
            if node.forbids_additional && node.property(key).is_none() {
                self.found.push(Violation::new(Check::UnknownField, &at.key(key), "is not allowed", "Remove it."));
            } else if let Some(member) = schema_of(key) {
                self.value(member, value, old.and_then(|old| old.as_map()?.get(key)), &at.key(key));
            }
        }
    }

    fn combinations(&mut self, node: &Node, value: &Json, old: Option<&Json>, at: &Trail) {
        let branch = |branch: &Node| {
            let mut walk = Self { is_in_branch: true, ..Self::default() };
            walk.check(branch, value, old, at);
            walk.found
        };
        let broken = |problem: &str| Violation::new(Check::Combination, at, problem, "Compare it with the schema.");
        for part in &node.all_of {
            self.found.extend(branch(part));
        }
        for (branches, most) in [(&node.any_of, usize::MAX), (&node.one_of, 1), (&node.not, 0)] {
            if branches.is_empty() {
                continue;
            }
            let (failed, passed): (Vec<_>, Vec<_>) =
                branches.iter().map(branch).partition(|found| found.iter().any(Violation::refuses));
            let in_doubt = passed.iter().flatten().find(|violation| violation.weight == Weight::Unchecked);
            self.found.extend(match passed.len() {
                _ if in_doubt.is_some() => in_doubt.cloned(),
                0 if most > 0 => Some(fits_no_branch(&failed, at)),
                count if count <= most => None,
                _ if most == 0 => Some(broken("has a form that the schema rules out")),
                _ => Some(broken("fits several of the schema's alternatives, but must fit exactly one")),
            });
        }
    }
}

fn fits_no_branch(failures: &[Vec<Violation>], at: &Trail) -> Violation {
    let depth = at.path().0.len();
    let reasons =
        failures.iter().filter_map(|found| found.iter().find(|violation| violation.refuses())).map(|reason| {
            let inner = crate::json::Path(reason.path.0[depth..].to_vec());
            if inner.is_root() { format!("it {}", reason.problem) } else { format!("{inner} {}", reason.problem) }
        });
    let reasons = Vec::from_iter(reasons).join(", or ");
    let problem = format!("fits none of the schema's alternatives: {}", crate::text::shortened(&reasons));
    let closest = failures.iter().min_by_key(|found| found.len());
    Violation::new(Check::Combination, at, problem, "Make it fit one of them.")
        .blocking(closest.is_some_and(|found| found.iter().any(Violation::blocks_rules)))
}
