//! Grows each list, map and string of the cases' objects to the limits, and holds the rules to their budget.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use futures_util::FutureExt;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use super::{Case, all_cases};
use crate::engine::{Phase, Severity};
use crate::json::{Json, MAX_VALUES, Map, Path, Segment};

/// What one review may take beyond its parsed request. The server runs one such review at a time.
const MAX_PEAK_BYTES: u64 = 64 << 20;
/// All that it allocates, which stands in for the work that no cursor counts.
const MAX_ALLOCATED_BYTES: u64 = 512 << 20;
const MAX_ANSWER_BYTES: usize = 1 << 20;

/// The most that the API server accepts in one request.
const STRING_BYTES: usize = 3 << 20;
/// Leaves room for the rest of the object.
const VALUES: usize = MAX_VALUES - 1000;

static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| (0..VALUES).map(|number| format!("n{number:06}")).collect());

/// Text that rules split, escape or parse.
static TEXTS: LazyLock<[String; 6]> = LazyLock::new(|| {
    let repeated = |unit: &str| unit.repeat(STRING_BYTES / unit.len());
    let nested = format!(r#"{{"resources":[],"Resources":{{"Role1":{{}}}},"a":[{}0]}}"#, "[[0]],".repeat(170_000));
    [repeated(","), repeated("a."), repeated("9"), repeated("é\n%"), NAMES.join(","), nested]
});

/// Every list, map and string under `value`.
fn places(value: &Value, here: &mut Vec<Segment>, found: &mut Vec<Path>) {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (Segment::Index(index), item)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (Segment::Key(key.into()), member)).collect(),
        Value::String(_) => Vec::new(),
        _ => return,
    };
    found.push(Path(here.clone()));
    for (segment, child) in children {
        here.push(segment);
        places(child, here, found);
        here.pop();
    }
}

fn count(json: &Json) -> usize {
    1 + match json {
        Json::List(items) => items.iter().map(count).sum(),
        Json::Map(map) => map.iter().map(|(_, member)| count(member)).sum(),
        _ => 0,
    }
}

/// A copy in which every string is this name, so that no two entries are alike.
fn renamed<'a>(json: &Json<'a>, name: &'a str) -> Json<'a> {
    match json {
        Json::String(_) => Json::String(name.into()),
        Json::Map(map) => Json::Map(Map::new(
            map.iter().map(|(key, member)| (key.to_owned().into(), renamed(member, name))).collect(),
        )),
        other => other.clone(),
    }
}

fn grow(object: &mut Json, Path(path): &Path, choice: usize) {
    let place = path.iter().fold(object, |json, segment| match (json, segment) {
        (Json::Map(map), Segment::Key(key)) => map.entry(key),
        (Json::List(items), Segment::Index(index)) => &mut items[*index],
        _ => unreachable!("the path was found in this object"),
    });
    match place {
        Json::List(items) => {
            let sample = items.first().cloned().unwrap_or(Json::String("".into()));
            let sample = if choice.is_multiple_of(3) { Json::Map(Map::default()) } else { sample };
            let names = NAMES.iter().take(VALUES / count(&sample));
            items.extend(names.map(|name| if choice % 3 == 1 { renamed(&sample, name) } else { sample.clone() }));
        }
        Json::Map(map) => {
            let added = NAMES.iter().map(|name| (Cow::from(name), Json::String(name.into())));
            let (before, after): (Vec<_>, Vec<_>) =
                map.iter().map(|(key, member)| (Cow::from(key.to_owned()), member.clone())).partition(|m| *m.0 < *"n0");
            *map = Map::new(before.into_iter().chain(added).chain(after).collect());
        }
        text => *text = Json::String(TEXTS[choice % TEXTS.len()].as_str().into()),
    }
}

/// What is wrong with the review of an object that has grown at `path`.
fn overspending(case: &Case, path: &Path, choice: usize) -> Option<String> {
    let (engine, mut review) = (case.engine(), case.review(&case.object));
    grow(std::sync::Arc::make_mut(review.object.as_mut().or(review.old.as_mut())?), path, choice);
    // An update that keeps what has grown makes the engine judge it twice.
    if review.object.is_some() && review.old.is_some() && choice.is_multiple_of(5) {
        review.old.clone_from(&review.object);
    }
    Phase::BOTH.into_iter().find_map(|phase| {
        let mut findings = Vec::new();
        let memory = allocation_counter::measure(|| {
            findings = engine.decide(phase, &review, &case.objects).now_or_never().unwrap().findings;
        });
        let answer: usize = findings.iter().map(|finding| finding.to_string().len()).sum();
        let crashed = findings.iter().any(|finding| finding.severity == Severity::Crash);
        (crashed
            || memory.bytes_max > MAX_PEAK_BYTES
            || memory.bytes_total > MAX_ALLOCATED_BYTES
            || answer > MAX_ANSWER_BYTES)
            .then(|| {
                format!("{}: {path} ({choice}): crashed: {crashed}, answer: {answer} bytes, {memory:?}", case.name)
            })
    })
}

/// `GROWTH_SEED` picks other cases and other ways to grow, and `GROWTH_PACK` runs only one pack's.
#[test]
fn no_list_map_or_string_takes_a_review_past_its_budget() {
    let seed = std::env::var("GROWTH_SEED").map_or(1, |seed| seed.parse().unwrap());
    let only = std::env::var("GROWTH_PACK").unwrap_or_default();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let cases = all_cases();
    let mut hosts = BTreeMap::<_, Vec<_>>::new();
    for case in &cases {
        let mut found = Vec::new();
        places(&case.object, &mut Vec::new(), &mut found);
        let pack = case.name.split('/').next();
        for path in found {
            let keys: Vec<_> = path.0.iter().filter(|segment| matches!(segment, Segment::Key(_))).cloned().collect();
            let field = (pack, case.object["kind"].as_str(), path.0.len(), keys);
            hosts.entry(field).or_default().push((case, path));
        }
    }
    let mut failures = Vec::new();
    for hosts in hosts.values() {
        let (case, path) = &hosts[random.next_u32() as usize % hosts.len()];
        let choice = random.next_u32() as usize % 30;
        if case.name.starts_with(&only) {
            failures.extend(overspending(case, path, choice));
        }
    }
    assert!(hosts.len() > 500 && failures.is_empty(), "\n{}", failures.join("\n"));
}
