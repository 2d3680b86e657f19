//! All that a rule can see and do.

use jiff::Timestamp;
use serde_json::Value;

use super::answers::{Ask, Held};
use super::config::{Config, Mode};
use super::decision::Effect;
use super::derived::DerivedObject;
use super::field::Field;
use super::finding::{Finding, Severity};
use super::kind::{GroupVersionKind, Kind};
use super::lookups::Answer;
use super::notes::{Noted, Recorder};
use super::outcome::{Outcome, Stop};
use super::query::Query;
use super::review::{Operation, Review, User};
use super::source::Source;
use crate::json::{Json, Path};

pub struct Context<'r> {
    pub config: &'r Config,
    pub(super) review: &'r Review<'r>,
    /// With the edits of earlier mutators.
    pub(super) object: &'r Json<'r>,
    /// What the rule has declared.
    pub(super) looks_up: &'static [&'static Source],
    pub(super) writes: Option<&'static Kind>,
    pub(super) root: &'static str,
    /// The value at `root`, if it is known already.
    pub(super) spec: Option<&'r Json<'r>>,
    pub(super) may_lack_defaults: bool,
    pub(super) mode: Mode,
    pub(super) answers: &'r dyn Ask,
    pub(super) recorder: Recorder<'r>,
}

/// The settings.
impl<'r> Context<'r> {
    /// Those of the pack whose `Section` makes a `T`.
    pub fn settings<T: std::any::Any>(&self) -> &'r T {
        self.config.settings()
    }
}

/// The request.
impl Context<'_> {
    /// The object under review. On DELETE, the one being deleted.
    pub fn object(&self) -> Field<'_> {
        Field { recorder: &self.recorder, value: self.object.present(), mark: None, under_review: true }
    }

    /// The table's root: `spec`, or `spec.template.spec` in a template.
    pub fn spec(&self) -> Field<'_> {
        self.spec.map_or_else(|| self.object().at(self.root), |spec| self.object().at_known(self.root, spec))
    }

    pub fn label(&self, key: &str) -> Field<'_> {
        self.object().label(key)
    }

    pub fn annotation(&self, key: &str) -> Field<'_> {
        self.object().annotation(key)
    }

    /// Empty while the API server has yet to generate it.
    pub fn name(&self) -> &str {
        self.object().at("metadata.name").text()
    }

    pub fn kind(&self) -> &GroupVersionKind<'_> {
        &self.review.kind
    }

    pub fn namespace(&self) -> &str {
        &self.review.namespace
    }

    pub fn operation(&self) -> Operation {
        self.review.operation
    }

    /// Whether the object only waits for its finalizers.
    pub fn is_being_deleted(&self) -> bool {
        let timestamp = self.object().at("metadata.deletionTimestamp");
        timestamp.is_present() || timestamp.old().is_present()
    }

    pub fn is_dry_run(&self) -> bool {
        self.review.dry_run
    }

    pub fn user(&self) -> &User {
        &self.review.user
    }

    pub fn now(&self) -> Timestamp {
        self.review.now
    }
}

/// Work that no cursor sees. Both calls stop the rule if the review cannot afford it.
impl Context<'_> {
    /// Counts the memory of a document that the rule is about to parse or decompress, until the rule returns.
    pub fn reserve_memory(&self, bytes: usize) {
        self.recorder.budget.spend_on_document(bytes);
    }

    /// To be called now and then by a rule that streams through a long document.
    pub fn check_time(&self) {
        self.recorder.budget.check();
    }
}

/// Other objects. Pass a `Stop` on with `?`: if an answer must be read, the engine does so and runs the rule again.
impl Context<'_> {
    /// Every match, ordered by namespace and name.
    pub fn list(&self, query: &Query) -> Outcome<Vec<Field<'_>>> {
        self.matches_of(query, self.ask(query)?)
    }

    fn ask(&self, query: &Query) -> Outcome<&Held<'_>> {
        debug_assert!(
            self.looks_up.contains(&query.source),
            "{} does not declare its look-up of {query}",
            self.recorder.rule
        );
        match self.answers.held(query) {
            Some(held) => Ok(held),
            // The query may be made of a value that could not be read.
            None if self.recorder.notes.borrow().has_type_errors() => Err(Stop::Skip),
            None => match self.answers.request(query, self.mode) {
                Ok(held) => held.ok_or(Stop::Waiting),
                Err(overrun) => overrun.stop_rule(),
            },
        }
    }

    fn matches_of<'c>(&'c self, query: &Query, held: &'c Held<'c>) -> Outcome<Vec<Field<'c>>> {
        self.recorder.notes.borrow_mut().used_cache |= held.cached;
        let unanswered = match &held.answer {
            Answer::Found(objects) => {
                self.recorder.budget.spend_steps(1 + objects.len());
                let field =
                    |object| Field { recorder: &self.recorder, value: Some(object), mark: None, under_review: false };
                return Ok(objects.iter().map(AsRef::as_ref).map(field).collect());
            }
            Answer::Failed(cause) => {
                Finding::unavailable(self.recorder.rule, &format!("could not look up {query}: {cause}"))
            }
            Answer::Unknown(remedy) => {
                Finding::new(self.recorder.rule, Severity::Unchecked, &format!("needs {query}"), remedy)
            }
        };
        Err(Stop::Unanswered(Box::new(unanswered)))
    }

    pub fn find(&self, query: &Query) -> Outcome<Option<Field<'_>>> {
        Ok(self.list(query)?.first().copied())
    }

    /// The matches, or none if the manifests at hand cannot tell. For a rule that has no reason to ask for more.
    pub fn in_sight(&self, query: &Query) -> Outcome<Vec<Field<'_>>> {
        Ok(self.list_if_known(query)?.unwrap_or_default())
    }

    /// `None` if the manifests at hand cannot tell.
    pub fn list_if_known(&self, query: &Query) -> Outcome<Option<Vec<Field<'_>>>> {
        match self.ask(query)? {
            Held { answer: Answer::Unknown(_), .. } => Ok(None),
            held => self.matches_of(query, held).map(Some),
        }
    }

    /// The object that `reference` names. If there is none, that field is refused.
    pub fn require(&self, query: &Query, reference: Field) -> Outcome<Field<'_>> {
        self.find(query)?.ok_or_else(|| {
            let remedy = format!("Create the {} first, or correct this value.", query.source.kind.name);
            reference.deny(format!("{query} does not exist"), remedy).missing_reference().stop()
        })
    }

    /// Reports a look-up that left one part of the rule undone, and lets the other parts go on. `mode` is that part's.
    pub fn carry_on(&self, part: Outcome, mode: Mode) -> Outcome {
        let Err(Stop::Unanswered(finding)) = part else { return part };
        let finding = Finding { in_warn_mode: mode != Mode::Enforce, ..*finding };
        self.recorder.notes.borrow_mut().findings.push(Noted { finding, value: None });
        Ok(())
    }

    /// Whether mutation may have skipped a default for want of an object: in a dry run, a restore
    /// or offline. A check of such a default should then repeat the look-up before it denies.
    pub fn may_lack_defaults(&self) -> bool {
        self.may_lack_defaults
    }

    /// Asks the server to judge an object that a controller will send because of this request.
    pub fn derive(&self, derived: DerivedObject<Option<Path>>) {
        self.reserve_memory(derived.object.memory() + derived.earlier.as_ref().map_or(0, Json::memory));
        self.recorder.notes.borrow_mut().derived.push(derived);
    }

    /// Asks for a merge patch of `target`, a looked-up object with its `resourceVersion`. Only the
    /// server writes, and only for a real request that every rule has passed.
    pub fn write(&self, target: Field, patch: Value) {
        debug_assert!(self.writes.is_some(), "{} does not declare its write", self.recorder.rule);
        let Some(kind) = self.writes else { return };
        let metadata = |key| target.get("metadata").get(key).text().to_owned();
        let effect = Effect {
            rule: self.recorder.rule,
            kind,
            namespace: metadata("namespace"),
            name: metadata("name"),
            resource_version: metadata("resourceVersion"),
            patch,
        };
        self.recorder.notes.borrow_mut().effects.push(effect);
    }
}
