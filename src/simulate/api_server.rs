//! Takes a request through the steps that the API server takes.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use jiff::Timestamp;

use super::blind_spots::{self, Unconverted};
use super::filled_default::SharedDefaults;
use super::kinds::{KnownKinds, judges};
use super::store::ObjectStore;
use super::verdict::Verdict;
use crate::admission::{self, TooManyValues};
use crate::engine::{Engine, Finding, GroupVersionKind, Operation, Phase, Review, Severity, User};
use crate::json::Json;
use crate::lookup::files::Files;
use crate::manifests::Identity;

const SIZE: &str = "review.size";

/// A user with the groups that the API server adds to an impersonated one.
pub fn impersonate(username: String, mut groups: Vec<String>) -> User {
    let account = username.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
    if let Some((namespace, _)) = account.filter(|_| groups.is_empty()) {
        groups = vec!["system:serviceaccounts".into(), format!("system:serviceaccounts:{namespace}")];
    }
    groups.push(if username == "system:anonymous" { "system:unauthenticated" } else { "system:authenticated" }.into());
    User { username, groups }
}

/// What came of the first half of an admission.
pub(super) struct Mutation<'j> {
    verdict: Verdict,
    is_served: bool,
    is_mutated: bool,
    unconverted: Option<Box<Unconverted<'j>>>,
}

pub struct ApiServer<'a> {
    pub(super) engine: &'a Engine,
    pub(super) kinds: &'a KnownKinds<'a>,
    pub(super) store: ObjectStore<'a>,
    user: Arc<User>,
    shared_defaults: SharedDefaults,
    pub(super) now: Timestamp,
}

impl<'a> ApiServer<'a> {
    /// `files` answers the rules' look-ups, and every request comes from `user`.
    pub fn new(engine: &'a Engine, kinds: &'a KnownKinds<'a>, files: Files<'a>, user: User) -> Self {
        Self {
            engine,
            kinds,
            store: ObjectStore::new(files),
            user: user.into(),
            shared_defaults: SharedDefaults::default(),
            now: Timestamp::now(),
        }
    }

    /// The request that turns `old` into `object`.
    pub fn request<'j>(&self, old: Option<Json<'j>>, object: Option<Json<'j>>) -> Review<'j> {
        let (operation, subject) = match (&old, &object) {
            (Some(_), Some(object)) => (Operation::Update, object),
            (None, Some(object)) => (Operation::Create, object),
            (old, None) => (Operation::Delete, old.as_ref().unwrap_or(&Json::Null)),
        };
        let text = |path| if let Some(Json::String(text)) = subject.at(path) { text.clone() } else { Cow::default() };
        let kind = match (text("apiVersion"), text("kind")) {
            (Cow::Borrowed(api_version), Cow::Borrowed(kind)) => GroupVersionKind::new(api_version, kind),
            (api_version, kind) => GroupVersionKind::new(&api_version, &kind).into_owned(),
        };
        // A request about a Namespace is made in that namespace.
        let namespace = text(if kind.kind == "Namespace" { "metadata.name" } else { "metadata.namespace" });
        let (object, old) = (object.map(Arc::new), old.map(Arc::new));
        Review { kind, operation, namespace, user: self.user.clone(), dry_run: false, object, old, now: self.now }
    }

    /// Gives the object all of its defaults. The findings are the mutators'. `own` is hidden from the look-ups of a CREATE.
    pub async fn mutate(&self, review: &mut Review<'_>, own: Option<&Identity>) -> Verdict {
        let mut verdict = Verdict { findings: Vec::new(), ..self.decode(review) };
        verdict.merge(self.run_mutators(review, own).await);
        verdict
    }

    /// Prunes, defaults, mutates, checks the schema, and runs the admission policies and the validating rules. This
    /// leaves the defaulted object in `review`.
    ///
    /// The API server stops at an unknown field. This goes on as far as the schema, to report more in one run.
    pub async fn admit(&self, review: &mut Review<'_>, own: Option<&Identity>) -> Verdict {
        let mutation = self.begin_admission(review, own).await;
        self.finish_admission(review, own, mutation).await
    }

    /// The steps of [`admit`](Self::admit) that change the object.
    pub(super) async fn begin_admission<'j>(&self, review: &mut Review<'j>, own: Option<&Identity>) -> Mutation<'j> {
        let version = review.object.as_ref().and_then(|_| self.kinds.crds.check_version(&review.kind));
        let mut verdict = Verdict { findings: Vec::from_iter(version), defaults: Vec::new() };
        if verdict.is_refused() {
            return Mutation { verdict, is_served: false, is_mutated: false, unconverted: None };
        }
        verdict.merge(self.decode(review));
        let unconverted = blind_spots::conversion(review, self.kinds).map(Box::new);
        let of_mutators = self.run_mutators(review, own).await;
        let is_mutated = !of_mutators.is_refused();
        verdict.merge(of_mutators);
        self.shared_defaults.share(&mut verdict.defaults);
        Mutation { verdict, is_served: true, is_mutated, unconverted }
    }

    /// The steps that judge it.
    pub(super) async fn finish_admission(
        &self,
        review: &mut Review<'_>,
        own: Option<&Identity>,
        Mutation { mut verdict, is_served, is_mutated, unconverted }: Mutation<'_>,
    ) -> Verdict {
        if !is_served {
            return verdict;
        }
        let old = unconverted.as_ref().map(|it| &*it.old).or(review.old.as_deref());
        if let Some(object) = review.object.as_mut().filter(|_| is_mutated) {
            verdict.add(self.kinds.crds.validate(object, old));
        }
        if !verdict.is_refused() {
            verdict.add(self.kinds.policies.validate(review, old, &self.kinds.crds).await);
            verdict.add(self.validate(review, own).await);
        }
        verdict.add(unconverted.map(|it| it.finding).filter(|_| !self.is_exempt(review)));
        verdict
    }

    fn decode(&self, review: &mut Review<'_>) -> Verdict {
        // The API server prunes and defaults the old object too, as it reads it.
        review.old.as_mut().map(|old| self.kinds.decode(Arc::make_mut(old)));
        review.object.as_mut().map(|object| self.kinds.decode(Arc::make_mut(object))).unwrap_or_default()
    }

    async fn run_mutators(&self, review: &mut Review<'_>, own: Option<&Identity>) -> Verdict {
        if !admission::is_within_limit(review) {
            return Verdict { findings: self.decide_oversized(Phase::Mutate, review), defaults: Vec::new() };
        }
        let lookups = self.store.view(own.filter(|_| review.operation == Operation::Create));
        let decision = self.engine.mutate(review, &lookups).await;
        let mut defaults = Vec::from_iter(decision.edits.into_iter().map(|edit| Rc::new(edit.into())));
        if let Some(object) = review.object.as_mut().filter(|_| !defaults.is_empty()) {
            defaults.extend(self.kinds.decode(Arc::make_mut(object)).defaults);
        }
        Verdict { findings: decision.findings, defaults }
    }

    /// The verdict on a recorded request that the server would not have read whole.
    pub fn admit_oversized(&self, review: &Review) -> Verdict {
        let findings = Phase::BOTH.into_iter().map(|phase| self.decide_oversized(phase, review));
        Verdict { findings: findings.flatten().take(1).collect(), defaults: Vec::new() }
    }

    pub fn is_exempt(&self, review: &Review) -> bool {
        self.engine.config().exempt.covers(&review.namespace, &review.user.username, &review.user.groups)
    }

    /// Where the webhook admits the request without running its rules, they are reported as not checked.
    fn decide_oversized(&self, phase: Phase, review: &Review) -> Vec<Finding> {
        let mut tables = self.engine.tables().iter().filter(|table| table.kind.matches(&review.kind));
        let skips_rules = !self.is_exempt(review) && tables.any(|table| judges(table, review.operation));
        let (severity, remedy) = match admission::decide_oversized(self.engine, None, phase, review) {
            Err(TooManyValues) => (Severity::Denial, "Make the object smaller. The webhook refuses it unread."),
            Ok(_) if phase == Phase::Validate && skips_rules => {
                (Severity::Unchecked, "Make the object smaller. The webhook admits it without running any rule.")
            }
            Ok(_) => return Vec::new(),
        };
        vec![Finding::new(SIZE, severity, &TooManyValues.to_string(), remedy)]
    }

    pub(super) async fn validate(&self, review: &Review<'_>, own: Option<&Identity>) -> Vec<Finding> {
        if !admission::is_within_limit(review) {
            return self.decide_oversized(Phase::Validate, review);
        }
        let lookups = self.store.view(own.filter(|_| review.operation == Operation::Create));
        let mut cautious = self.engine.decide(Phase::Validate, review, &lookups).await.findings;
        let Some(lookups) = lookups.with_partial_lists() else { return cautious };
        // Rules deny on the part of a list that is at hand. Those that find nothing in it stay unchecked.
        let mut findings = self.engine.decide(Phase::Validate, review, &lookups).await.findings;
        let has_answer = |rule| findings.iter().any(|found| found.rule == rule && found.severity != Severity::Warning);
        cautious.retain(|finding| finding.severity == Severity::Unchecked && !has_answer(finding.rule));
        findings.extend(cautious);
        findings
    }
}
