//! Turns what one table's rules found into what the requester is told.

use foldhash::HashSet;

use super::finding::{Finding, Waiver};
use super::registry::ActiveTable;
use super::review::Phase;

/// How many fields one rule names with one severity, which bounds an answer's size.
const MAX_LISTED: usize = 100;

/// Applies the rules' modes, and reports each cause once.
pub(super) fn condense(mut findings: Vec<Finding>, table: &ActiveTable, phase: Phase) -> Vec<Finding> {
    for finding in &mut findings {
        if finding.severity.refuses() && (finding.in_warn_mode || table.only_warns(phase, finding.rule)) {
            finding.apply_warn_mode();
            finding.waiver.take_if(|_| table.only_advises(finding.rule));
        }
    }
    if findings.len() < 2 {
        return findings;
    }
    let mut seen = HashSet::default();
    findings.retain(|finding| seen.insert((finding.severity, finding.path.clone(), finding.problem.clone())));
    // Mutators build on one another, so refusals after the first one are its echoes.
    if phase == Phase::Mutate
        && let Some(first) = findings.iter().find(|finding| finding.severity.refuses()).map(|finding| finding.rule)
    {
        findings.retain(|finding| !finding.severity.refuses() || finding.rule == first);
    }
    // In `warn` mode too, a mutator that failed leaves out a default that the later ones then miss.
    if phase == Phase::Mutate
        && let Some(failed) = findings.iter().position(|finding| finding.failure().is_some())
    {
        let later = findings.split_off(failed);
        findings.extend(later.into_iter().filter(|finding| finding.waiver != Some(Waiver::WarnMode)));
    }
    abridge(findings)
}

fn abridge(findings: Vec<Finding>) -> Vec<Finding> {
    if findings.len() <= MAX_LISTED {
        return findings;
    }
    let mut listed = Vec::new();
    for of_rule in findings.chunk_by(|a, b| a.rule == b.rule) {
        for refuses in [true, false] {
            let mut alike = of_rule.iter().filter(|finding| finding.severity.refuses() == refuses);
            listed.extend(alike.by_ref().take(MAX_LISTED).cloned());
            if let Some(next) = alike.next() {
                let problem = format!("{} more findings are not listed", 1 + alike.count());
                listed.push(Finding::new(next.rule, next.severity, &problem, ""));
            }
        }
    }
    listed
}
