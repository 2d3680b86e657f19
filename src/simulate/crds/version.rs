//! What the API server does with an object in one version of a CRD.

use std::collections::HashSet;
use std::sync::Arc;

use crate::engine::{Finding, Severity, Waiver};
use crate::json::{Json, Path, Segment};
use crate::manifests::field;
use crate::schema::{Check, Schema, Violation, Weight};
use crate::simulate::crd_defaults::CRD_RULE;
use crate::simulate::filled_default::FilledDefault;
use crate::simulate::schema_rules as rules;
use crate::simulate::verdict::Verdict;

/// The API server cuts `generateName` to this length, and adds five letters.
const NAME_PREFIX_BYTES: usize = 58;

pub(super) struct CrdVersion {
    pub name: String,
    /// The warning, if it is deprecated.
    pub deprecation: Option<String>,
    pub has_status_subresource: bool,
    /// The field that the scale subresource sets.
    pub replicas_path: Option<String>,
    pub schema: Schema,
}

impl CrdVersion {
    pub fn decode(&self, object: &mut Json) -> Verdict {
        let findings = self.schema.prune(object).into_iter().map(finding).collect();
        let filled = self.schema.default(object).into_iter().filter(|(path, _)| !self.is_ignored(path));
        let defaults = filled.map(|(path, value)| FilledDefault::new(CRD_RULE, path, Some(value)).into());
        Verdict { findings, defaults: defaults.collect() }
    }

    pub fn validate(&self, object: &mut Arc<Json>, old: Option<&Json>) -> Vec<Finding> {
        let comparable = old.filter(|old| old.get("apiVersion") == object.get("apiVersion"));
        let sent = object.clone();
        // Only the subresource can change the status, and one in another version cannot be read.
        if self.has_status_subresource
            && comparable.is_none()
            && sent.as_map().is_some_and(|members| members.get("status").is_some())
            && let Json::Map(members) = Arc::make_mut(object)
        {
            members.remove("status");
        }
        let mut violations = self.schema.validate(with_generated_name(object).as_ref().unwrap_or(object), comparable);
        if let Some(old) = old.filter(|_| comparable.is_none() && violations.iter().any(Violation::refuses)) {
            self.doubt_kept_values(&mut violations, object, old);
        }
        let mut findings: Vec<_> =
            violations.into_iter().filter(|it| !self.is_ignored(&it.path)).map(finding).collect();
        findings.extend(
            self.check_replicas(object)
                .filter(|new| findings.iter().all(|it| it.path != new.path || it.waiver.is_some())),
        );
        if old.is_some() && comparable.is_none() {
            findings.extend(self.schema.has_transition_rules().then(not_compared));
            *object = sent;
        }
        findings
    }

    /// `old` is in another version. A value that both have may come through conversion as it is, and is then excused.
    /// One of the wrong type cannot, and conversion drops the empty ones.
    fn doubt_kept_values(&self, violations: &mut [Violation], object: &Json, old: &Json) {
        let if_unconverted = self.schema.validate(object, Some(old));
        let may_be_kept = |it: &&Violation| {
            let is_set = object.follow(&it.path.0).is_some_and(|value| !value.is_zero());
            it.weight == Weight::Ratcheted && it.check != Check::Type && is_set
        };
        let kept: HashSet<_> = if_unconverted.iter().filter(may_be_kept).map(|it| (&it.path, &it.problem)).collect();
        for violation in violations.iter_mut().filter(|it| it.refuses() && kept.contains(&(&it.path, &it.problem))) {
            violation.weight = Weight::Unchecked;
            violation.remedy =
                "The cluster excuses this if conversion keeps the old value. Use --live to find out.".into();
        }
    }

    /// Whether a manifest has no say in this field.
    fn is_ignored(&self, path: &Path) -> bool {
        self.has_status_subresource && matches!(path.0.first(), Some(Segment::Key(key)) if key == "status")
    }

    fn check_replicas(&self, object: &Json) -> Option<Finding> {
        let path = self.replicas_path.as_deref()?;
        if matches!(object.at(path)?, Json::Number(count) if count.as_u64().is_some_and(|count| i32::try_from(count).is_ok()))
        {
            return None;
        }
        let problem = format!("must be an integer from 0 to {}", i32::MAX);
        let mut finding = Finding::new(rules::LIMIT.id, Severity::Denial, &problem, "Choose a number in this range.");
        finding.path = field(path);
        Some(finding)
    }
}

/// A copy with a name such as the API server would make, if the object has only `generateName`.
fn with_generated_name<'a>(object: &Json<'a>) -> Option<Json<'a>> {
    let prefix = object.text_at("metadata.generateName").filter(|_| object.at("metadata.name").is_none())?;
    let name = format!("{}bcdfg", &prefix[..prefix.floor_char_boundary(NAME_PREFIX_BYTES)]);
    let mut named = object.clone();
    *named.place(["metadata", "name"]) = name.into();
    Some(named)
}

fn not_compared() -> Finding {
    let problem = "the old object is in another version, so the schema's rules for updates did not run";
    let remedy = "Use --live, where the cluster converts it.";
    let mut finding = Finding::new(rules::OLD_OBJECT.id, Severity::Unchecked, problem, remedy);
    finding.path = field("apiVersion");
    finding
}

fn finding(violation: Violation) -> Finding {
    let rule = match violation.check {
        Check::UnknownField => rules::UNKNOWN_FIELD,
        Check::Type | Check::Definition => rules::TYPE,
        Check::Required => rules::REQUIRED,
        Check::Enum => rules::ENUM,
        Check::Format => rules::FORMAT,
        Check::Pattern => rules::PATTERN,
        Check::Limit => rules::LIMIT,
        Check::Duplicate => rules::DUPLICATE,
        Check::Combination => rules::COMBINATION,
        Check::Metadata => rules::METADATA,
        Check::ValidationRule => rules::VALIDATION_RULE,
    };
    let severity = match violation.weight {
        Weight::Refusal => Severity::Denial,
        Weight::Ratcheted | Weight::Warning => Severity::Warning,
        Weight::Unchecked => Severity::Unchecked,
    };
    let mut finding = Finding::new(rule.id, severity, &violation.problem, &violation.remedy);
    finding.waiver = (violation.weight == Weight::Ratcheted).then_some(Waiver::Preexisting);
    finding.path = violation.path;
    finding
}
