//! One synchronous run of the rules, over the answers that are at hand.

use std::cell::{LazyCell, RefCell};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::answers::Answers;
use super::budget::{Budget, Overrun, Pace};
use super::condense::condense;
use super::config::{Config, Mode};
use super::context::Context;
use super::decision::{Decision, Derivation};
use super::draft::Draft;
use super::finding::{Finding, Severity, Waiver};
use super::leniency;
use super::lookups::Lookups;
use super::notes::{Notes, Recorder};
use super::outcome::{Outcome, Stop};
use super::registry::{ActiveRule, ActiveTable};
use super::review::{Operation, Phase, Review};
use crate::json::Json;

/// How far a pass came.
pub(super) enum Progress {
    Decided(Decision),
    /// Look-ups must be read first.
    Waiting,
    /// Rules in this mode need a thread of their own. The decision is what holds if they get none.
    TooLong(Mode, Decision),
}

pub(super) struct Pass<'r, 'l, L> {
    config: &'r Config,
    review: &'r Review<'r>,
    answers: &'r Answers<'l, L>,
    tolerates_missing_references: bool,
    notes: RefCell<Notes>,
    /// Of enforced rules, and of rules that only warn.
    paces: [Pace; 2],
    budgets: [Budget; 2],
    /// Each rule that was stopped, with its mode.
    overruns: Vec<(&'static str, Mode, Overrun)>,
}

impl<'r, 'l, L: Lookups> Pass<'r, 'l, L> {
    pub fn new(
        config: &'r Config,
        review: &'r Review<'r>,
        answers: &'r mut Answers<'l, L>,
        pace: impl Fn(Mode) -> Pace,
    ) -> Self {
        let paces = [Mode::Enforce, Mode::Warn].map(pace);
        let (notes, budgets) = (RefCell::default(), paces.map(Budget::new));
        let tolerates_missing_references = leniency::tolerates_missing_references(review, &config.leniency);
        Self { config, review, answers, tolerates_missing_references, notes, paces, budgets, overruns: Vec::new() }
    }

    pub fn run<'t>(
        mut self,
        phase: Phase,
        tables: impl Iterator<Item = &'t ActiveTable>,
        draft: &mut Draft,
    ) -> Progress {
        let mut decision = Decision::default();
        draft.start_over();
        let (review, config) = (self.review, self.config);
        let is_untouched = LazyCell::new(|| leniency::admits_untouched(review, &config.leniency));
        for table in tables {
            if table.lenient && *is_untouched || (table.ignores)(review, config) {
                continue;
            }
            let mut findings = self.run_table(table, phase, draft, &mut decision);
            if let Some(old) = self.old_to_judge(table, &findings) {
                leniency::waive_preexisting(&mut findings, self.judge_old(table, phase, old));
            }
            decision.findings.extend(condense(findings, table, phase));
        }
        if self.answers.is_waiting() {
            return Progress::Waiting;
        }
        decision.findings.extend(self.overruns.iter().map(|overrun| self.finding_of(*overrun)));
        if !decision.is_allowed() {
            decision.withdraw_changes();
        }
        if self.review.dry_run {
            decision.effects.clear();
        }
        let is_too_long = |mode| self.overruns.iter().any(|run| (run.1, run.2) == (mode, Overrun::SharedThread));
        match [Mode::Enforce, Mode::Warn].into_iter().find(|mode| is_too_long(*mode)) {
            Some(mode) => Progress::TooLong(mode, decision),
            None => Progress::Decided(decision),
        }
    }

    /// The old object, when it may excuse a denial.
    fn old_to_judge(&self, table: &ActiveTable, findings: &[Finding]) -> Option<&'r Json<'r>> {
        let may_excuse = table.lenient
            && self.review.operation == Operation::Update
            && !self.answers.is_waiting()
            && findings.iter().any(|finding| finding.severity == Severity::Denial);
        self.review.old.as_deref().filter(|_| may_excuse)
    }

    /// The old object has budgets of its own. If it overspends them, it excuses only what was found until then.
    fn judge_old(&mut self, table: &ActiveTable, phase: Phase, old: &'r Json<'r>) -> Vec<Finding> {
        let budgets = mem::replace(&mut self.budgets, self.paces.map(Budget::new));
        let overruns = mem::take(&mut self.overruns);
        let findings = self.run_table(table, phase, &mut Draft::new(old), &mut Decision::default());
        self.overruns.retain(|(_, _, overrun)| overrun.is_transient());
        self.overruns.extend(overruns);
        self.budgets = budgets;
        findings
    }

    fn run_table(
        &mut self,
        table: &ActiveTable,
        phase: Phase,
        draft: &mut Draft,
        decision: &mut Decision,
    ) -> Vec<Finding> {
        if phase == Phase::Validate {
            let withheld = table.rules(Phase::Mutate).iter().filter(|active| active.mode == Mode::Warn);
            let mut failures = self.run_rules(table, Phase::Mutate, withheld, draft, decision);
            failures.retain(|finding| finding.failure().is_some());
            // Without that default, the rules that only warn cannot tell what enforcing would do.
            if !failures.is_empty() {
                failures.iter_mut().for_each(Finding::apply_warn_mode);
                let enforced = table.rules(phase).iter().filter(|active| active.mode == Mode::Enforce);
                failures.extend(self.run_rules(table, phase, enforced, draft, decision));
                return failures;
            }
        }
        self.run_rules(table, phase, table.rules(phase).iter(), draft, decision)
    }

    fn run_rules<'t>(
        &mut self,
        table: &ActiveTable,
        phase: Phase,
        rules: impl Iterator<Item = &'t ActiveRule>,
        draft: &mut Draft,
        decision: &mut Decision,
    ) -> Vec<Finding> {
        let operation = self.review.operation;
        let tolerant = table.lenient && self.tolerates_missing_references;
        let mut findings = Vec::new();
        let mut used_cache = false;
        let mut spec = None;
        for active in rules.filter(|active| active.binding.operations.contains(&operation)) {
            // A mutator that waits may change what the later ones see.
            if phase == Phase::Mutate && self.answers.is_waiting() {
                break;
            }
            // Nearly every rule starts from the spec.
            spec = draft.untouched().and_then(|object| spec.or_else(|| object.at(table.root)));
            let outcome = self.call(table, active, draft.seen_in(active.mode), spec, tolerant);
            let notes = self.notes.get_mut();
            used_cache = notes.used_cache || (used_cache && phase == Phase::Mutate);
            if notes.is_blank() && outcome.is_ok() {
                continue;
            }
            let (first, has_type_errors) = (findings.len(), notes.has_type_errors());
            findings.extend(notes.take_findings());
            match outcome {
                _ if has_type_errors => {}
                Ok(()) => {
                    let (rule, mode) = (active.binding.rule.id, active.mode);
                    decision.derived.extend(notes.derived.drain(..).map(|derived| Derivation { rule, mode, derived }));
                    findings.extend(apply_changes(notes, mode, draft, decision));
                }
                Err(Stop::Admit) => break,
                Err(Stop::Unanswered(finding)) => findings.push(*finding),
                Err(Stop::Skip | Stop::Waiting) => {}
            }
            for finding in &mut findings[first..] {
                finding.rests_on_cache = used_cache && finding.severity == Severity::Denial;
                if tolerant && finding.missing_reference {
                    finding.waive(Waiver::MissingReference);
                }
            }
        }
        findings
    }

    fn call(
        &mut self,
        table: &ActiveTable,
        active: &ActiveRule,
        object: &Json,
        spec: Option<&Json>,
        tolerant: bool,
    ) -> Outcome {
        let rule = &active.binding.rule;
        let budget = &mut self.budgets[usize::from(active.mode == Mode::Warn)];
        self.notes.get_mut().clear();
        if budget.overrun.is_some() {
            return Err(Stop::Skip);
        }
        let before = budget.start_rule();
        let cx = Context {
            config: self.config,
            review: self.review,
            object,
            looks_up: rule.looks_up,
            writes: rule.writes,
            root: table.root,
            spec,
            may_lack_defaults: tolerant || self.answers.are_partial(),
            mode: active.mode,
            answers: self.answers,
            recorder: Recorder { rule: rule.id, notes: &self.notes, budget, old: self.review.old.as_deref() },
        };
        match catch_unwind(AssertUnwindSafe(|| (rule.check)(&cx))) {
            Ok(Err(Stop::Waiting)) => {
                self.notes.get_mut().clear();
                budget.refund(before);
            }
            Ok(outcome) => return outcome,
            Err(payload) => {
                let overrun = *payload.downcast::<Overrun>().map_err(|_| crash(rule.id))?;
                budget.overrun = Some(overrun);
                self.overruns.push((rule.id, active.mode, overrun));
            }
        }
        Err(Stop::Skip)
    }

    fn finding_of(&self, (rule, mode, overrun): (&'static str, Mode, Overrun)) -> Finding {
        let problem = format!("the rule ran out of budget before it had checked the whole object: {overrun}");
        let mut finding = match overrun {
            // Refusing would leave the object stuck in deletion.
            _ if leniency::is_finalizing(self.review) => Finding::new(rule, Severity::Unchecked, &problem, ""),
            _ if overrun.is_transient() => Finding::unavailable(rule, &problem),
            _ => {
                let remedy = "Correct the other findings or make the object smaller, or set this rule's mode to warn.";
                Finding::new(rule, Severity::Denial, &problem, remedy)
            }
        };
        if mode == Mode::Warn {
            finding.apply_warn_mode();
        }
        finding
    }
}

fn crash(rule: &'static str) -> Stop {
    let remedy = "Report this as a bug, and set the rule's mode to warn meanwhile.";
    Stop::Unanswered(Box::new(Finding::new(rule, Severity::Crash, "the rule crashed", remedy)))
}

/// Carries out a rule's edits and effects or, in `warn` mode, says what they would have been.
fn apply_changes(notes: &mut Notes, mode: Mode, draft: &mut Draft, decision: &mut Decision) -> Vec<Finding> {
    if mode == Mode::Enforce {
        for edit in notes.edits.drain(..) {
            decision.applied.push(draft.apply(&edit));
            decision.edits.push(edit);
        }
        decision.effects.append(&mut notes.effects);
        return Vec::new();
    }
    let withheld = |rule, problem: String| Finding {
        is_withheld_change: true,
        ..Finding::new(rule, Severity::Warning, &problem, "")
    };
    let edits = notes.edits.drain(..).map(|edit| {
        draft.apply_to_preview(&edit);
        let finding = withheld(edit.rule, format!("would be {}", edit.action()));
        Finding { path: edit.path, ..finding }
    });
    let effects = notes
        .effects
        .drain(..)
        .map(|effect| withheld(effect.rule, format!("{} {} is left as it is", effect.kind.name, effect.name)));
    edits.chain(effects).collect()
}
