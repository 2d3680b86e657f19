//! What Flux's objects say about how a folder is built, filled in and pruned.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::kustomization::kustomization_in;
use super::tree::{Tree, normalized};
use super::variables::{VariableValue, Variables};
use crate::manifests::{self, Identity, SourceFile, is_unknown};

pub(super) const KUSTOMIZE_GROUP: &str = "kustomize.toolkit.fluxcd.io";
/// A document that has none of these holds no [`FluxObject`].
const WORDS: [&str; 3] = ["toolkit.fluxcd.io", "ConfigMap", "Secret"];
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute: disabled\n";

/// A Flux Kustomization, a GitRepository, a ConfigMap or a Secret.
#[derive(Clone)]
pub(super) struct FluxObject {
    pub identity: Identity,
    pub value: Value,
    /// Whether it stays in the cluster if it leaves the manifests.
    pub is_never_pruned: bool,
}

pub(super) fn objects_in(text: &str) -> Vec<FluxObject> {
    // Flux's own CRDs are most of a typical repository.
    let is_crd = |part: &str| part.contains("\nkind: CustomResourceDefinition\n") && !part.contains("\n---");
    let is_wanted = |part: &&str| WORDS.iter().any(|word| part.contains(word)) && !is_crd(part);
    let text = text.split("\n---\n").filter(is_wanted).collect::<Vec<_>>().join("\n---\n");
    let file = [SourceFile { name: String::new(), within_folder: None, text }];
    let mut manifests = manifests::read(&file, &mut Vec::new());
    manifests.retain(|it| {
        let kind = (it.identity.group.as_str(), it.identity.kind.as_str());
        matches!(
            kind,
            (KUSTOMIZE_GROUP, "Kustomization")
                | ("source.toolkit.fluxcd.io", "GitRepository")
                | ("", "ConfigMap" | "Secret")
        )
    });
    let object = |it: &manifests::Manifest| FluxObject {
        identity: it.identity.clone(),
        value: json!(it.to_json()),
        is_never_pruned: it.why_not_pruned().is_some(),
    };
    manifests.iter().map(object).collect()
}

impl FluxObject {
    pub fn is_kustomization(&self) -> bool {
        self.identity.group == KUSTOMIZE_GROUP
    }

    /// The keys and the values of a Secret, as they are written.
    pub fn secret_values(&self) -> impl Iterator<Item = (&str, &str)> {
        let maps = ["data", "stringData"].into_iter().filter(|_| self.identity.kind == "Secret");
        let entries = maps.filter_map(|field| self.value[field].as_object()).flatten();
        entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
    }

    fn spec(&self) -> &Value {
        &self.value["spec"]
    }

    /// The folder that a Kustomization applies, from the root of its source.
    pub fn path(&self) -> Option<PathBuf> {
        normalized(Path::new(self.spec()["path"].as_str().unwrap_or_default().trim_start_matches('/')))
    }

    /// With a kubeconfig, it applies to another cluster than the one that it is in.
    pub fn is_for_another_cluster(&self) -> bool {
        !self.spec()["kubeConfig"].is_null()
    }

    /// Whether `reference`, which is in this object, names `other`.
    fn names(&self, reference: &Value, other: &Self) -> bool {
        let namespace = reference["namespace"].as_str().unwrap_or(&self.identity.namespace);
        let Identity { kind, namespace: own, name, .. } = &other.identity;
        reference["kind"] == **kind
            && reference["name"] == **name
            && (namespace == own || namespace.is_empty() || own.is_empty())
    }

    /// The last part of its source's URL, which is the same over SSH and HTTPS, and in a fork.
    pub fn repository<'o>(&self, mut objects: impl Iterator<Item = &'o Self>) -> Option<String> {
        let url = objects.find(|it| self.names(&self.spec()["sourceRef"], it))?.spec()["url"].as_str()?;
        let name = url.trim_end_matches('/').rsplit('/').next()?.trim_end_matches(".git");
        (!is_unknown(name)).then(|| name.to_lowercase())
    }

    pub fn prunes(&self) -> bool {
        self.spec()["prune"] != false
    }

    /// Whether its objects are deleted together with it.
    pub fn deletes_its_objects(&self) -> bool {
        let deletes = self.spec()["deletionPolicy"].as_str().filter(|it| *it != "MirrorPrune").map(|it| it != "Orphan");
        deletes.unwrap_or(self.prunes()) && self.spec()["suspend"] != true
    }

    /// Makes of a folder's kustomization what Flux builds. If there is none, Flux lists all that the folder holds.
    pub fn edit(&self, kustomization: &mut Map<String, Value>, tree: &Tree, folder: &Path) {
        if kustomization_in(tree, folder).is_none() {
            kustomization.insert("resources".into(), json!(resources_below(tree, folder)));
        }
        let given = |key: &str| Some(&self.spec()[key]).filter(|value| !value.is_null() && **value != "");
        for (key, own) in [("namespace", "targetNamespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
        {
            kustomization.extend(given(own).map(|value| (key.into(), value.clone())));
        }
        for key in ["patches", "components", "images", "patchesStrategicMerge", "patchesJson6902"] {
            let mut added = given(key).and_then(Value::as_array).cloned().unwrap_or_default();
            match key {
                "components" if self.spec()["ignoreMissingComponents"] == true => {
                    added.retain(|it| it.as_str().is_some_and(|path| tree.has(&folder.join(path))));
                }
                "patchesStrategicMerge" => added.iter_mut().for_each(|it| *it = it.to_string().into()),
                "patchesJson6902" => {
                    added.iter_mut().filter_map(|it| it.get_mut("patch")).for_each(|it| *it = it.to_string().into())
                }
                _ => {}
            }
            if !added.is_empty() {
                let written = kustomization.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
                kustomization.insert(key.into(), [written, added].concat().into());
            }
        }
        // Flux sets these on the objects alone, and not on their templates or selectors.
        for (key, kind) in [("labels", "LabelTransformer"), ("annotations", "AnnotationsTransformer")] {
            let Some(marks) = self.spec()["commonMetadata"].get(key) else { continue };
            let field_specs = json!([{"path": format!("metadata/{key}"), "create": true}]);
            let transformer = json!({"apiVersion": "builtin", "kind": kind, "metadata": {"name": "flux"}, key: marks, "fieldSpecs": field_specs});
            let written = kustomization.get("transformers").and_then(Value::as_array).cloned().unwrap_or_default();
            kustomization
                .insert("transformers".into(), [written, vec![transformer.to_string().into()]].concat().into());
        }
    }

    /// The variables of `postBuild`, laid over those that the user supplies. `None` if it substitutes nothing.
    pub fn variables(&self, supplied: &Variables, objects: &[&Self]) -> Option<Variables> {
        let post_build = self.spec().get("postBuild")?;
        let mut variables = Variables { is_complete: true, unescapes: true, ..supplied.clone() };
        for reference in post_build["substituteFrom"].as_array().into_iter().flatten() {
            let Some(source) = objects.iter().find(|it| self.names(reference, it)) else {
                variables.is_complete = false;
                continue;
            };
            for (name, value) in source.data() {
                let is_supplied = matches!(value, VariableValue::Unknown) && supplied.values.contains_key(&name);
                let value = if is_supplied { supplied.values[&name].clone() } else { value };
                variables.values.insert(name, value);
            }
        }
        let inline = texts(&post_build["substitute"]).map(|(name, text)| (name, VariableValue::Public(text)));
        variables.values.extend(inline);
        Some(variables)
    }

    fn data(&self) -> Vec<(String, VariableValue)> {
        let is_secret = self.identity.kind == "Secret";
        let read = |key: &'static str| {
            texts(&self.value[key]).map(move |(name, text)| {
                let decoded = || String::from_utf8(BASE64_STANDARD.decode(text.replace('\n', "")).ok()?).ok();
                let value = match (is_secret, key) {
                    _ if text.starts_with("ENC[") => VariableValue::Unknown,
                    (true, "data") => decoded().map_or(VariableValue::Unknown, VariableValue::Secret),
                    (true, _) => VariableValue::Secret(text),
                    (false, _) => VariableValue::Public(text),
                };
                (name, value)
            })
        };
        read("data").chain(read("stringData")).collect()
    }
}

/// Whether an object that kustomize printed asks Flux to leave its variables alone.
pub(super) fn refuses_substitution(object: &str) -> bool {
    let metadata = object.split_once("\nmetadata:\n").unwrap_or_default().1;
    metadata.split_inclusive('\n').take_while(|line| line.starts_with(' ')).any(|line| line.trim_start() == SUBSTITUTE)
}

fn texts(map: &Value) -> impl Iterator<Item = (String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    map.as_object().into_iter().flatten().map(move |(name, value)| (name.clone(), text(value)))
}

/// The manifests below a folder, and the folders that have a kustomization of their own.
fn resources_below(tree: &Tree, folder: &Path) -> BTreeSet<PathBuf> {
    let resource = |file: &PathBuf| {
        let relative = file.strip_prefix(folder).ok()?;
        let mut parents: Vec<_> = relative.ancestors().skip(1).filter(|it| *it != Path::new("")).collect();
        while let Some(parent) = parents.pop() {
            if kustomization_in(tree, &folder.join(parent)).is_some() {
                return Some(parent.into());
            } else if tree.has(&folder.join(parent).join("Chart.yaml")) {
                return None;
            }
        }
        let is_yaml = file.extension().is_some_and(|it| it == "yaml" || it == "yml");
        let holds_objects =
            || tree.text(file).map_or(true, |text| text.contains("apiVersion") && text.contains("kind"));
        (is_yaml && holds_objects()).then(|| relative.into())
    };
    tree.files(folder).iter().filter_map(resource).collect()
}
