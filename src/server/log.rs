//! A line for each denial and each mutation. It names rules, fields and what a failed look-up sought.

use crate::admission::Request;
use crate::engine::{Decision, Finding, Phase, Severity, Waiver};
use crate::text;

/// The most findings that one line lists.
const MAX_LISTED: usize = 20;

pub fn decision(phase: Phase, request: &Request, decision: &Decision) {
    let findings = || decision.findings.iter();
    let spared = || findings().filter(|finding| finding.waiver == Some(Waiver::WarnMode));
    let withheld = || findings().filter(|finding| finding.is_withheld_change);
    let (message, rules) = if !decision.is_allowed() {
        ("denied", listed(decision.refusals()))
    } else if !decision.edits.is_empty() {
        ("mutated", decision.mutators().join(", "))
    } else if spared().next().is_some() {
        ("would deny", listed(spared()))
    } else if withheld().next().is_some() {
        ("would mutate", listed(withheld()))
    } else {
        return;
    };
    let review = &request.review;
    let failure = decision.refusals().find(|finding| finding.severity == Severity::Unavailable);
    tracing::info!(
        phase = phase.name(),
        operation = review.operation.name(),
        group = &*review.kind.group,
        kind = &*review.kind.kind,
        namespace = shown(&review.namespace),
        name = shown(review.name()),
        user = shown(&review.user.username),
        uid = shown(&request.envelope.uid),
        dry_run = review.dry_run,
        rules,
        error = failure.map(|finding| &finding.problem),
        message,
    );
}

fn listed<'f>(findings: impl Iterator<Item = &'f Finding>) -> String {
    let entry = |finding: &Finding| format!("{} {}", finding.rule, finding.path).trim_end().to_owned();
    findings.take(MAX_LISTED).map(entry).collect::<Vec<_>>().join(", ")
}

fn shown(text: &str) -> String {
    text::printable(&text::shortened(text)).into_owned()
}
