//! Judges a stored object as an update to itself.

use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;

use super::api_server::ApiServer;
use super::crd_defaults::CRD_RULE;
use super::filled_default::FilledDefault;
use super::kinds::judges;
use super::verdict::{ApiRequest, JudgedObject};
use crate::engine::{CREATE_UPDATE, Finding, Kind, Operation, Severity, UPDATE};
use crate::json::Json;
use crate::manifests::Identity;

pub struct Audit<'a> {
    pub server: ApiServer<'a>,
    /// Whether each object is also judged as a CREATE.
    pub as_new: bool,
    /// Whether the results keep the defaulted objects.
    pub keeps_objects: bool,
}

impl Audit<'_> {
    /// The kinds that have a rule or an admission policy to run, each once.
    pub fn kinds(&self) -> Vec<Kind> {
        let mut kinds: Vec<Kind> = Vec::new();
        let operations = if self.as_new { CREATE_UPDATE } else { UPDATE };
        let tables = self.server.engine.tables().iter().filter(|table| !table.kind.is_subresource());
        let of_rules = tables.filter(|table| operations.iter().any(|it| judges(table, *it))).map(|table| table.kind);
        for judged in of_rules.chain(self.server.kinds.policies.stored_kinds(operations)) {
            match kinds.iter_mut().find(|kind| (kind.group, kind.name) == (judged.group, judged.name)) {
                Some(kind) => kind.version = kind.version.or(judged.version),
                None => kinds.push(judged),
            }
        }
        kinds
    }

    pub async fn judge(&self, object: Json<'_>) -> JudgedObject<'static> {
        let identity = Identity::of(&object);
        let mut update = self.server.request(Some(object.clone()), Some(object.clone()));
        let mut verdict = self.server.admit(&mut update, None).await;
        if self.as_new {
            let mut creation = self.server.request(None, Some(object.clone()));
            let mut on_creation = self.server.admit(&mut creation, Some(&identity)).await;
            verdict.add(on_creation.findings);
            let defaulted: HashSet<_> = verdict.defaults.iter().map(|edit| &edit.path).collect();
            on_creation.defaults.retain(|edit| !defaulted.contains(&edit.path));
            verdict.defaults.extend(on_creation.defaults);
        }
        // The cluster has applied the defaults of its own CRDs, whichever release they are from.
        verdict.defaults.retain(|edit| edit.rule != CRD_RULE);
        verdict.findings.extend(verdict.defaults.iter().map(|edit| lacks_default(edit)));
        JudgedObject {
            suppliers: Vec::new(),
            management_cluster: None,
            api_version: object.text_at("apiVersion").unwrap_or_default().to_owned().into(),
            identity: Cow::Owned(identity),
            manifest: None,
            request: ApiRequest::Made(Operation::Update),
            object: self.keeps_objects.then(|| defaulted(object, &verdict.defaults).into()),
            verdict,
            lacks_schema: false,
        }
    }
}

fn lacks_default(edit: &FilledDefault) -> Finding {
    let problem = format!("lacks its default, and would be {}", edit.action());
    let mut finding = Finding::new(edit.rule, Severity::Warning, &problem, "Set the field, or accept the default.");
    finding.path = edit.path.clone();
    finding
}

fn defaulted(mut object: Json, defaults: &[Rc<FilledDefault>]) -> Json<'static> {
    for edit in defaults {
        edit.to_edit().apply(&mut object);
    }
    object.into_owned()
}
