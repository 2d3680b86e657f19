//! An AdmissionReview among the manifests: a request that is judged as it stands.

use std::sync::Arc;

use jiff::Timestamp;

use crate::admission::Request;
use crate::engine::{Operation, Review};
use crate::manifests::{InputError, Manifest};

pub struct RecordedReview<'a> {
    /// The object that it is about.
    pub(super) manifest: Manifest<'a>,
    pub(super) review: Review<'static>,
    /// Whether it is within the server's limit of values. If not, its objects are cut short.
    pub(super) is_whole: bool,
}

impl<'a> RecordedReview<'a> {
    pub fn is_one(manifest: &Manifest) -> bool {
        manifest.identity.kind == "AdmissionReview" && manifest.identity.group == "admission.k8s.io"
    }

    pub fn read(envelope: &Manifest<'a>) -> Result<Self, InputError<'a>> {
        let problem = |message: String| envelope.problem("request", message);
        let text = serde_json::to_vec(&envelope.to_json()).map_err(|error| problem(error.to_string()))?;
        let request = Request::parse(&text, Timestamp::now()).map_err(|error| problem(error.to_string()))?;
        request.check_objects().map_err(problem)?;
        let Review { kind, operation, namespace, user, dry_run, object, old, now } = request.review;

        let api_version = format!("{}/{}", kind.group, kind.version);
        let path = if operation == Operation::Delete { "request.oldObject" } else { "request.object" };
        let manifest = envelope.embedded(path, api_version.trim_start_matches('/'), &kind.kind);
        let mut manifest = manifest.ok_or_else(|| problem(format!("{path} is not set")))?;
        if manifest.identity.namespace.is_empty() && kind.kind != "Namespace" {
            manifest.identity.namespace = namespace.to_string();
        }

        let (kind, namespace) = (kind.into_owned(), namespace.into_owned().into());
        let [object, old] = [object, old].map(|side| Some(Arc::unwrap_or_clone(side?).into_owned().into()));
        Ok(Self {
            manifest,
            review: Review { kind, operation, namespace, user, dry_run, object, old, now },
            is_whole: request.is_whole,
        })
    }
}
