//! What `kubectl apply` makes of a stored custom resource.

use crate::engine::{Json, Map};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The field managers that apply manifests. What any other one wrote, a controller filled in.
const APPLIERS: &[&str] = &["kubectl", "kustomize-controller", "helm", "helm-controller", "argocd-controller"];
/// The API server keeps these as they are, whatever a manifest says.
const SERVER_METADATA: &[&str] = &["uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp"];

/// Merges `manifest` onto `stored`: maps by key, and lists whole. A field goes if the manifest sets it
/// to null, or no longer has it though the previous one did. Without `previous`, the stored object's
/// last-applied annotation or else its `managedFields` tell what that one held.
pub fn apply<'a>(stored: &Json<'a>, previous: Option<&Json>, manifest: &Json<'a>) -> Json<'a> {
    let mut merged = stored.clone();
    let annotation = stored.at("metadata.annotations").and_then(|annotations| annotations.get(LAST_APPLIED)?.as_str());
    let last_applied = annotation.and_then(|text| Json::parse(text).ok());
    match previous.or(last_applied.as_ref()) {
        Some(previous) => remove_dropped(&mut merged, previous, manifest),
        None => {
            let (applied, others) = field_sets(stored);
            remove_disowned(&mut merged, &applied, &others, Some(manifest));
        }
    }
    merge(&mut merged, manifest);
    if let Json::Map(object) = &mut merged {
        restore(object, stored, "status");
        if let (Json::Map(metadata), Some(stored)) = (object.entry("metadata"), stored.get("metadata")) {
            SERVER_METADATA.iter().for_each(|key| restore(metadata, stored, key));
        }
    }
    merged
}

fn restore<'a>(map: &mut Map<'a>, from: &Json<'a>, key: &str) {
    match from.get(key) {
        Some(value) => *map.entry(key) = value.clone(),
        None => drop(map.remove(key)),
    }
}

/// A JSON merge patch.
fn merge<'a>(target: &mut Json<'a>, patch: &Json<'a>) {
    let (Json::Map(members), Json::Map(changes)) = (&mut *target, patch) else {
        *target = patch.clone();
        return;
    };
    for (key, change) in changes.iter() {
        match change {
            Json::Null => drop(members.remove(key)),
            change => merge(members.entry(key), change),
        }
    }
}

fn remove_dropped(object: &mut Json, previous: &Json, manifest: &Json) {
    let (Json::Map(members), Some(previous)) = (object, previous.as_map()) else { return };
    for (key, before) in previous.iter() {
        match manifest.get(key) {
            Some(now) if members.get(key).is_some() => remove_dropped(members.entry(key), before, now),
            // kubectl's own annotation keeps the map in every manifest, and with it what controllers added.
            None if key == "annotations" && members.get(key).is_some() => {
                remove_dropped(members.entry(key), before, &Json::Null);
            }
            _ => drop(members.remove(key)),
        }
    }
}

/// The fields that appliers own, and those that others do.
fn field_sets<'j>(stored: &'j Json) -> (Vec<&'j Json<'j>>, Vec<&'j Json<'j>>) {
    let (mut applied, mut others) = (Vec::new(), Vec::new());
    for entry in stored.at("metadata.managedFields").and_then(Json::as_list).unwrap_or_default() {
        let is_applier = entry.text_at("manager").is_some_and(|manager| APPLIERS.contains(&manager));
        if is_applier { &mut applied } else { &mut others }.extend(entry.get("fieldsV1"));
    }
    (applied, others)
}

/// As server-side apply does, removes what only appliers own and the manifest no longer has.
fn remove_disowned(object: &mut Json, applied: &[&Json], others: &[&Json], manifest: Option<&Json>) {
    let Json::Map(members) = object else { return };
    let keys: Vec<_> = members.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        let field = format!("f:{key}");
        let [applied, others] =
            [applied, others].map(|sets| sets.iter().filter_map(|set| set.get(&field)).collect::<Vec<_>>());
        if applied.is_empty() {
            continue;
        }
        let wanted = manifest.and_then(|manifest| manifest.get(&key));
        if wanted.is_none() && others.is_empty() && key != "metadata" {
            members.remove(&key);
        } else {
            remove_disowned(members.entry(&key), &applied, &others, wanted);
        }
    }
}
