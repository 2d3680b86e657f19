//! Gathers the files that a kustomization reads, so that kustomize can run on a copy that holds nothing else.
//!
//! A kustomization may come from anyone. The copy is written from what was checked here, so kustomize cannot read it
//! differently. It has no path that leads out, no plug-in and, unless they are allowed, no URL.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value, json};

use super::optional_patches::make_optional;
use super::tree::{Found, Tree, folder_of, normalized};
use crate::manifests::parse_documents;
use crate::text::quoted;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct BuildInput {
    pub folder: PathBuf,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// From the outermost to the innermost.
    pub kustomizations: Vec<PathBuf>,
    pub patches: Vec<PathBuf>,
    /// What is built without, by the kustomization that names it, as text that changes when it does.
    pub omitted: BTreeMap<PathBuf, String>,
    pub fault: Option<BuildFault>,
    pub is_component: bool,
    /// It names something that kustomize fetches.
    pub has_remote_parts: bool,
    /// It may set any field of its resources.
    pub sets_fields: bool,
    /// It may copy a value from one object to another.
    pub copies_values: bool,
}

/// Why a kustomization cannot be built.
#[derive(Clone)]
pub(super) struct BuildFault {
    /// The kustomization at fault.
    pub file: PathBuf,
    pub reason: String,
    /// The build would fail anywhere, and not only within our limits.
    pub is_certain: bool,
}

/// A kustomization names something that the repository lacks.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BrokenReference(String);

/// The kustomization of a folder. Some repositories give that name to a Flux Kustomization.
pub(super) fn kustomization_in(tree: &Tree, folder: &Path) -> Option<PathBuf> {
    let is_for_flux = |text: String| text.lines().any(|line| line.starts_with("apiVersion: kustomize.toolkit."));
    let mut files = FILE_NAMES.iter().map(|name| folder.join(name));
    files.find(|file| tree.has(file) && !tree.text(file).is_ok_and(is_for_flux))
}

pub(super) fn is_named_like_one(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

impl BuildInput {
    /// `edit` may change the outermost kustomization, which is empty if the folder has none.
    pub fn gather(tree: &Tree, folder: &Path, allows_remote: bool, edit: impl FnOnce(&mut Map<String, Value>)) -> Self {
        let mut gatherer =
            Gatherer { tree, allows_remote, depth: 0, input: Self { folder: folder.into(), ..Self::default() } };
        gatherer.add_folder(folder, |kustomization| {
            edit(kustomization);
            kustomization.insert("buildMetadata".into(), json!(["originAnnotations"]));
        });
        let mut input = gatherer.input;
        if !input.omitted.is_empty() {
            input.make_patches_optional();
        }
        input
    }

    fn make_patches_optional(&mut self) {
        for file in &self.kustomizations {
            let read = |path: &Path| String::from_utf8(self.files.get(path)?.clone()).ok();
            if let Some(mut kustomization) = read(file).and_then(|text| text.parse::<Value>().ok()) {
                make_optional(&mut kustomization, file, read);
                self.files.insert(file.clone(), kustomization.to_string().into());
            }
        }
    }

    /// The fault for which kustomize has given this reason.
    pub fn refusal(&self, reason: String) -> BuildFault {
        let is_certain = self.omitted.is_empty() && !self.has_remote_parts;
        BuildFault { file: self.kustomizations[0].clone(), reason, is_certain }
    }

    /// The folders that it includes, apart from its own.
    pub fn included_folders(&self) -> BTreeSet<&Path> {
        self.kustomizations.iter().skip(1).map(|file| folder_of(file)).collect()
    }
}

struct Gatherer<'t> {
    tree: &'t Tree,
    allows_remote: bool,
    depth: usize,
    input: BuildInput,
}

impl Gatherer<'_> {
    fn add_folder(&mut self, folder: &Path, edit: impl FnOnce(&mut Map<String, Value>)) {
        let written = kustomization_in(self.tree, folder);
        let file = written.clone().unwrap_or_else(|| folder.join(FILE_NAMES[2]));
        if self.input.kustomizations.contains(&file) {
            return;
        }
        self.input.kustomizations.push(file.clone());
        let parsed = written.map(|file| self.parse(&file)).transpose();
        let mut fields = match self.or_fault(&file, parsed).flatten().and_then(|all| all.into_iter().next()) {
            Some(Value::Object(fields)) => fields,
            _ => Map::new(),
        };
        self.input.is_component |= self.depth == 0 && fields.get("kind").is_some_and(|kind| kind == "Component");
        edit(&mut fields);
        self.depth += 1;
        self.check_fields(&file, &mut fields);
        self.depth -= 1;
        // kustomize refuses a kustomization that has nothing left in it.
        fields.entry("resources").or_insert(json!([]));
        self.input.files.insert(file, Value::Object(fields).to_string().into());
    }

    /// Also serves the settings of kustomize's built-in transformers, which name their files with the same keys.
    fn check_fields(&mut self, file: &Path, fields: &mut Map<String, Value>) {
        fields.retain(|key, value| {
            // kustomize reads keys in any letter case, and folds some letters of other scripts into ASCII.
            let name = key.to_ascii_lowercase();
            self.input.copies_values |= ["replacements", "vars"].contains(&name.as_str());
            self.input.sets_fields |= name.starts_with("patches") || name == "replacements";
            match name.as_str() {
                _ if !key.is_ascii() => self.note_fault(file, anyhow!("unknown field {}", quoted(key))),
                "resources" | "bases" | "components" => self.rewrite(file, value, Self::add_resource),
                "generators" | "transformers" | "validators" => self.rewrite(file, value, Self::add_transformer),
                "path" | "paths" | "patchesstrategicmerge" => self.rewrite(file, value, Self::add_patch),
                "crds" | "configurations" | "env" | "envs" | "targetfilepath" => {
                    self.rewrite(file, value, Self::add_file)
                }
                "files" => self.rewrite(file, value, Self::add_keyed_file),
                "patches" | "patchesjson6902" | "replacements" | "configmapgenerator" | "secretgenerator"
                | "openapi" => {
                    for item in items(value) {
                        match item {
                            Value::Object(fields) => self.check_fields(file, fields),
                            // In a built-in transformer, `patches` is inline text.
                            other => self.rewrite(file, other, Self::add_patch),
                        }
                    }
                }
                "helmcharts" | "helmglobals" | "helmchartinflationgenerator" => {
                    let values_files = items(value).iter().filter_map(|chart| chart["valuesFile"].as_str());
                    let values: String =
                        values_files.filter_map(|it| self.tree.text(&folder_of(file).join(it)).ok()).collect();
                    self.omit(file, &format!("{value}{values}"));
                    return false;
                }
                _ => {}
            }
            true
        });
    }

    /// Replaces each text of `value` with what `add` makes of it, or drops it.
    fn rewrite(&mut self, file: &Path, value: &mut Value, add: fn(&mut Self, &Path, &str) -> Result<Option<String>>) {
        for item in items(value) {
            let added = match &*item {
                Value::Null => continue,
                Value::String(text) if text.is_empty() => continue,
                Value::String(text) => add(self, file, text),
                Value::Number(number) => add(self, file, &number.to_string()),
                _ => Err(anyhow!("a path must be a string")),
            };
            *item = self.or_fault(file, added).flatten().into();
        }
        if let Value::Array(items) = value {
            items.retain(|item| !item.is_null());
        }
    }

    fn add_resource(&mut self, file: &Path, reference: &str) -> Result<Option<String>> {
        if is_remote(reference) {
            let is_allowed = self.allows_remote && !reference.to_ascii_lowercase().contains("file:");
            self.input.has_remote_parts |= is_allowed;
            return Ok(if is_allowed { Some(reference.into()) } else { self.omit(file, reference) });
        }
        match self.tree.find(&resolve(file, reference)?)? {
            Found::Folder(folder) => {
                ensure!(self.depth < MAX_DEPTH, "kustomizations are nested deeper than the limit of {MAX_DEPTH}");
                if kustomization_in(self.tree, &folder).is_none() {
                    bail!(BrokenReference(format!("{} has no kustomization", quoted(reference))));
                }
                self.add_folder(&folder, |_| {});
                // The copy has no links, so this names where they lead.
                Ok(Some(format!("./{}{}", "../".repeat(folder_of(file).iter().count()), folder.display())))
            }
            Found::Submodule(commit) => Ok(self.omit(file, &format!("{reference} {commit}"))),
            Found::File(_) | Found::Nothing => self.add_file(file, reference),
        }
    }

    fn add_transformer(&mut self, file: &Path, reference: &str) -> Result<Option<String>> {
        let mut documents = if is_inline(reference) {
            parse_documents(reference).map_err(anyhow::Error::msg)?
        } else if is_remote(reference) || matches!(self.tree.find(&resolve(file, reference)?)?, Found::Folder(_)) {
            return Ok(self.omit(file, reference));
        } else {
            self.add_file(file, reference)?;
            self.parse(&resolve(file, reference)?)?
        };
        let is_built_in = |it: &Value| {
            let kind = it["kind"].as_str().unwrap_or_default();
            it["apiVersion"] == "builtin"
                && !kind.starts_with("Helm")
                && !kind.ends_with("List")
                && it.get("items").is_none()
        };
        for plugin in documents.extract_if(.., |it| !is_built_in(it)) {
            self.omit(file, &plugin.to_string());
        }
        documents.iter_mut().filter_map(Value::as_object_mut).for_each(|fields| self.check_fields(file, fields));
        Ok((!documents.is_empty()).then(|| documents.iter().map(|it| format!("---\n{it}\n")).collect()))
    }

    fn add_patch(&mut self, file: &Path, reference: &str) -> Result<Option<String>> {
        if is_inline(reference) {
            // kustomize tries what it cannot parse as a path, and no file's name ends in a line break.
            return Ok(Some(format!("{reference}\n")));
        }
        let added = self.add_file(file, reference)?;
        self.input.patches.push(resolve(file, reference)?);
        Ok(added)
    }

    /// `PATH` or `KEY=PATH`.
    fn add_keyed_file(&mut self, file: &Path, reference: &str) -> Result<Option<String>> {
        let (key, path) = reference.split_at(reference.find('=').map_or(0, |at| at + 1));
        Ok(self.add_file(file, path)?.map(|path| format!("{key}{path}")))
    }

    fn add_file(&mut self, file: &Path, reference: &str) -> Result<Option<String>> {
        if is_remote(reference) {
            ensure!(self.allows_remote, "{} is remote, and `remoteBases` is not set", quoted(reference));
            ensure!(
                reference.starts_with("https://") || reference.starts_with("http://"),
                "{} is no file",
                quoted(reference)
            );
            self.input.has_remote_parts = true;
            return Ok(Some(reference.into()));
        }
        let path = resolve(file, reference)?;
        ensure!(self.tree.has(&path), BrokenReference(format!("there is no file {}", self.tree.name(&path))));
        let bytes = self.tree.bytes(&path)?;
        self.input.files.entry(path).or_insert(bytes);
        Ok(Some(format!("./{reference}")))
    }

    fn parse(&self, file: &Path) -> Result<Vec<Value>> {
        parse_documents(&self.tree.text(file)?).map_err(anyhow::Error::msg)
    }

    fn omit(&mut self, file: &Path, what: &str) -> Option<String> {
        self.input.omitted.entry(file.into()).or_default().extend([what, "\n"]);
        None
    }

    fn or_fault<T>(&mut self, file: &Path, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.note_fault(file, error)).ok()
    }

    fn note_fault(&mut self, file: &Path, error: anyhow::Error) {
        let is_certain = error.is::<BrokenReference>();
        self.input.fault.get_or_insert(BuildFault { file: file.into(), reason: format!("{error:#}"), is_certain });
    }
}

fn items(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(items) => items,
        one => std::slice::from_mut(one),
    }
}

fn resolve(file: &Path, reference: &str) -> Result<PathBuf> {
    if reference.contains('\n') {
        bail!("a path cannot have a line break");
    }
    normalized(&folder_of(file).join(reference))
        .with_context(|| format!("{} leads out of the repository", quoted(reference)))
}

fn is_inline(text: &str) -> bool {
    text.trim_end().contains('\n') || text.starts_with('{')
}

fn is_remote(reference: &str) -> bool {
    let start = reference.split('/').next().unwrap_or_default().to_ascii_lowercase();
    start.contains(':') || start == "github.com" || start.starts_with("git@")
}
