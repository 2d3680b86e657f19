//! Keeps a value that is not known from deciding anything, while the rest of its object is still judged.

use std::collections::HashSet;

use super::api_server::{ApiServer, Mutation};
use super::policy_sources::POLICY_ID_PREFIX;
use super::verdict::{UNKNOWN_VALUE, Verdict};
use crate::engine::{Finding, Operation, Review, Severity};
use crate::json::Path;
use crate::manifests::{Identity, UnknownValue, is_unknown, unknown_values};

/// What came of the first half of a manifest's admission.
pub(super) struct ManifestMutation<'j> {
    mutation: Mutation<'j>,
    /// As they were before any default was made from them.
    unknown: Vec<UnknownValue>,
    /// Those of the old object.
    formerly_unknown: Vec<UnknownValue>,
}

/// [`ApiServer::admit`] for a manifest. What depends on an unknown value is reported as not checked.
pub(super) async fn admit(server: &ApiServer<'_>, review: &mut Review<'_>, own: Option<&Identity>) -> Verdict {
    let mutation = begin_admission(server, review, own).await;
    finish_admission(server, review, own, mutation).await
}

pub(super) async fn begin_admission<'j>(
    server: &ApiServer<'_>,
    review: &mut Review<'j>,
    own: Option<&Identity>,
) -> ManifestMutation<'j> {
    let [unknown, formerly_unknown] =
        [&review.object, &review.old].map(|side| side.as_deref().map(unknown_values).unwrap_or_default());
    ManifestMutation { mutation: server.begin_admission(review, own).await, unknown, formerly_unknown }
}

pub(super) async fn finish_admission(
    server: &ApiServer<'_>,
    review: &mut Review<'_>,
    own: Option<&Identity>,
    ManifestMutation { mutation, mut unknown, formerly_unknown }: ManifestMutation<'_>,
) -> Verdict {
    let mut verdict = server.finish_admission(review, own, mutation).await;
    let filled_in = Vec::from_iter(
        formerly_unknown
            .iter()
            .map(|it| it.path.clone())
            .filter(|path| !unknown.iter().any(|it| overlaps(path, &it.path))),
    );
    unknown.extend(formerly_unknown);
    if review.operation == Operation::Delete {
        // Whatever its name turns out to be, the object goes. Only its marks can change the verdict.
        unknown.retain(|value| ["metadata.labels", "metadata.annotations"].iter().any(|it| is_below(value, it)));
    } else {
        let was_refused = verdict.is_refused();
        let mut is_excused = excuse(&mut verdict, &unknown);
        if was_refused && !verdict.is_refused() {
            // The API server stopped at the unknown value, before the validating rules.
            verdict.add(server.kinds.policies.validate(review, review.old.as_deref(), &server.kinds.crds).await);
            verdict.add(server.validate(review, own).await);
            is_excused |= excuse(&mut verdict, &unknown);
        }
        if is_excused && !filled_in.is_empty() {
            verdict.add(faults_as_if_new(server, review, own, &filled_in).await);
        }
        if is_excused && unknown.is_empty() {
            let problem = "a rule reads a value of another object that is not known";
            verdict.findings.push(Finding::new(UNKNOWN_VALUE, Severity::Unchecked, problem, SUPPLY));
        }
    }
    if !server.is_exempt(review) {
        let mut seen = HashSet::new();
        verdict.add(unknown.iter().filter(|value| seen.insert(&value.variable)).map(not_checked));
    }
    verdict
}

/// What is wrong with the values that replace unknown ones, whatever those were.
async fn faults_as_if_new(
    server: &ApiServer<'_>,
    review: &Review<'_>,
    own: Option<&Identity>,
    paths: &[Path],
) -> Vec<Finding> {
    let mut creation = Review { operation: Operation::Create, old: None, ..review.clone() };
    let mut findings = Box::pin(server.admit(&mut creation, own)).await.findings;
    findings.retain(|it| !is_unknown(&it.problem) && paths.iter().any(|path| overlaps(&it.path, path)));
    findings
}

fn overlaps(a: &Path, b: &Path) -> bool {
    !a.is_root() && a.0.iter().zip(&b.0).all(|(a, b)| a == b)
}

const SUPPLY: &str = "Supply it with --var NAME=VALUE, or pass --kustomize if a Flux Kustomization sets it.";

/// Drops the findings that an unknown value may have caused, and returns whether there were any. A finding's text names
/// every value that decided it, other than its field's own.
fn excuse(verdict: &mut Verdict, unknown: &[UnknownValue]) -> bool {
    let is_in_doubt = |finding: &Finding| {
        matches!(finding.severity, Severity::Denial | Severity::Warning)
            // An admission policy has taken unknown values into account already.
            && !finding.rule.starts_with(POLICY_ID_PREFIX)
            && (is_unknown(&finding.problem) || unknown.iter().any(|value| overlaps(&finding.path, &value.path)))
    };
    let before = verdict.findings.len();
    verdict.findings.retain(|finding| !is_in_doubt(finding));
    verdict.findings.len() < before
}

fn is_below(value: &UnknownValue, parent: &str) -> bool {
    value.path.to_string().starts_with(parent)
}

fn not_checked(value: &UnknownValue) -> Finding {
    let (problem, remedy) = match &value.variable {
        Some(name) => (format!("the variable ${{{name}}} is not known"), SUPPLY),
        None => ("the value is encrypted".into(), "To have it checked, review the decrypted file."),
    };
    let mut finding = Finding::new(UNKNOWN_VALUE, Severity::Unchecked, &problem, remedy);
    finding.path = value.path.clone();
    finding
}
