//! The inputs of one evaluation.

use super::derived::NAME_LABEL;
use super::object::{ObjectStage, object_value};
use super::placeholders::without_placeholders;
use super::secrets::without_credentials;
use crate::engine::User;
use crate::schema::cel::{CelValue, Record, Unknown};
use crate::simulate::admission_policy::request::PolicyRequest;

#[derive(Clone)]
pub struct PolicyInputs(pub [(&'static str, CelValue); 6]);

impl PolicyInputs {
    /// With the objects in `version`, and neither parameters nor a Namespace.
    pub fn of(request: &PolicyRequest, version: &str) -> Self {
        let PolicyRequest { review, old, resource, .. } = request;
        let api_version = format!("{}/{version}", resource.kind.group);
        let value = |object, stage| object_value(object, resource, api_version.trim_start_matches('/'), stage);
        let stage = match old {
            None => ObjectStage::Created,
            Some(old) if review.object.as_deref() == Some(old) => ObjectStage::Existing,
            Some(_) => ObjectStage::Changed,
        };
        let authorizer = Unknown::value("only the cluster can ask the authorizer", "Try a server-side dry run.");
        Self([
            ("object", review.object.as_ref().map(|object| value(object, stage)).into()),
            ("oldObject", old.map(|old| value(old, ObjectStage::Existing)).into()),
            ("request", without_placeholders(&attributes(request, version).into())),
            ("authorizer", authorizer.into()),
            ("params", CelValue::Null),
            ("namespaceObject", CelValue::Null),
        ])
    }

    pub fn with(&self, name: &str, value: &CelValue) -> Self {
        Self(self.0.clone().map(|(input, current)| (input, if input == name { value.clone() } else { current })))
    }

    pub fn without_credentials(&self) -> Self {
        Self(self.0.each_ref().map(|(input, value)| (*input, without_credentials(value))))
    }
}

/// A Namespace of which only the name is known.
pub fn unknown_namespace(name: &str, why: &Unknown) -> CelValue {
    let partial = |key, value: CelValue| CelValue::from(Record::default().with(key, value).with_further_members(why));
    let metadata = Record::default().with("name", name).with("labels", partial(NAME_LABEL, name.into()));
    without_placeholders(&partial("metadata", metadata.with_further_members(why).into()))
}

fn attributes(request: &PolicyRequest, version: &str) -> Record {
    let PolicyRequest { review, resource, .. } = request;
    let in_group = |version: &str| Record::default().with("group", resource.kind.group).with("version", version);
    let by_client = Unknown::value("the client chooses the request's options", "Try a server-side dry run.");
    let mut attributes = Record::default()
        .with("kind", in_group(version).with("kind", resource.kind.name))
        .with("resource", in_group(version).with("resource", resource.kind.resource))
        .with("requestKind", in_group(&review.kind.version).with("kind", resource.kind.name))
        .with("requestResource", in_group(&review.kind.version).with("resource", resource.kind.resource))
        .with("operation", review.operation.name())
        .with("userInfo", user_info(&review.user))
        .with("dryRun", review.dry_run)
        .with("options", by_client);
    match review.name() {
        "" => attributes.set("name", Unknown::value("the API server generates the name", "Try a server-side dry run.")),
        name => attributes.set("name", name),
    }
    match request.is_namespaced() {
        Err(unknown) => attributes.set("namespace", unknown),
        Ok(_) if review.namespace.is_empty() => {}
        Ok(_) => attributes.set("namespace", &*review.namespace),
    }
    attributes
}

fn user_info(User { username, groups }: &User) -> CelValue {
    let unnamed = Unknown::value("it is unknown who sends the request", "Name the user with --as.");
    let (username, groups): (CelValue, CelValue) = match username.as_str() {
        "" => (unnamed.clone().into(), unnamed.into()),
        username => (username.into(), groups.clone().into()),
    };
    let rest = Unknown::field("only the cluster knows the user's uid and extra", "Try a server-side dry run.");
    Record::default().with("username", username).with("groups", groups).with_further_members(&rest).into()
}
