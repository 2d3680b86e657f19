//! One object of a file.

use std::ops::Range;
use std::rc::Rc;

use super::identity::Identity;
use super::node::{Node, NodeValue, Spot};
use super::provenance::{Provenance, WrittenObject};
use super::secrets::is_confidential;
use super::source::{InputError, SourceFile, SourcePlace};
use super::{pruning, template};
use crate::engine::GroupVersionKind;
use crate::json::{Json, Path, Segment};

#[derive(Clone)]
pub struct Manifest<'a> {
    pub file: &'a SourceFile,
    pub api_version: String,
    /// Its namespace is as written, until whoever knows the kind's scope corrects it.
    pub identity: Identity,
    /// Set if `file` is what a tool has rendered, and so is not to be shown.
    pub provenance: Option<Rc<Provenance<'a>>>,
    /// Why whatever applied it does not prune, whichever marks the object has.
    pub unpruned_because: Option<&'a str>,
    /// A Flux Kustomization is known to apply it.
    pub is_applied_by_flux: bool,
    node: Node<'a>,
}

impl<'a> Manifest<'a> {
    pub(super) fn new(file: &'a SourceFile, api_version: &str, kind: &str, node: Node<'a>) -> Self {
        let metadata = |key| node.get("metadata").and_then(|metadata| metadata.get(key)?.as_str());
        let identity = Identity {
            group: GroupVersionKind::new(api_version, kind).group.into(),
            kind: kind.into(),
            namespace: metadata("namespace").unwrap_or_default().into(),
            name: metadata("name").unwrap_or_default().into(),
        };
        Self {
            file,
            api_version: api_version.into(),
            identity,
            provenance: None,
            unpruned_because: None,
            is_applied_by_flux: false,
            node,
        }
    }

    /// Lets a report speak of something that is no object, such as a Helm chart. It stands at the start of `file`.
    pub fn stand_in(file: &'a SourceFile, kind: &str, name: &str) -> Self {
        let mut manifest =
            Self::new(file, "", kind, Node { spot: SourcePlace::start_of(file).spot, value: NodeValue::Null });
        manifest.identity.name = name.into();
        manifest
    }

    /// Why the object stays in the cluster when it leaves the manifests.
    pub fn why_not_pruned(&self) -> Option<String> {
        let for_argo_cd = || pruning::mark_for_argo_cd(&self.node).filter(|_| !self.is_applied_by_flux);
        let mark = pruning::mark_for_flux(&self.node).or_else(for_argo_cd);
        mark.map(|(key, value)| format!("it has {key}: {value}")).or(self.unpruned_because.map(Into::into))
    }

    pub fn is_encrypted(&self) -> bool {
        template::has_sops_metadata(&self.node)
    }

    pub fn as_written(&self) -> WrittenObject<'a> {
        WrittenObject { file: self.file, node: self.node.clone(), showable: self.showable() }
    }

    pub fn kind(&self) -> GroupVersionKind<'_> {
        GroupVersionKind::new(&self.api_version, &self.identity.kind)
    }

    pub fn to_json(&self) -> Json<'_> {
        let mut json = self.node.to_json();
        if let Json::Map(map) = &mut json {
            if self.is_encrypted() {
                map.remove("sops");
            }
            *map.entry("apiVersion") = Json::String(self.api_version.as_str().into());
            *map.entry("kind") = Json::String(self.identity.kind.as_str().into());
            if self.node.get("metadata").is_some()
                && let Json::Map(metadata) = map.entry("metadata")
            {
                match self.identity.namespace.as_str() {
                    "" => drop(metadata.remove("namespace")),
                    namespace => *metadata.entry("namespace") = Json::String(namespace.into()),
                }
            }
        }
        json
    }

    /// The string at a dotted path.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        path.split('.').try_fold(&self.node, Node::get)?.as_str()
    }

    /// How much of its file it takes.
    #[cfg(feature = "schemas")]
    pub fn bytes(&self) -> usize {
        self.extent().len()
    }

    /// The object at a dotted path inside this one.
    pub fn embedded(&self, path: &str, api_version: &str, kind: &str) -> Option<Self> {
        let node = path.split('.').try_fold(&self.node, Node::get)?;
        Some(Self::new(self.file, api_version, kind, node.clone()))
    }

    /// Metadata that kubectl would not send: no name, or a value that is not a string.
    pub fn bad_metadata(&self) -> Option<InputError<'a>> {
        let metadata = self.node.get("metadata");
        let field = |key| metadata?.get(key);
        let maps = ["labels", "annotations"].into_iter().filter_map(field);
        let mut texts = (["name", "generateName", "namespace"].into_iter().filter_map(field))
            .chain(maps.flat_map(|map| map.members().iter().map(|(_, node)| node)));
        let (spot, message) = match texts.find(|node| !matches!(node.value, NodeValue::String(_) | NodeValue::Null)) {
            Some(node) => (node.spot, "this must be a string: put it in quotes"),
            None if self.identity.name.is_empty() && field("generateName").is_none() => {
                (metadata.unwrap_or(&self.node).spot, "`metadata.name` is not set")
            }
            None => return None,
        };
        let is_computed = self.is_computed_by_ytt(&Path::dotted("metadata.name"));
        let message = if is_computed { template::UNRENDERED } else { message };
        Some(InputError { message: message.into(), place: Some(self.place_at(spot)) })
    }

    /// Whether `path`, or one of its parents, is written like `region: #@ data.values.region`.
    pub fn is_computed_by_ytt(&self, path: &Path) -> bool {
        let on_the_way = path.0.iter().scan(&self.node, |node, segment| {
            *node = node.child(segment)?;
            Some(*node)
        });
        let nulls = on_the_way.filter(|node| matches!(node.value, NodeValue::Null));
        let mut lines = nulls.filter_map(|node| self.file.text[node.spot.start as usize..].lines().next());
        lines.any(|line| line.contains(template::YTT_ANNOTATION))
    }

    pub fn has(&self, path: &Path) -> bool {
        path.0.iter().try_fold(&self.node, Node::child).is_some()
    }

    /// Whether it has a value other than null at `path`.
    pub fn sets(&self, path: &Path) -> bool {
        path.0.iter().try_fold(&self.node, Node::child).is_some_and(|node| !matches!(node.value, NodeValue::Null))
    }

    /// Where `path` is written or, if it is not, its nearest parent. The root stands at `kind`.
    pub fn place(&self, path: &Path) -> SourcePlace<'a> {
        match &self.provenance {
            Some(provenance) => provenance.place(&self.node, path),
            None => self.as_written().place(path),
        }
    }

    /// A problem with the field at a dotted path.
    pub fn problem(&self, path: &str, message: String) -> InputError<'a> {
        InputError { message, place: Some(self.place(&field(path))) }
    }

    /// A value in `spec` that is a Helm action. Ask only of kinds that hold
    /// no scripts or templates of their own.
    pub fn unrendered_variable(&self) -> Option<InputError<'a>> {
        let spot = self.node.get("spec")?.find_string(template::is_helm_value)?.spot;
        Some(InputError { message: template::UNRENDERED.into(), place: Some(self.place_at(spot)) })
    }

    fn may_hold_secret(&self) -> bool {
        is_confidential(&self.identity.kind, |key| self.node.get(key).is_some())
    }

    fn showable(&self) -> Range<u32> {
        if self.may_hold_secret() { 0..0 } else { self.extent() }
    }

    fn extent(&self) -> Range<u32> {
        self.node.spot.start..self.node.spot.end
    }

    fn place_at(&self, spot: Spot) -> SourcePlace<'a> {
        match self.provenance {
            Some(_) => self.place(&Path::default()),
            None => SourcePlace { file: self.file, spot, showable: self.showable() },
        }
    }
}

/// The field at a dotted path.
pub fn field(path: &str) -> Path {
    Path(path.split_terminator('.').map(|key| Segment::Key(key.into())).collect())
}
