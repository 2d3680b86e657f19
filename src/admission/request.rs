//! Reads an AdmissionReview, borrowing from its text.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Deserialize;

use crate::engine::{Document, GroupVersionKind, Operation, Review, User};
use crate::text;

const VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];

/// What an answer must repeat.
#[derive(Debug)]
pub struct Envelope<'a> {
    pub api_version: &'static str,
    pub uid: Cow<'a, str>,
}

#[derive(Debug)]
pub struct Request<'a> {
    pub envelope: Envelope<'a>,
    pub review: Review<'a>,
    /// How many JSON values the review holds.
    pub values: usize,
    /// Whether both objects were within the limit of values. If not, no rule can judge them.
    pub is_whole: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Malformed<'a> {
    #[error("not an AdmissionReview: {0}")]
    NotAReview(String),

    /// It has a uid, so it can be refused in an AdmissionReview.
    #[error("malformed AdmissionReview: {1}")]
    Answerable(Envelope<'a>, String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct Wire<'a, R> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    request: R,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request object")]
struct WireRequest<'a> {
    #[serde(borrow)]
    uid: Cow<'a, str>,
    #[serde(borrow)]
    kind: GroupVersionKind<'a>,
    operation: Operation,
    namespace: Option<Cow<'a, str>>,
    user_info: Option<User>,
    dry_run: Option<bool>,
    #[serde(borrow)]
    object: Option<Document<'a>>,
    #[serde(borrow)]
    old_object: Option<Document<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a request object")]
struct OnlyUid<'a> {
    #[serde(borrow)]
    uid: Cow<'a, str>,
}

impl<'a> Request<'a> {
    pub fn parse(body: &'a [u8], now: Timestamp) -> Result<Self, Malformed<'a>> {
        let text = str::from_utf8(body).map_err(|error| Malformed::NotAReview(error.to_string()))?;
        let wire: Wire<WireRequest> = serde_json::from_str(text).map_err(|error| diagnose(text, &error))?;
        let api_version = wire.version()?;
        let WireRequest { uid, kind, operation, namespace, user_info, dry_run, object, old_object } = wire.request;
        let mut review = Review {
            kind,
            operation,
            namespace: namespace.unwrap_or_default(),
            user: user_info.unwrap_or_default(),
            dry_run: dry_run.unwrap_or_default(),
            object: None,
            old: None,
            now,
        };
        let values = object.iter().chain(&old_object).map(|document| document.values).sum();
        let is_whole = object.iter().chain(&old_object).all(Document::is_whole);
        review.object = object.filter(|_| operation != Operation::Delete).map(|document| document.json);
        review.old = old_object.filter(|_| operation != Operation::Create).map(|document| document.json);
        if review.namespace.is_empty() {
            review.namespace = review.subject().text_at("metadata.namespace").unwrap_or_default().to_owned().into();
        }
        Ok(Self { envelope: Envelope { api_version, uid }, review, values, is_whole })
    }

    /// Checks that the request has the objects which its operation implies.
    pub fn check_objects(&self) -> Result<(), String> {
        let Review { operation, object, old, .. } = &self.review;
        let needed = [("object", object, Operation::Create), ("oldObject", old, Operation::Delete)];
        for (name, object, alone_on) in needed {
            let is_needed = *operation == alone_on || *operation == Operation::Update;
            if is_needed && object.as_ref().is_none_or(|object| object.as_map().is_none()) {
                return Err(format!("request.{name} must be an object on {}", operation.name()));
            }
        }
        Ok(())
    }
}

impl<R> Wire<'_, R> {
    fn version(&self) -> Result<&'static str, Malformed<'static>> {
        let known = VERSIONS.into_iter().find(|version| *version == self.api_version);
        known.filter(|_| self.kind == "AdmissionReview").ok_or_else(|| {
            let (kind, version) = (text::quoted(&self.kind), text::quoted(&self.api_version));
            Malformed::NotAReview(format!("it is kind {kind} in {version}, and {} are served", VERSIONS.join(" and ")))
        })
    }
}

/// Reads the text again, for no more than it takes to answer.
fn diagnose<'a>(text: &'a str, error: &serde_json::Error) -> Malformed<'a> {
    let shown = |error: &dyn ToString| text::printable(&text::shortened(&error.to_string())).into_owned();

    let wire: Wire<OnlyUid> = match serde_json::from_str(text) {
        Ok(wire) => wire,
        Err(error) => return Malformed::NotAReview(shown(&error)),
    };
    let located =
        serde_path_to_error::deserialize::<_, Wire<WireRequest>>(&mut serde_json::Deserializer::from_str(text));
    let reason = located.err().map_or_else(|| shown(error), |error| shown(&error));
    match wire.version() {
        Ok(api_version) => Malformed::Answerable(Envelope { api_version, uid: wire.request.uid }, reason),
        Err(malformed) => malformed,
    }
}
