use serde_json::{Value, json};

use super::{Check, Schema, Violation, Weight};
use crate::json::Json;

fn schema(source: Value) -> Schema {
    Schema::of_value(&Json::from(&source)).unwrap()
}

fn summary(found: &[Violation]) -> Vec<String> {
    found.iter().map(|it| format!("{:?} {:?} {}", it.weight, it.check, it.path)).collect()
}

fn validate(schema: &Schema, value: Value, old: Option<Value>) -> Vec<Violation> {
    schema.validate(&Json::from(&value), old.as_ref().map(Json::from).as_ref())
}

/// What becomes of one rule on an open map. `None` if it holds.
fn verdict(rule: &str, value: Value) -> Option<Weight> {
    let schema =
        schema(json!({"x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": [{"rule": rule}]}));
    validate(&schema, value, None).first().map(|violation| violation.weight)
}

#[test]
fn a_resource_is_pruned_and_then_defaulted() {
    let source = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": {
        "region": {"type": "string"},
        "zone": {"type": "string"},
        "note": {"type": "string", "nullable": true, "default": "none"},
        "disk": {"type": "object", "default": {}, "properties": {"size": {"type": "integer", "default": 8}}},
        "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
    }}}});
    let schema = Schema::of_resource(&Json::from(&source)).unwrap();
    let sent = json!({"kind": "A", "metadata": {"name": "a", "lables": {}, "annotations": {}}, "spec": {
        "regoin": "x", "size": 1, "zone": null, "note": null, "disk": null, "free": {"any": null},
    }});
    let mut object = Json::from(&sent);
    let remedies = Vec::from_iter(schema.prune(&mut object).into_iter().map(|violation| violation.remedy));
    assert_eq!(remedies, ["Did you mean `labels`?", "Did you mean `region`?", "Did you mean `disk.size`?"]);
    schema.default(&mut object);
    let spec = json!({"note": null, "disk": {"size": 8}, "free": {"any": null}});
    assert_eq!(object, Json::from(&json!({"kind": "A", "metadata": {"name": "a"}, "spec": spec})));
}

#[test]
fn an_update_is_excused_only_for_the_values_that_it_keeps() {
    let entry =
        json!({"type": "object", "properties": {"id": {"type": "string"}, "size": {"type": "integer", "minimum": 1}}});
    let schema = schema(json!({"type": "object", "properties": {
        "keyed": {"type": "array", "items": entry, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"]},
        "plain": {"type": "array", "items": entry},
    }}));
    let (kept, added) = (json!({"id": "a", "size": 0}), json!({"id": "b", "size": 0}));
    let found = validate(
        &schema,
        json!({"keyed": [added, kept], "plain": [kept, {}]}),
        Some(json!({"keyed": [kept], "plain": [kept]})),
    );
    assert_eq!(
        summary(&found),
        ["Refusal Limit keyed[0].size", "Ratcheted Limit keyed[1].size", "Refusal Limit plain[0].size"]
    );
}

#[test]
fn a_transition_rule_needs_an_old_value_unless_that_is_optional() {
    let schema = schema(json!({"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set",
        "x-kubernetes-validations": [
            {"rule": "self == oldSelf", "message": "is immutable"},
            {"rule": "oldSelf.hasValue() || size(self) == 1", "optionalOldSelf": true, "messageExpression": "'has ' + string(size(self))"},
    ]}));
    let problems = |old| Vec::from_iter(validate(&schema, json!(["a", "b"]), old).into_iter().map(|it| it.problem));
    assert_eq!(problems(None), ["has 2"]);
    assert_eq!(problems(Some(json!(["a"]))), ["is immutable"]);
    assert_eq!(problems(Some(json!(["b", "a"]))), [""; 0]);
    let kept = json!(["a", "b", "a"]);
    assert_eq!(summary(&validate(&schema, kept.clone(), Some(kept))), ["Ratcheted Duplicate [2]"]);
}

#[test]
fn rules_do_not_run_on_a_value_of_the_wrong_type() {
    let schema = schema(json!({"type": "object", "properties": {"a": {"type": "integer", "minimum": 1}},
        "x-kubernetes-validations": [{"rule": "self.a > 5", "fieldPath": ".a"}]}));
    assert_eq!(summary(&validate(&schema, json!({"a": "1"}), None)), ["Refusal Type a"]);
    assert_eq!(summary(&validate(&schema, json!({"a": 0}), None)), ["Refusal Limit a", "Refusal ValidationRule a"]);
}

#[test]
fn rules_mean_what_they_mean_in_kubernetes() {
    let value = json!({"a": {"b": 1}, "x-y": "é", "if": 2, "list": [{}, {"n": 1}]});
    for rule in [
        "self.?missing.orValue(3) == 3 && self.?a.b.orValue(0) == 1 && !self.?a.?c.hasValue()",
        "self.x__dash__y.size() == 1 && self.__if__ == 2 && has(self.a.b) && !has(self.a.c)",
        "type(self.a.b) == int && type(self.x__dash__y) == string",
        r"!self.x__dash__y.matches('^\\w$')",
        "self.missing == 1 || true",
        "self.list.exists(x, x.n == 1) && self.a.all(key, value, key == 'b' && value == 1)",
        "self.list.filter(x, has(x.n)).map(x, x.n + 1) == [2]",
        "isCIDR('10.0.0.0/8') && quantity('1Gi').isGreaterThan(quantity('1Mi'))",
    ] {
        assert_eq!(verdict(rule, value.clone()), None, "{rule}");
    }
    for rule in ["self.a.b == 2", "self.missing == 1", "self.list.all(x, x.n == 1)"] {
        assert_eq!(verdict(rule, value.clone()), Some(Weight::Refusal), "{rule}");
    }
    for rule in ["unheardOf(self)", "unheardOf(self) || self.missing", "1 +", "T{a: 1} == 1"] {
        assert_eq!(verdict(rule, value.clone()), Some(Weight::Unchecked), "{rule}");
    }
}

#[test]
fn a_rule_that_costs_too_much_is_not_checked() {
    let doubling = format!("['0123456789']{}.size() == 1", ".map(x, x + x)".repeat(40));
    let nested = format!("{}true{}", "(".repeat(3000), ")".repeat(3000));
    let loops = "self.l.all(a, self.l.all(b, self.l.all(c, self.l.all(d, a >= 0 && b >= 0 && c >= 0 && d >= 0))))";
    let searches = "self.l.all(a, self.l.all(b, b in self.l))";
    let rules = [loops.into(), "lists.range(9000000000).size() > 0".into(), doubling, nested, searches.into()];
    let evaluate = || rules.map(|rule: String| verdict(&rule, json!({"l": Vec::from_iter(0..200)})));
    // The commands evaluate rules on the main thread, whose stack is larger than a test's.
    let verdicts = std::thread::Builder::new().stack_size(8 << 20).spawn(evaluate).unwrap().join().unwrap();
    assert_eq!(verdicts, [Some(Weight::Unchecked); 5]);
}

#[test]
fn a_computed_message_quotes_no_credential() {
    let rules = json!([{"rule": "size(self) > 20", "messageExpression": "self + ' is short'", "message": "is short"}]);
    let text = json!({"type": "string", "x-kubernetes-validations": rules});
    let schema = schema(json!({"type": "object", "properties": {"name": text, "password": text}}));
    let found = validate(&schema, json!({"name": "a", "password": "hunter2"}), None);
    assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.problem)), ["a is short", "is short"]);
}

#[test]
fn the_faults_of_a_schema_are_found_with_their_places() {
    let schema =
        schema(json!({"type": "object", "x-kubernetes-validations": [{"rule": "self.typo == 1"}], "properties": {
            "a": {"type": "array"},
            "b": {"type": "integer", "default": 0, "minimum": 1},
            "c": {"type": "string", "pattern": "(", "x-kubernetes-validations": [{"rule": "self =="}]},
            "d": {},
        }}));
    let paths = |found: Vec<Violation>| Vec::from_iter(found.iter().map(|it| it.path.to_string()));
    assert_eq!(paths(schema.structural_faults()), ["properties.a.items", "properties.d.type"]);
    let expected = [
        "[x-kubernetes-validations][0].rule",
        "properties.a.items",
        "properties.b.default",
        "properties.c.pattern",
        "properties.c[x-kubernetes-validations][0].rule",
        "properties.d.type",
    ];
    assert_eq!(paths(schema.faults()), expected);
    let unread = Schema::of_value(&Json::from(&json!({"items": {"type": "text"}}))).err().unwrap();
    assert_eq!((unread.check, unread.path.to_string()), (Check::Definition, "items.type".into()));
}
