//! Rules that would never end, and what becomes of them.

use std::cell::Cell;
use std::time::Instant;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::super::budget::{MAX_DOCUMENT_BYTES, MAX_FINDINGS, MAX_LOOKUPS, MAX_STEPS};
use super::super::*;
use super::{OWNERS, WIDGET, World};
use crate::json::Json;

thread_local! {
    /// How often the greedy rule went round its loop.
    static ROUNDS: Cell<usize> = const { Cell::new(0) };
}

const GREEDY: Rule = Rule::new("widgets.greedy", "", "", |cx| {
    let (appetite, rounds) = (cx.spec().get("appetite").text(), cx.spec().get("rounds").int());
    for round in 0..rounds.unwrap_or(i64::MAX) {
        ROUNDS.set(ROUNDS.get() + 1);
        match appetite {
            "findings" => drop(cx.spec().warn("is wrong", "Mend it.")),
            "look-ups" => drop(cx.find(&OWNERS.named(&format!("owner-{round}")))?),
            "memory" => cx.reserve_memory(1 << 20),
            "text" => drop(cx.spec().get("text").str()),
            _ => drop(cx.spec()),
        }
    }
    Ok(())
})
.looks_up(const { &[&OWNERS] });

const MODEST: Rule = Rule::new("widgets.modest", "", "", |cx| {
    if cx.find(&OWNERS.named("other"))?.is_none() {
        cx.spec().warn("has no owner", "Give it one.");
    }
    Ok(())
});

const TABLE: Table = Table {
    kind: WIDGET,
    root: "spec",
    mutate: &[],
    validate: &[GREEDY.on(UPDATE), MODEST.looks_up(const { &[&OWNERS] }).on(UPDATE)],
};

/// A server whose shared thread spares 5,000 steps.
#[derive(Default)]
struct Threads {
    is_busy: bool,
    deadline: Option<Instant>,
    turns: Cell<usize>,
}

impl Scheduler for Threads {
    fn spare_steps(&self) -> usize {
        5000
    }

    fn deadline(&self, _: Mode) -> Option<Instant> {
        self.deadline
    }

    async fn run_aside<T>(&self, _: Mode, work: impl FnOnce() -> T) -> Option<T> {
        self.turns.update(|turns| turns + 1);
        (!self.is_busy).then(work)
    }
}

/// An update that changes a label of an object which is being deleted, and which keeps these finalizers.
fn judge(spec: &Value, mode: &str, finalizers: &[&str], threads: &Threads) -> (Decision, usize) {
    let config = json!({"modes": {"widgets.greedy": mode}});
    let engine =
        Engine::new(&[Pack { enabled: Enabled::ByDefault, ..Pack::new("widgets", &[TABLE]) }], config).unwrap();
    let old = json!({"metadata": {"deletionTimestamp": "t", "finalizers": ["f"]}, "spec": spec});
    let new = json!({"metadata": {"finalizers": finalizers, "labels": {"a": "b"}}, "spec": spec});
    let review = Review {
        kind: GroupVersionKind::new("example.com/v1", "Widget"),
        operation: Operation::Update,
        namespace: "shop".into(),
        user: User::default().into(),
        dry_run: false,
        object: Some(Json::from(&new).into()),
        old: Some(Json::from(&old).into()),
        now: jiff::Timestamp::UNIX_EPOCH,
    };
    let world = World::default();
    let decision = engine.decide_by(None, Phase::Validate, &review, &world, threads).now_or_never().unwrap();
    (decision, world.reads.take() + world.advisory_reads.take())
}

/// What the greedy rule wants, the limit that stops it, and how many rounds that leaves it.
fn appetites() -> [(Value, &'static str, usize); 5] {
    [
        (json!({"appetite": "steps"}), "steps of work", MAX_STEPS),
        (json!({"appetite": "text", "text": "x".repeat(320_000)}), "steps of work", MAX_STEPS / 10_000),
        (json!({"appetite": "findings"}), "2000 findings", MAX_FINDINGS),
        (json!({"appetite": "look-ups"}), "64 look-ups", MAX_LOOKUPS * MAX_LOOKUPS),
        (json!({"appetite": "memory"}), "32 MiB", MAX_DOCUMENT_BYTES >> 20),
    ]
}

#[test]
fn an_enforced_rule_is_stopped_at_each_limit_and_refuses() {
    for (spec, limit, most_rounds) in appetites() {
        ROUNDS.set(0);
        let (decision, reads) = judge(&spec, "enforce", &["f"], &Threads::default());
        let [refusal] = decision.refusals().collect::<Vec<_>>()[..] else { panic!("{decision:?}") };
        assert_eq!((refusal.rule, refusal.severity), ("widgets.greedy", Severity::Denial));
        assert!(refusal.problem.contains("ran out of budget") && refusal.problem.contains(limit), "{refusal}");
        // The first attempt, on the shared thread, comes on top.
        assert!(ROUNDS.get() <= most_rounds + most_rounds / 4 && reads <= MAX_LOOKUPS, "{limit}: {}", ROUNDS.get());
    }
}

#[test]
fn a_rule_that_only_warns_never_refuses_and_takes_nothing_from_the_others() {
    for (spec, limit, _) in appetites() {
        let (decision, _) = judge(&spec, "warn", &["f"], &Threads::default());
        let says = |text| decision.findings.iter().any(|finding| finding.problem.contains(text));
        assert!(decision.is_allowed() && says(limit) && says("has no owner"), "{limit}");
    }
}

#[test]
fn no_budget_holds_up_the_removal_of_a_finalizer() {
    for (spec, limit, _) in appetites() {
        for is_busy in [false, true] {
            let (decision, _) = judge(&spec, "enforce", &[], &Threads { is_busy, ..Threads::default() });
            assert!(decision.is_allowed(), "{limit}");
            assert_eq!(decision.findings.last().unwrap().severity, Severity::Unchecked);
        }
    }
}

#[test]
fn only_long_work_leaves_the_shared_thread() {
    let turns = |rounds: usize| {
        let threads = Threads::default();
        assert!(judge(&json!({"rounds": rounds}), "enforce", &["f"], &threads).0.is_allowed());
        threads.turns.get()
    };
    assert_eq!(turns(1000), 0);
    assert_ne!(turns(50_000), 0);
}

#[test]
fn long_work_that_gets_no_turn_or_no_time_is_worth_retrying() {
    let past = Some(Instant::now());
    for threads in [Threads { is_busy: true, ..Threads::default() }, Threads { deadline: past, ..Threads::default() }] {
        ROUNDS.set(0);
        let (decision, _) = judge(&json!({}), "enforce", &["f"], &threads);
        assert_eq!(Vec::from_iter(decision.refusals().map(|finding| finding.severity)), [Severity::Unavailable]);
        assert!(ROUNDS.get() < 10_000);
        assert!(judge(&json!({}), "warn", &["f"], &threads).0.is_allowed());
    }
}
