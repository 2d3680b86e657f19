//! The engine's own policy, shown on rules made for the purpose.

mod budget;

use std::cell::RefCell;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::*;
use crate::engine::testing::Objects;
use crate::json::Json;

const WIDGET: Kind = Kind::new("example.com", "v1", "Widget", "widgets");
static OWNERS: Source =
    Source { fields: &["spec.open"], ..Source::of(Kind::new("example.com", "v1", "Owner", "owners")) };

const DEFAULT_SIZE: Rule = Rule::new("widgets.default-size", "", "", |cx| {
    cx.spec().at("box.size").default_to("small");
    Ok(())
});
const COPY_SIZE: Rule = Rule::new("widgets.copy-size", "", "", |cx| {
    cx.label("example.com/size").set(cx.spec().at("box.size").text());
    Ok(())
});
const SIZE_REQUIRED: Rule = Rule::new("widgets.size-required", "", "", |cx| {
    if cx.spec().at("box.size").is_unset() {
        cx.spec().at("box.size").deny("is required", "Set it.");
    }
    Ok(())
});
const PORTS: Rule = Rule::new("widgets.ports", "", "", |cx| {
    for port in cx.spec().get("ports").items().filter(|port| port.int() < Some(1024)) {
        port.deny("is privileged", "Use another.");
    }
    Ok(())
});
const OWNER_OPEN: Rule = Rule::new("widgets.owner-open", "", "", |cx| {
    let reference = cx.spec().get("owner");
    if let Some(name) = reference.str()
        && !cx.require(&OWNERS.named(name), reference)?.at("spec.open").is_true()
    {
        reference.deny("is closed", "Open it.");
    }
    Ok(())
})
.looks_up(const { &[&OWNERS] });
const NAME_SLOTS: Rule = Rule::new("widgets.name-slots", "", "", |cx| {
    cx.spec().get("slots").items().for_each(|slot| slot.get("name").default_to("slot"));
    Ok(())
});
const SIZE_FROM_OWNER: Rule = Rule::new("widgets.size-from-owner", "", "", |cx| {
    if cx.spec().get("inherits").is_true() && cx.find(&OWNERS.named("o"))?.is_some() {
        cx.spec().at("box.size").set("big");
    }
    Ok(())
})
.looks_up(const { &[&OWNERS] });
const NO_NOTE: Rule = Rule::new("widgets.no-note", "", "", |cx| {
    if let Some(note) = cx.spec().get("note").present() {
        note.deny("must be absent", "Remove it.").decided_by(&[]);
    }
    Ok(())
});
const CRASH: Rule = Rule::new("widgets.crash", "", "", |cx| {
    assert!(cx.spec().get("crash").is_absent());
    Ok(())
});

const TABLE: Table = Table {
    kind: WIDGET,
    root: "spec",
    mutate: &[
        DEFAULT_SIZE.on(CREATE_UPDATE),
        COPY_SIZE.on(CREATE_UPDATE),
        NAME_SLOTS.on(CREATE),
        SIZE_FROM_OWNER.on(CREATE),
    ],
    validate: &[
        CRASH.on(CREATE),
        NO_NOTE.on(UPDATE),
        SIZE_REQUIRED.on(CREATE),
        PORTS.on(CREATE_UPDATE),
        OWNER_OPEN.on(CREATE_UPDATE),
    ],
};

/// A cache and a cluster that may disagree.
#[derive(Default)]
struct World {
    cache: Objects,
    cluster: Objects,
    reads: RefCell<usize>,
    advisory_reads: RefCell<usize>,
}

impl Lookups for World {
    fn cached(&self, query: &Query) -> Option<Vec<Json<'static>>> {
        Some(self.cache.matching(query)).filter(|found| !found.is_empty())
    }

    async fn read(&self, query: &Query) -> Answer<'_> {
        *self.reads.borrow_mut() += 1;
        self.cluster.read(query).await
    }

    async fn read_advisory(&self, query: &Query) -> Answer<'_> {
        *self.advisory_reads.borrow_mut() += 1;
        self.cluster.read(query).await
    }
}

fn owner(open: bool) -> Objects {
    let owner =
        json!({"apiVersion": "example.com/v1", "kind": "Owner", "metadata": {"name": "o"}, "spec": {"open": open}});
    Objects { stored: vec![owner], failing: Vec::new() }
}

fn unreachable() -> Objects {
    Objects { stored: Vec::new(), failing: vec!["Owner".into()] }
}

#[derive(Default)]
struct Trial {
    config: Value,
    old: Option<Value>,
    groups: Vec<String>,
    dry_run: bool,
    world: World,
}

impl Trial {
    fn update_of(old: Value) -> Self {
        Self { old: Some(old), ..Self::default() }
    }

    fn decide(&self, phase: Phase, object: &Value) -> Decision {
        let config = self.config.clone();
        let engine = Engine::new(
            &[Pack { enabled: Enabled::ByDefault, lenient: true, ..Pack::new("widgets", &[TABLE]) }],
            config,
        )
        .unwrap();
        let review = Review {
            kind: GroupVersionKind::new("example.com/v1", "Widget"),
            operation: if self.old.is_some() { Operation::Update } else { Operation::Create },
            namespace: "shop".into(),
            user: User { username: "dev".into(), groups: self.groups.clone() }.into(),
            dry_run: self.dry_run,
            object: Some(Json::from(object).into()),
            old: self.old.as_ref().map(|old| Json::from(old).into()),
            now: jiff::Timestamp::UNIX_EPOCH,
        };
        engine.decide(phase, &review, &self.world).now_or_never().unwrap()
    }

    fn patch(&self, object: Value) -> Value {
        serde_json::to_value(self.decide(Phase::Mutate, &object).patch()).unwrap()
    }

    fn findings(&self, phase: Phase, object: Value) -> Vec<String> {
        let line =
            |found: &Finding| format!("{} {} {}", found.severity.name(), found.rule, found.path).trim_end().into();
        self.decide(phase, &object).findings.iter().map(line).collect()
    }

    fn validate(&self, object: Value) -> Vec<String> {
        self.findings(Phase::Validate, object)
    }
}

const NONE: [&str; 0] = [];

fn ports(ports: Value) -> Value {
    json!({"spec": {"box": {"size": "big"}, "ports": ports}})
}

fn owned() -> Value {
    json!({"spec": {"box": {"size": "big"}, "owner": "o"}})
}

#[test]
fn a_patch_creates_missing_parents_and_later_rules_see_it() {
    assert_eq!(
        Trial::default().patch(json!({"metadata": {"labels": {"a": "b"}}, "spec": null})),
        json!([
            {"op": "add", "path": "/spec", "value": {"box": {"size": "small"}}},
            {"op": "add", "path": "/metadata/labels/example.com~1size", "value": "small"},
        ])
    );
}

#[test]
fn a_wrong_type_is_reported_once_and_nothing_is_patched() {
    let object = json!({"spec": {"box": "big"}});
    assert_eq!(Trial::default().findings(Phase::Mutate, object.clone()), ["denial widgets.default-size spec.box"]);
    assert_eq!(Trial::default().patch(object), json!([]));
}

#[test]
fn a_crash_refuses_and_the_other_rules_still_run() {
    let found = Trial::default().validate(json!({"spec": {"crash": true}}));
    assert_eq!(found, ["crash widgets.crash", "denial widgets.size-required spec.box.size"]);
}

#[test]
fn findings_past_the_limit_are_counted_and_still_deny() {
    let many: Vec<_> = (0..500).collect();
    let decision = Trial::default().decide(Phase::Validate, &ports(json!(many)));
    assert_eq!((decision.findings.len(), &*decision.findings[100].problem), (101, "400 more findings are not listed"));

    assert!(Trial::update_of(ports(json!(many))).decide(Phase::Validate, &ports(json!(many[1..]))).is_allowed());

    let many: Vec<_> = (-3000..0).collect();
    let mut swapped = many.clone();
    swapped[2500] = 1000;
    assert!(!Trial::update_of(ports(json!(many))).decide(Phase::Validate, &ports(json!(swapped))).is_allowed());
}

#[test]
fn warn_mode_says_what_enforcing_would_do() {
    let trial = Trial { config: json!({"modes": {"widgets": "warn"}}), ..Trial::default() };
    let decision = trial.decide(Phase::Mutate, &json!({}));
    assert!(decision.patch().is_empty());
    assert_eq!(
        decision.findings[1].to_string(),
        r#"metadata.labels[example.com/size]: would be set to "small" [widgets.copy-size]"#
    );
    // Enforcing would have filled in the size, so that is not reported.
    assert_eq!(trial.validate(json!({"spec": {"ports": [80]}})), ["warning widgets.ports spec.ports[0]"]);
}

#[test]
fn a_withheld_default_that_failed_is_not_taken_for_a_missing_value() {
    let config = json!({"warnOnly": true, "modes": {"widgets.default-size": "off"}});
    let trial = Trial { config, world: World { cluster: unreachable(), ..World::default() }, ..Trial::default() };
    assert_eq!(trial.validate(json!({"spec": {"inherits": true}})), ["unchecked widgets.size-from-owner"]);
}

#[test]
fn an_enforced_rule_does_not_see_a_withheld_default() {
    let trial = Trial { config: json!({"modes": {"widgets.default-size": "warn"}}), ..Trial::default() };
    assert_eq!(trial.validate(json!({})), ["denial widgets.size-required spec.box.size"]);
}

#[test]
fn exempt_requests_see_no_rule() {
    for exempt in [json!({"namespaces": ["shop"]}), json!({"users": ["dev"]}), json!({"groups": ["ops"]})] {
        let trial = Trial { config: json!({"exempt": exempt}), groups: vec!["ops".into()], ..Trial::default() };
        assert_eq!(trial.validate(ports(json!([80]))), NONE);
    }
}

#[test]
fn an_update_is_denied_only_for_what_it_introduces() {
    let trial = Trial::update_of(ports(json!([80])));
    assert_eq!(trial.validate(ports(json!([8080, 80]))), ["warning widgets.ports spec.ports[1]"]);
    assert_eq!(trial.validate(ports(json!([81]))), ["denial widgets.ports spec.ports[0]"]);
    assert_eq!(
        trial.validate(ports(json!([80, 80]))),
        ["warning widgets.ports spec.ports[0]", "denial widgets.ports spec.ports[1]"]
    );

    let strict = Trial { config: json!({"leniency": {"enabled": false}}), ..trial };
    assert_eq!(strict.validate(ports(json!([80]))), ["denial widgets.ports spec.ports[0]"]);
}

#[test]
fn a_value_that_did_not_decide_a_violation_may_change() {
    let trial = Trial::update_of(json!({"spec": {"note": "a"}}));
    assert_eq!(trial.validate(json!({"spec": {"note": "b"}})), ["warning widgets.no-note spec.note"]);
}

#[test]
fn updates_of_status_or_finalizers_are_untouched() {
    let bare = Trial::update_of(json!({"metadata": {}, "spec": {}}));
    assert_eq!(
        bare.patch(json!({"metadata": {"finalizers": ["f"], "labels": {}}, "spec": {}, "status": {}})),
        json!([])
    );
    assert_ne!(bare.patch(json!({"metadata": {"labels": {"a": "b"}}, "spec": {}})), json!([]));

    let dying = Trial::update_of(json!({"metadata": {"deletionTimestamp": "t", "finalizers": ["f"]}}));
    assert_eq!(dying.validate(ports(json!([80]))), NONE);
    let still_held = json!({"metadata": {"finalizers": ["f"]}, "spec": {"ports": [80], "owner": "o"}});
    assert_eq!(
        dying.validate(still_held),
        ["denial widgets.ports spec.ports[0]", "warning widgets.owner-open spec.owner"]
    );
}

#[test]
fn only_a_trusted_user_can_mark_an_object_for_a_move_unpatched() {
    let marked = json!({"metadata": {"annotations": {DELETE_FOR_MOVE: ""}}});
    let untrusted = Trial::update_of(json!({"metadata": {"annotations": {"a": "b"}}}));
    assert_ne!(untrusted.patch(marked.clone()), json!([]));
    assert_eq!(Trial { groups: vec!["system:masters".into()], ..untrusted }.patch(marked), json!([]));
}

#[test]
fn a_missing_reference_only_warns_in_a_dry_run_or_a_trusted_restore() {
    let mut restored = owned();
    restored["metadata"] = json!({"labels": {"velero.io/restore-name": "r"}});
    let trusted = Trial { groups: vec!["system:masters".into()], ..Trial::default() };
    let (warned, denied) = (["warning widgets.owner-open spec.owner"], ["denial widgets.owner-open spec.owner"]);
    assert_eq!(Trial { dry_run: true, ..Trial::default() }.validate(owned()), warned);
    assert_eq!(trusted.validate(restored.clone()), warned);
    assert_eq!(trusted.validate(owned()), denied);
    assert_eq!(Trial::default().validate(restored), denied);
}

#[test]
fn the_cache_may_allow_but_only_the_cluster_denies() {
    let outcome = |cache, cluster| {
        let trial = Trial { world: World { cache, cluster, ..World::default() }, ..Trial::default() };
        (trial.validate(owned()).join(", "), trial.world.reads.take())
    };
    assert_eq!(outcome(owner(true), unreachable()), (String::new(), 0));
    assert_eq!(outcome(Objects::default(), owner(true)), (String::new(), 1));
    assert_eq!(outcome(owner(false), owner(true)), (String::new(), 1));
    assert_eq!(outcome(owner(false), owner(false)), ("denial widgets.owner-open spec.owner".into(), 1));
    assert_eq!(outcome(owner(false), unreachable()), ("unavailable widgets.owner-open".into(), 1));
}

#[test]
fn a_failed_look_up_is_excused_by_nothing() {
    let world = || World { cluster: unreachable(), ..World::default() };
    let dry_run = Trial { dry_run: true, world: world(), ..Trial::default() };
    assert_eq!(dry_run.validate(owned()), ["unavailable widgets.owner-open"]);
    let update = Trial { world: world(), ..Trial::update_of(json!({"spec": {"owner": "o"}})) };
    assert_eq!(update.validate(owned()), ["unavailable widgets.owner-open"]);
}

#[test]
fn a_rule_that_only_warns_makes_only_advisory_reads() {
    let trial = Trial { config: json!({"warnOnly": true}), ..Trial::default() };
    assert_eq!(trial.validate(owned()), ["warning widgets.owner-open spec.owner"]);
    assert_eq!((trial.world.reads.take(), trial.world.advisory_reads.take()), (0, 1));
}

#[test]
fn edits_past_the_limit_are_refused() {
    let slots = |count| json!({"spec": {"slots": vec![json!({}); count]}});
    assert_eq!(Trial::default().findings(Phase::Mutate, slots(1000)), NONE);
    assert_eq!(Trial::default().findings(Phase::Mutate, slots(1001)), ["denial widgets.name-slots"]);
}

#[test]
fn an_old_wrong_type_hides_no_new_violation() {
    let found = Trial::update_of(ports(json!(["http"]))).validate(ports(json!(["http", 80])));
    assert_eq!(found, ["warning widgets.ports spec.ports[0]", "denial widgets.ports spec.ports[1]"]);
}
