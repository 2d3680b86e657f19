//! Fills in the defaults that packs declare for their CRDs.

use std::borrow::Cow;

use serde_json::Value;

use crate::engine::{Edit, Pack};
use crate::json::{Json, Map, Path, Segment};
use crate::manifests::kind_of;

/// Stands in an edit where a rule's id would.
pub(super) const CRD_RULE: &str = "crd";

/// Does to `object` what the API server does before each webhook: drops the nulls of its `spec`,
/// and fills absent fields whose parent is there. Returns the fields that were filled.
pub fn apply(packs: &[Pack], object: &mut Json) -> Vec<Edit> {
    if let Json::Map(map) = object
        && let Some(spec) = map.get("spec").filter(|spec| has_null(spec))
    {
        *map.entry("spec") = without_nulls(spec);
    }
    let kind = kind_of(object);
    let mut crds = packs.iter().flat_map(|pack| pack.crd_defaults);
    let Some(crd) = crds.find(|crd| crd.kind.matches(&kind)) else { return Vec::new() };
    let mut edits = Vec::new();
    for (place, defaults) in crd.groups {
        for (field, default) in *defaults {
            let keys = [crd.root, place, field].into_iter().flat_map(|path| path.split_terminator('.'));
            find_absent(object, &keys.collect::<Vec<_>>(), &mut Vec::new(), &mut |path| {
                edits.push(Edit { rule: CRD_RULE, path, value: default.parse::<Value>().ok().map(Cow::Owned) });
            });
        }
    }
    for edit in &edits {
        edit.apply(object);
    }
    edits
}

fn find_absent(node: &Json, keys: &[&str], trail: &mut Vec<Segment>, found: &mut impl FnMut(Path)) {
    match (keys, node) {
        (["*", rest @ ..], Json::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                trail.push(Segment::Index(index));
                find_absent(item, rest, trail, found);
                trail.pop();
            }
        }
        ([key, rest @ ..], Json::Map(_)) => {
            trail.push(Segment::Key((*key).into()));
            match node.get(key) {
                Some(child) => find_absent(child, rest, trail, found),
                None if rest.is_empty() => found(Path(trail.clone())),
                None => {}
            }
            trail.pop();
        }
        _ => {}
    }
}

fn without_nulls<'a>(node: &Json<'a>) -> Json<'a> {
    match node {
        Json::List(items) => Json::List(items.iter().map(without_nulls).collect()),
        Json::Map(map) => {
            let present = map.iter().filter(|(_, value)| value.present().is_some());
            Json::Map(Map::new(present.map(|(key, value)| (key.to_owned().into(), without_nulls(value))).collect()))
        }
        scalar => scalar.clone(),
    }
}

fn has_null(node: &Json) -> bool {
    match node {
        Json::List(items) => items.iter().any(has_null),
        Json::Map(map) => map.iter().any(|(_, value)| has_null(value)),
        other => other.present().is_none(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::packs::PACKS;

    #[test]
    fn crd_defaults_fill_absent_and_null_fields_whose_parent_exists() {
        let balancer = json!({"scheme": null, "loadBalancerType": "", "additionalListeners": [{"port": 1}]});
        let object = json!({
            "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
            "kind": "AWSCluster",
            "spec": {"controlPlaneLoadBalancer": balancer, "network": {"vpc": null}},
        });
        let mut object = Json::from(&object);
        assert_eq!(apply(PACKS, &mut object).len(), 2);
        let listeners = json!([{"port": 1, "protocol": "TCP"}]);
        let balancer = json!({"scheme": "internet-facing", "loadBalancerType": "", "additionalListeners": listeners});
        assert_eq!(json!(object)["spec"], json!({"controlPlaneLoadBalancer": balancer, "network": {}}));
    }

    mod upstream {
        use std::path::PathBuf;

        use super::*;
        use crate::manifests::{load, read};

        /// An object with every parent that a schema allows and no scalar, and the same with its defaults.
        fn skeletons(schema: &Value) -> Option<(Value, Value)> {
            if let Some((bare, full)) = schema.get("items").and_then(skeletons) {
                return Some((json!([bare]), json!([full])));
            }
            let (mut bare, mut full) = (json!({}), json!({}));
            for (key, property) in schema.get("properties")?.as_object()? {
                if let Some(default) = property.get("default") {
                    full[key] = default.clone();
                } else if let Some(parts) = skeletons(property) {
                    (bare[key], full[key]) = parts;
                }
            }
            Some((bare, full))
        }

        #[test]
        #[ignore = "needs upstream's data"]
        fn the_crd_defaults_are_those_of_upstreams_crds() {
            let crds = PathBuf::from(std::env::var_os("INFRAGATE_UPSTREAM").unwrap()).join("crds");
            let mut problems = Vec::new();
            let files = load(&["capa", "cluster-api", "giantswarm"].map(|name| crds.join(name)), &mut problems);
            let mut defaults = 0;
            for crd in read(&files, &mut problems).iter().map(|crd| json!(crd.to_json())["spec"].take()) {
                let group = crd["group"].as_str().unwrap();
                let is_judged = group.ends_with("cluster.x-k8s.io") || group == "infrastructure.giantswarm.io";
                for version in crd["versions"].as_array().unwrap().iter().filter(|it| is_judged && it["served"] == true)
                {
                    let (bare, full) = skeletons(&version["schema"]["openAPIV3Schema"]["properties"]["spec"]).unwrap();
                    let api_version = format!("{group}/{}", version["name"].as_str().unwrap());
                    let object = json!({"apiVersion": api_version, "kind": crd["names"]["kind"], "spec": bare});
                    let mut object = Json::from(&object);
                    defaults += apply(PACKS, &mut object).len();
                    assert_eq!(json!(object)["spec"], full, "{api_version} {}", crd["names"]["kind"]);
                }
            }
            assert!(problems.is_empty() && defaults > 0);
        }
    }
}
