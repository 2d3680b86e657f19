//! The format of the files in `tests/rules`, which `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::testing::Objects;
use crate::engine::{Decision, Engine, GroupVersionKind, Operation, Phase, Review, User};
use crate::json::Json;
use crate::packs::PACKS;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    config: Option<Value>,
    /// Objects in the cluster, by a name that cases can patch them under.
    #[serde(default)]
    given: serde_json::Map<String, Value>,
    base: Value,
    cases: Vec<Written>,
}

/// `config`, `given`, `old` and `object` are merge patches. `object` applies on top of `old`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Written {
    name: String,
    mutate: Option<Operation>,
    validate: Option<Operation>,
    config: Option<Value>,
    given: Option<Value>,
    #[serde(default)]
    failing: Vec<String>,
    old: Option<Value>,
    object: Option<Value>,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    user: User,
    now: Option<String>,
    #[serde(default)]
    expect: Expected,
}

/// Whatever is not listed must not happen.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    /// `RULE FIELD` of each denial.
    pub denies: Vec<String>,
    /// `RULE FIELD` of each warning.
    pub warns: Vec<String>,
    /// `RULE FIELD` of each finding that says "not checked".
    pub unchecked: Vec<String>,
    /// The rules whose look-up failed.
    pub unavailable: Vec<String>,
    /// Each mutator's change, as a merge patch.
    pub sets: BTreeMap<String, Value>,
    /// Each rule's patch of another object.
    pub writes: BTreeMap<String, Value>,
    /// Texts that occur in the findings.
    pub mentions: Vec<String>,
    /// The rule that ends its table early: it is shown to fire by the case failing without it.
    pub admits: Option<String>,
}

impl Expected {
    /// The ids of the rules that fire.
    pub fn fired(&self) -> BTreeSet<&str> {
        let findings = self.denies.iter().chain(&self.warns).chain(&self.unchecked);
        let findings = findings.map(|entry| entry.split(' ').next().unwrap());
        let others = self.sets.keys().chain(self.writes.keys()).chain(&self.admits);
        findings.chain(others.map(String::as_str)).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub config: Value,
    pub objects: Objects,
    pub phase: Phase,
    pub operation: Operation,
    /// On DELETE, the object being deleted.
    pub object: Value,
    pub old: Value,
    pub dry_run: bool,
    pub user: User,
    pub now: jiff::Timestamp,
    pub expect: Expected,
}

impl Case {
    pub fn engine(&self) -> Engine {
        Engine::new(PACKS, self.config.clone()).unwrap_or_else(|error| panic!("{}: {error:#}", self.name))
    }

    /// The case's request, about `object`.
    pub fn review<'a>(&'a self, object: &'a Value) -> Review<'a> {
        let text = |pointer| self.object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let (object, old) = match self.operation {
            Operation::Update => (Some(object), Some(&self.old)),
            Operation::Delete => (None, Some(object)),
            _ => (Some(object), None),
        };
        Review {
            kind: GroupVersionKind::new(text("/apiVersion"), text("/kind")),
            operation: self.operation,
            namespace: text("/metadata/namespace").into(),
            user: self.user.clone().into(),
            dry_run: self.dry_run,
            object: object.map(|it| Json::from(it).into()),
            old: old.map(|it| Json::from(it).into()),
            now: self.now,
        }
    }

    pub fn decide(&self, phase: Phase, object: &Value) -> Decision {
        self.engine().decide(phase, &self.review(object), &self.objects).now_or_never().unwrap()
    }
}

/// The cases of `tests/rules/PACK/*.yaml`. Each runs with its pack alone and no leniency, unless
/// its `config` says otherwise.
pub fn all_cases() -> Vec<Case> {
    let files = walkdir::WalkDir::new(FOLDER).min_depth(2).sort_by_file_name();
    let mut cases = Vec::new();
    for file in files.into_iter().map(Result::unwrap) {
        let label = file.path().strip_prefix(FOLDER).unwrap().display().to_string();
        let (pack, _) = label.split_once('/').unwrap();
        let options = serde_saphyr::options! { strict_booleans: true, budget: None };
        let suite = serde_saphyr::from_str_with_options(&fs::read_to_string(file.path()).unwrap(), options);
        let suite: Suite = suite.unwrap_or_else(|error| panic!("{label}: {error}"));
        let config = patched(&json!({"packs": [pack], "leniency": {"enabled": false}}), &suite.config);
        for written in suite.cases {
            let name = format!("{label}: {}", written.name);
            let (phase, operation) = match (written.mutate, written.validate) {
                (Some(operation), None) => (Phase::Mutate, operation),
                (None, Some(operation)) => (Phase::Validate, operation),
                _ => panic!("{name}: give either mutate or validate"),
            };
            let given = patched(&suite.given.clone().into(), &written.given);
            let old = patched(&suite.base, &written.old);
            cases.push(Case {
                name,
                config: patched(&config, &written.config),
                objects: Objects {
                    stored: given.as_object().unwrap().values().cloned().collect(),
                    failing: written.failing,
                },
                phase,
                operation,
                object: patched(&old, &written.object),
                old,
                dry_run: written.dry_run,
                user: written.user,
                now: written.now.as_deref().unwrap_or("2026-01-01T00:00:00Z").parse().unwrap(),
                expect: written.expect,
            });
        }
    }
    cases
}

fn patched(base: &Value, patch: &Option<Value>) -> Value {
    let mut result = base.clone();
    patch.iter().for_each(|patch| json_patch::merge(&mut result, patch));
    result
}
