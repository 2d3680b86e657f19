//! A line for each denial, mutation and failure. It names rules, fields and what a failed look-up sought.

use crate::admission::Request;
use crate::engine::{Decision, Finding, Phase, Waiver};
use crate::text;

/// The most findings that one line lists.
const MAX_LISTED: usize = 20;

pub fn decision(phase: Phase, request: &Request, decision: &Decision) {
    let findings = || decision.findings.iter();
    let spared = || findings().filter(|finding| finding.waiver == Some(Waiver::WarnMode));
    let withheld = || findings().filter(|finding| finding.is_withheld_change);
    let failures = || findings().filter(|finding| finding.failure().is_some());
    let review = &request.review;
    // A line's level is fixed where it is written, so a function could not take it.
    macro_rules! log {
        ($level:ident, $message:literal, $rules:expr, $failure:expr) => {
            tracing::$level!(
                phase = phase.name(),
                operation = review.operation.name(),
                group = &*review.kind.group,
                kind = &*review.kind.kind,
                namespace = shown(&review.namespace),
                name = shown(review.name()),
                user = shown(&review.user.username),
                uid = shown(&request.envelope.uid),
                dry_run = review.dry_run,
                rules = $rules,
                error = Option::<&Finding>::map($failure, |finding| &finding.problem),
                $message,
            )
        };
    }
    if !decision.is_allowed() {
        log!(info, "denied", listed(decision.refusals()), failures().find(|finding| finding.severity.refuses()));
    } else if !decision.edits.is_empty() {
        log!(info, "mutated", decision.mutators().join(", "), None);
    } else if spared().next().is_some() {
        log!(info, "would deny", listed(spared()), None);
    } else if withheld().next().is_some() {
        log!(info, "would mutate", listed(withheld()), None);
    }
    let tolerated = || failures().filter(|finding| !finding.severity.refuses());
    if tolerated().next().is_some() {
        log!(warn, "not checked", listed(tolerated()), tolerated().next());
    }
}

fn listed<'f>(findings: impl Iterator<Item = &'f Finding>) -> String {
    let entry = |finding: &Finding| format!("{} {}", finding.rule, finding.path).trim_end().to_owned();
    findings.take(MAX_LISTED).map(entry).collect::<Vec<_>>().join(", ")
}

fn shown(text: &str) -> String {
    text::shown(text).into_owned()
}
