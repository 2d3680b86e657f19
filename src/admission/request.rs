//! Reads an AdmissionReview, borrowing from its text.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::Timestamp;

use crate::engine::{GroupVersionKind, Operation, Review, User};
use crate::json::{Document, Json};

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

impl<'a> Request<'a> {
    pub fn parse(body: &'a [u8], now: Timestamp) -> Result<Self, Malformed<'a>> {
        let text = str::from_utf8(body).map_err(|error| Malformed::NotAReview(error.to_string()))?;
        let document = Document::of_review(text).map_err(|error| Malformed::NotAReview(error.to_string()))?;
        let Document { mut json, values, is_whole } = document;
        let envelope = envelope(&json).map_err(Malformed::NotAReview)?;
        match review(&mut json, now) {
            Ok(review) => Ok(Self { envelope, review, values, is_whole }),
            Err(reason) => Err(Malformed::Answerable(envelope, reason)),
        }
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

fn envelope<'a>(json: &Json<'a>) -> Result<Envelope<'a>, String> {
    if json.text_at("kind") != Some("AdmissionReview") {
        return Err("kind must be AdmissionReview".into());
    }
    let known = VERSIONS.into_iter().find(|version| json.text_at("apiVersion") == Some(version));
    let api_version = known.ok_or_else(|| format!("apiVersion must be {}", VERSIONS.join(" or ")))?;
    Ok(Envelope { api_version, uid: required(json, "request.uid")? })
}

fn review<'a>(json: &mut Json<'a>, now: Timestamp) -> Result<Review<'a>, String> {
    // Every Scale is of the group `autoscaling`. Rules are bound to the group of what it scales.
    let is_scale = json.text_at("request.subResource") == Some("scale");
    let kind = GroupVersionKind {
        group: optional(json, if is_scale { "request.resource.group" } else { "request.kind.group" })?,
        version: required(json, "request.kind.version")?,
        kind: required(json, "request.kind.kind")?,
    };
    let named = required(json, "request.operation")?;
    let operation = Operation::ALL.into_iter().find(|operation| operation.name() == named);
    let operation = operation.ok_or("request.operation must be CREATE, UPDATE, DELETE or CONNECT")?;
    let dry_run = match json.at("request.dryRun") {
        None => false,
        Some(Json::Bool(dry_run)) => *dry_run,
        Some(_) => return Err("request.dryRun must be true or false".into()),
    };
    let (namespace, user) = (optional(json, "request.namespace")?, user(json)?.into());
    let object = take(json, "object").filter(|_| operation != Operation::Delete);
    let old = take(json, "oldObject").filter(|_| operation != Operation::Create);
    let mut review = Review { kind, operation, namespace, user, dry_run, object, old, now };
    if review.namespace.is_empty() {
        review.namespace = optional(review.subject(), "metadata.namespace").unwrap_or_default();
    }
    Ok(review)
}

fn user(json: &Json) -> Result<User, String> {
    let names = |groups: &Json| groups.as_list()?.iter().map(|group| group.as_str().map(String::from)).collect();
    let groups = json.at("request.userInfo.groups").map_or(Some(Vec::new()), names);
    Ok(User {
        username: optional(json, "request.userInfo.username")?.into(),
        groups: groups.ok_or("request.userInfo.groups must be a list of strings")?,
    })
}

fn required<'a>(json: &Json<'a>, path: &str) -> Result<Cow<'a, str>, String> {
    match json.at(path) {
        Some(Json::String(text)) => Ok(text.clone()),
        _ => Err(format!("{path} must be a string")),
    }
}

fn optional<'a>(json: &Json<'a>, path: &str) -> Result<Cow<'a, str>, String> {
    required(json, path).or_else(|reason| json.at(path).map_or(Ok("".into()), |_| Err(reason)))
}

fn take<'a>(json: &mut Json<'a>, key: &str) -> Option<Arc<Json<'a>>> {
    let Json::Map(review) = json else { return None };
    let Json::Map(request) = review.entry("request") else { return None };
    request.remove(key).filter(|object| object.present().is_some()).map(Arc::new)
}
