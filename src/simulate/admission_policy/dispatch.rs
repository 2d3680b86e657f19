//! Takes a request through every binding, and turns what the policies object to into findings.

use std::collections::{HashMap, HashSet};

use super::binding::{BindingSpec, ParameterNotFoundAction, ValidationAction};
use super::evaluation::{Ground, Objection, evaluate};
use super::inputs::{NAME_LABEL, PolicyInputs, filled_in_text, known_label, unknown_namespace};
use super::likelihood::{Likelihood, all_of};
use super::objects::{PolicyObjects, Wanted};
use super::policies::{AdmissionPolicies, BoundPolicy};
use super::policy::PolicySpec;
use super::request::PolicyRequest;
use super::resources::KindOrigin;
use super::selector::PolicySelector;
use super::wording::finding;
use crate::engine::{Finding, Kind, Review};
use crate::json::Json;
use crate::manifests::Identity;
use crate::schema::cel::{CelValue, Unknown};
use crate::simulate::crds::Crds;
use crate::text;

const NAMESPACE: Kind = Kind::new("", "v1", "Namespace", "namespaces").cluster_scoped();

impl AdmissionPolicies {
    /// The API server answers with one denial. This finds them all. `old` may be in another version than the request.
    pub async fn validate(&self, review: &Review<'_>, old: Option<&Json<'_>>, crds: &Crds) -> Vec<Finding> {
        if self.bound.is_empty() {
            return Vec::new();
        }
        let identity = Identity {
            group: review.kind.group.to_string(),
            kind: review.kind.kind.to_string(),
            namespace: review.namespace.to_string(),
            name: review.name().into(),
        };
        let Some(resource) = self.resource_of(&identity, crds) else { return Vec::new() };
        let request = PolicyRequest { review, old, resource, resources: &self.resources, crds };
        let mut dispatch = Dispatch { request, objects: &self.objects, inputs: HashMap::new() };
        let mut findings = Vec::new();
        for policy in &self.bound {
            for (name, binding) in &policy.bindings {
                let found = dispatch.apply(policy, name, binding).await;
                findings.extend(found.unwrap_or_else(|problem| vec![Finding::unavailable(policy.id, &problem)]));
            }
        }
        let mut seen = HashSet::new();
        findings.retain(|it| seen.insert((it.rule, it.severity, it.problem.clone(), it.remedy.clone())));
        findings
    }
}

struct Dispatch<'r> {
    request: PolicyRequest<'r>,
    objects: &'r PolicyObjects,
    /// By the version that the objects are read in.
    inputs: HashMap<String, PolicyInputs>,
}

impl Dispatch<'_> {
    /// The error is that of a failed read from the cluster.
    async fn apply(&mut self, policy: &BoundPolicy, name: &str, binding: &BindingSpec) -> Result<Vec<Finding>, String> {
        let (spec, request) = (&policy.spec, &self.request);
        let (constrained, version) = spec.match_constraints.matches(request);
        let mut applies = all_of([constrained, binding.match_resources.matches(request).0]);
        let selectors = [&spec.match_constraints.namespace_selector, &binding.match_resources.namespace_selector];
        let mut namespace = CelValue::Null;
        if applies != Ok(false) && (spec.reads_namespace() || !selectors.iter().all(|it| it.selects_all())) {
            let (is_selected, value) = self.namespace(selectors).await?;
            (applies, namespace) = (all_of([applies, is_selected]), value);
        }
        if applies == Ok(false) {
            return Ok(Vec::new());
        }

        let (params, mut about_params) = self.params(spec, binding).await?;
        about_params = about_params.filter(|objection| objection.stands_under(spec));
        let version = version.unwrap_or(&request.review.kind.version);
        let inputs = self.inputs.entry(version.into()).or_insert_with(|| PolicyInputs::of(request, version));
        let is_denying = binding.does(&ValidationAction::Deny);
        let report = |objection: &Objection, doubt: Option<&Unknown>| {
            finding(policy, (name, is_denying), objection, applies.as_ref().err().or(doubt))
        };
        let mut findings = Vec::new();
        for params in &params {
            let evaluation = evaluate(spec, &inputs.with("params", params), &namespace);
            findings.extend(evaluation.objections.iter().map(|objection| report(objection, evaluation.doubt.as_ref())));
        }
        findings.extend(about_params.filter(|_| findings.is_empty()).map(|objection| report(&objection, None)));
        Ok(findings)
    }

    /// Whether the selectors choose the request's Namespace, and the value of `namespaceObject`.
    async fn namespace(&self, selectors: [&PolicySelector; 2]) -> Result<(Likelihood, CelValue), String> {
        let Self { request, objects, .. } = self;
        let name = &*request.review.namespace;
        let selects = |namespace: Result<&Json, &Unknown>| {
            let label = |key: &str| match namespace {
                _ if key == NAME_LABEL => filled_in_text(name).map(Some),
                Ok(namespace) => known_label(namespace, key),
                Err(unknown) => Err(unknown.clone()),
            };
            all_of(selectors.map(|selector| selector.matches(label)))
        };
        match request.is_namespaced() {
            _ if request.is_about_a_namespace() => return Ok((selects(Ok(request.review.subject())), CelValue::Null)),
            Ok(false) => return Ok((Ok(true), CelValue::Null)),
            Err(unknown) => {
                let is_selected = all_of(selectors.map(|selector| selector.matches(|_| Err(unknown.clone()))));
                return Ok((is_selected, unknown.into()));
            }
            Ok(true) => {}
        }
        let wanted = Wanted {
            kind: NAMESPACE,
            api_version: "v1".into(),
            namespace: String::new(),
            name: name.into(),
            selector: PolicySelector::default(),
        };
        let found = objects.find(wanted, KindOrigin::BuiltIn, request).await?;
        if let Some((namespace, value)) = found.objects.first() {
            return Ok((selects(Ok(namespace)), value.clone()));
        }
        let reason = format!("the Namespace {} does not exist yet", text::quoted(name));
        let why = found.doubt.clone().unwrap_or_else(|| Unknown::value(&reason, "Add it to the manifests."));
        Ok((selects(Err(&why)), unknown_namespace(name, &why)))
    }

    /// The values of `params`, for each of which the policy runs, and what is wrong with the reference to them.
    async fn params(
        &self,
        policy: &PolicySpec,
        binding: &BindingSpec,
    ) -> Result<(Vec<CelValue>, Option<Objection<'static>>), String> {
        let Self { request, objects, .. } = self;
        let (Some(kind), Some(reference)) = (&policy.param_kind, &binding.param_ref) else {
            return Ok((vec![CelValue::Null], None));
        };
        let objection = |ground| Some(Objection { expression: None, ground });
        let broken = |error| {
            Ok((Vec::new(), objection(Ground::Misconfiguration(format!("failed to configure binding: {error}")))))
        };

        let identity = Identity { namespace: reference.namespace.clone(), ..kind.identity() };
        let mut resource = request.resources.of(&identity, request.crds);
        resource.kind.namespaced |= resource.origin == KindOrigin::Guessed && objects.has_namespaced(&resource.kind);
        let namespace = match (resource.kind.namespaced, reference.namespace.as_str(), request.is_namespaced()) {
            (false, "", _) => "",
            (false, ..) => return broken("paramRef.namespace must not be provided for a cluster-scoped `paramKind`"),
            (true, "", Err(unknown)) => return Ok((Vec::new(), objection(Ground::Unknown(unknown)))),
            (true, "", _) if request.review.namespace.is_empty() => {
                return broken(
                    "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources",
                );
            }
            (true, "", _) => &*request.review.namespace,
            (true, namespace, _) => namespace,
        };
        let wanted = Wanted {
            kind: resource.kind,
            api_version: kind.api_version.clone(),
            namespace: namespace.into(),
            name: reference.name.clone(),
            selector: reference.selector.clone().unwrap_or_default(),
        };
        let found = objects.find(wanted, resource.origin, request).await?;
        let denies_without = reference.parameter_not_found_action == ParameterNotFoundAction::Deny;
        if found.objects.is_empty() && found.doubt.is_none() && denies_without {
            return broken("no params found for policy binding with `Deny` parameterNotFoundAction");
        }
        let values = found.objects.iter().map(|(_, value)| value.clone()).collect();
        Ok((values, found.doubt.clone().map(Ground::Unknown).and_then(objection)))
    }
}
