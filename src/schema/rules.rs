//! Walks to the values that have CEL rules, and evaluates those.

use super::cel::{CelFailure, CelValue, CostBudget, Expression, ValidationRule};
use super::cel_values::{align, optional, to_cel};
use super::correlation::{OldEntries, is_unchanged};
use super::node::Node;
use super::violation::{Check, Trail, Violation, Weight};
use crate::json::{Json, Segment};
use crate::text::{names_a_credential, shortened};

pub(super) fn evaluate(node: &Node, value: &Json, old: Option<&Json>, found: &mut Vec<Violation>) {
    RuleWalk { budget: CostBudget::for_one_object(), found }.visit(Subject { node, value, old }, None, &Trail::Root);
}

/// A value with its schema, and the old value that it stands for.
#[derive(Clone, Copy)]
struct Subject<'v> {
    node: &'v Node,
    value: &'v Json<'v>,
    old: Option<&'v Json<'v>>,
}

impl Subject<'_> {
    /// `self` and `oldSelf`, as far as `expression` reads them.
    fn variables(self, expression: &Expression, is_old_optional: bool) -> (CelValue, Option<CelValue>) {
        let convert = |value: &Json| to_cel(Some(self.node), value, &|key| expression.reads_field(key));
        let old = self.old.and_then(Json::present).filter(|_| expression.is_transition_rule()).map(|old| {
            let mut old = old.clone();
            align(self.node, &mut old, self.value);
            convert(&old)
        });
        (convert(self.value), if is_old_optional { Some(optional(old)) } else { old })
    }
}

struct RuleWalk<'f> {
    budget: CostBudget,
    found: &'f mut Vec<Violation>,
}

impl RuleWalk<'_> {
    /// `paired` is the nearest value above that has an old one. It decides on ratcheting for a value that has none.
    fn visit<'v>(&mut self, subject: Subject<'v>, paired: Option<Subject<'v>>, at: &Trail) {
        let Subject { node, value, old } = subject;
        if !node.holds_rules || value.present().is_none() {
            return;
        }
        let paired = old.map(|_| subject).or(paired);
        for rule in &node.rules {
            let violation = self.apply(rule, subject, paired, at);
            self.found.extend(violation);
        }
        match (value, &node.items) {
            (Json::Map(members), _) => {
                let mut schema_of = node.members_in_order();
                for (key, value) in members.iter() {
                    if let Some(node) = schema_of(key).filter(|member| member.holds_rules) {
                        let old = old.and_then(|old| old.as_map()?.get(key));
                        self.visit(Subject { node, value, old }, paired, &at.key(key));
                    }
                }
            }
            (Json::List(entries), Some(items)) if items.holds_rules => {
                let old_entries = OldEntries::of(node, old);
                for (index, value) in entries.iter().enumerate() {
                    let old = old_entries.as_ref().and_then(|old| old.paired_with(value));
                    self.visit(Subject { node: items, value, old }, paired, &at.index(index));
                }
            }
            _ => {}
        }
    }

    fn apply(
        &mut self,
        rule: &ValidationRule,
        subject: Subject,
        paired: Option<Subject>,
        at: &Trail,
    ) -> Option<Violation> {
        let source = || shortened(&Vec::from_iter(rule.rule.source.split_whitespace()).join(" ")).into_owned();
        let failed = |failure: CelFailure| {
            let (reason, weight, remedy) = match failure {
                CelFailure::Error(reason) => (reason, Weight::Refusal, "Set what the rule reads, or correct the rule."),
                CelFailure::Unsupported(reason) => (reason, Weight::Unchecked, "Try a server-side dry run."),
            };
            let problem = format!("the rule `{}` has no result, because {reason}", source());
            Some(Violation::new(Check::ValidationRule, at, problem, remedy).with_weight(weight))
        };
        let expression = match rule.rule.compiled() {
            Ok(expression) => expression,
            Err(CelFailure::Error(_)) => return failed(CelFailure::Unsupported("it does not compile".into())),
            Err(failure) => return failed(failure),
        };
        if expression.is_transition_rule()
            && subject.old.and_then(Json::present).is_none()
            && !rule.has_optional_old_self
        {
            return None;
        }
        let (new, old) = subject.variables(expression, rule.has_optional_old_self);
        match expression.holds(new, old, &mut self.budget) {
            Ok(true) => return None,
            Ok(false) => {}
            Err(failure) => return failed(failure),
        }
        let message = self.computed_message(rule, subject, at).or_else(|| rule.message.clone());
        let problem = message
            .map_or("breaks a rule of the schema".into(), |text| shortened(text.trim_end_matches('.')).into_owned());
        let mut violation = Violation::new(Check::ValidationRule, at, problem, format!("Make `{}` true.", source()));
        violation.path.0.extend(rule.field_path.iter().cloned());
        let is_kept = |it: Subject| it.old.is_some_and(|old| is_unchanged(it.node, it.value, old));
        if !expression.is_transition_rule() && paired.is_some_and(is_kept) {
            violation.weight = Weight::Ratcheted;
        }
        Some(violation)
    }

    /// The result of `messageExpression`, unless it might quote a credential.
    fn computed_message(&mut self, rule: &ValidationRule, subject: Subject, at: &Trail) -> Option<String> {
        let lazy = rule.message_expression.as_ref()?;
        let mut words = lazy.source.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_credential = |key: &Segment| matches!(key, Segment::Key(key) if names_a_credential(key));
        if words.any(names_a_credential) || at.path().keys().any(is_credential) {
            return None;
        }
        let expression = lazy.compiled().ok()?;
        let (new, old) = subject.variables(expression, false);
        expression.text(new, old, &mut self.budget).filter(|text| !text.is_empty() && !text.contains('\n'))
    }
}
