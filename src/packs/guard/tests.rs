//! What the cases in `tests/rules/guard` cannot show.

use std::cell::Cell;
use std::collections::HashSet;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::requester::COLLECTORS;
use super::{PACK, hooks, parts, sources};
use crate::engine::testing::Objects;
use crate::engine::{Answer, Lookups, Operation, Phase, Query};
use crate::packs::testing::{Case, all_cases};

struct Counted<'o> {
    objects: &'o Objects,
    reads: Cell<usize>,
}

impl Lookups for Counted<'_> {
    async fn read(&self, query: &Query) -> Answer<'_> {
        self.reads.set(self.reads.get() + 1);
        self.objects.read(query).await
    }
}

fn reads(case: &Case, object: &Value) -> usize {
    let lookups = Counted { objects: &case.objects, reads: Cell::new(0) };
    case.engine().decide(Phase::Validate, &case.review(object), &lookups).now_or_never().unwrap();
    lookups.reads.get()
}

#[test]
fn a_deletion_needs_few_look_ups_however_many_owners_it_names() {
    let kinds = ["Cluster", "MachinePool", "MachineSet"].into_iter().cycle();
    let owner =
        |(number, kind)| json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": kind, "name": format!("o-{number}")});
    let owners: Value = (0..4500).zip(kinds).map(owner).collect();
    let deletions =
        all_cases().into_iter().filter(|case| case.name.starts_with("guard/") && case.operation == Operation::Delete);
    for case in deletions {
        let mut crowded = case.object.clone();
        crowded["metadata"]["ownerReferences"] = owners.clone();
        let (usual, crowded) = (reads(&case, &case.object), reads(&case, &crowded));
        assert!(usual <= 16 && crowded <= usual + 4, "{}: {usual} look-ups, and then {crowded}", case.name);
    }
}

#[test]
fn the_api_server_sends_the_requests_of_every_collector() {
    let condition = hooks::COLLECTOR.condition.unwrap();
    assert_eq!(Vec::from_iter(condition.split('\'').skip(1).step_by(2)), COLLECTORS);
}

#[test]
fn every_built_in_part_has_a_source() {
    let parts = PACK.bindings().filter(|(_, _, binding)| binding.rule.id == parts::PART.id);
    let kinds: HashSet<_> = parts.map(|(table, ..)| table.kind).collect();
    assert_eq!(kinds, sources::PARTS.iter().map(|source| source.kind).collect());
}
