//! Judges the objects that a controller will send because of a request, by every pack.

use std::collections::HashSet;
use std::sync::Arc;

use tokio::time::Instant;

use super::lookups::ClusterLookups;
use super::state::Server;
use crate::engine::{Decision, Derivation, Finding, GroupVersionKind, Mode, Operation, Phase, Review, Severity};
use crate::json::{Json, Path};
use crate::packs::{PACKS, TOPOLOGY_CONTROLLER};
use crate::simulate::{crd_defaults, impersonate};
use crate::text::counted;

/// Bounds the size of the answer.
const MAX_FINDINGS: usize = 100;

impl Server {
    /// The findings keep their own rules' ids, and refuse only if the rule that derived the object is enforced.
    pub(super) async fn judge_derived(
        &self,
        decision: &mut Decision,
        review: &Review<'_>,
        lookups: &ClusterLookups<'_>,
    ) {
        let (derivations, mut seen) = (std::mem::take(&mut decision.derived), HashSet::new());
        for (position, Derivation { rule, mode, derived }) in derivations.iter().enumerate() {
            if Instant::now() > lookups.schedule.end(*mode) || seen.len() > MAX_FINDINGS {
                let problem = format!("{} not checked", counted(derivations.len() - position, "rendered object"));
                let remedy = "Run `infragate review --live` to check them all.";
                return decision.findings.push(Finding::new(rule, Severity::Unchecked, &problem, remedy));
            }
            let mut findings = derived.judge(|old, object| self.admit_derived(old, object, review, lookups)).await;
            findings.retain(|it| seen.insert((it.rule, it.severity, it.path.clone(), it.problem.clone())));
            for mut finding in findings {
                let field = if finding.path.is_root() { String::new() } else { format!("{} ", finding.path) };
                finding.problem = format!("{field}in {}: {}", derived.description, finding.problem);
                let supplier =
                    derived.supplier_of(&finding.path).and_then(|(path, below)| Some(path.as_ref()?.join(below)));
                finding.path = supplier.unwrap_or_else(Path::default);
                if *mode == Mode::Warn {
                    finding.apply_warn_mode();
                }
                decision.findings.push(finding);
            }
            tokio::task::yield_now().await;
        }
    }

    /// It is a dry run, since the objects that it refers to do not exist yet.
    async fn admit_derived(
        &self,
        mut old: Option<Json<'static>>,
        mut object: Json<'static>,
        cause: &Review<'_>,
        lookups: &ClusterLookups<'_>,
    ) -> Vec<Finding> {
        old.iter_mut().chain([&mut object]).for_each(|side| drop(crd_defaults::apply(PACKS, side)));
        let [api_version, kind, namespace] = ["apiVersion", "kind", "metadata.namespace"]
            .map(|path| object.text_at(path).unwrap_or_default().to_owned());
        let mut review = Review {
            kind: GroupVersionKind::new(&api_version, &kind),
            operation: if old.is_some() { Operation::Update } else { Operation::Create },
            namespace: namespace.into(),
            user: impersonate(TOPOLOGY_CONTROLLER.into(), Vec::new()).into(),
            dry_run: true,
            object: Some(object.into()),
            old: old.map(Arc::new),
            now: cause.now,
        };
        let mut findings = Vec::new();
        for phase in Phase::BOTH {
            let decision = self.engine.decide_by(None, phase, &review, lookups, &lookups.schedule).await;
            for edit in &decision.edits {
                review.object.as_mut().and_then(|object| edit.apply(Arc::make_mut(object)));
            }
            let is_allowed = decision.is_allowed();
            findings.extend(decision.findings);
            if !is_allowed {
                break;
            }
        }
        findings
    }
}
