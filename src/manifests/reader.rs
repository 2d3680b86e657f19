//! Finds the objects in a file.

use std::ops::Range;

use super::documents::{self, DocumentFault, YamlDocument};
use super::manifest::Manifest;
use super::node::{Node, NodeValue};
use super::secrets::is_showable;
use super::source::{InputError, SourceFile, SourcePlace};
use super::template;
use super::yaml;

/// The objects of `files` in order, with lists unpacked.
pub fn read<'a>(files: &'a [SourceFile], problems: &mut Vec<InputError<'a>>) -> Vec<Manifest<'a>> {
    let mut manifests = Vec::new();
    for file in files {
        for document in documents::split(&file.text) {
            read_document(file, document, &mut manifests, problems);
        }
    }
    manifests
}

pub(super) fn read_document<'a>(
    file: &'a SourceFile,
    document: YamlDocument<'a>,
    manifests: &mut Vec<Manifest<'a>>,
    problems: &mut Vec<InputError<'a>>,
) {
    let mut reader = ObjectReader { file, manifests, faults: Vec::new() };
    match yaml::parse(document) {
        Ok(roots) => roots.into_iter().for_each(|root| reader.add(root, None)),
        // A folder also holds the likes of Ansible's templates, and JSON with comments.
        Err(_) if file.within_folder.is_some() && !may_hold_objects(&file.text) => {}
        Err(fault) => reader.faults.push(template::blame(fault, document)),
    }
    if !reader.faults.is_empty() {
        let showable = showable(document);
        problems.extend(reader.faults.into_iter().map(|DocumentFault { spot, message }| InputError {
            message,
            place: Some(SourcePlace { file, spot, showable: showable.clone() }),
        }));
    }
}

struct ObjectReader<'a, 'm> {
    file: &'a SourceFile,
    manifests: &'m mut Vec<Manifest<'a>>,
    faults: Vec<DocumentFault>,
}

impl<'a> ObjectReader<'a, '_> {
    /// `list` is the API version and kind of the list that holds `node`.
    fn add(&mut self, node: Node<'a>, list: Option<(&str, &str)>) {
        let text = |key| node.get(key).and_then(Node::as_str).filter(|text| !text.is_empty());
        let implied = list.and_then(|(version, kind)| Some((version, kind.strip_suffix("List")?)));
        let (api_version, kind) = match (text("apiVersion"), text("kind"), implied) {
            (Some(api_version), Some(kind), _) => (api_version, kind),
            (None, None, Some((api_version, kind))) if !kind.is_empty() && !node.members().is_empty() => {
                (api_version, kind)
            }
            (api_version, kind, _) => {
                let is_meant_as_object = node.get("metadata").is_some() && api_version.or(kind).is_some();
                // A folder also holds the likes of Chart.yaml and values.yaml.
                let may_be_other = self.file.within_folder.is_some() && list.is_none() && !is_meant_as_object;
                if !may_be_other && !is_empty(&node) {
                    let missing = if kind.is_none() { "kind" } else { "apiVersion" };
                    // The functions and overlays of ytt are parts of objects.
                    let message = if template::is_ytt_template(&self.file.text) {
                        template::UNRENDERED.into()
                    } else {
                        format!("not a Kubernetes object: `{missing}` is not set")
                    };
                    self.faults.push(DocumentFault::new(node.spot, message));
                }
                return;
            }
        };
        let items = node.get("items").filter(|items| matches!(items.value, NodeValue::List(_)));
        if let Some(items) = items {
            items.items().iter().for_each(|item| self.add(item.clone(), Some((api_version, kind))));
        } else if let Some(fault) = template::in_identity(&node) {
            self.faults.push(fault);
        } else if kind != "List" {
            self.manifests.push(Manifest::new(self.file, api_version, kind, node.clone()));
        }
    }
}

fn may_hold_objects(text: &str) -> bool {
    let names_a_kind = text.lines().any(|line| line.starts_with("kind:"));
    names_a_kind || text.contains("apiVersion") || text.contains("kind") && text.contains("metadata")
}

fn is_empty(node: &Node) -> bool {
    matches!(node.value, NodeValue::Null) || matches!(&node.value, NodeValue::Map(members) if members.is_empty())
}

fn showable(YamlDocument { text, start, .. }: YamlDocument) -> Range<u32> {
    if is_showable(text) { start as u32..(start + text.len()) as u32 } else { 0..0 }
}
