//! Which requests a policy's `matchConstraints` or a binding's `matchResources` apply to.

use serde::Deserialize;

use super::document::{SpecFault, require};
use super::inputs::filled_in_text;
use super::likelihood::{Likelihood, all_of, any_of, not};
use super::request::{PolicyRequest, SUPPLY_THE_CRD};
use super::resources::{ApiResource, KindOrigin};
use super::selector::PolicySelector;
use crate::engine::Operation;
use crate::schema::cel::Unknown;
use crate::text;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct MatchResources {
    pub namespace_selector: PolicySelector,
    object_selector: PolicySelector,
    pub resource_rules: Vec<ResourceRule>,
    exclude_resource_rules: Vec<ResourceRule>,
    match_policy: MatchPolicy,
}

#[derive(Default, PartialEq, Deserialize)]
enum MatchPolicy {
    Exact,
    #[default]
    Equivalent,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct ResourceRule {
    operations: Vec<String>,
    api_groups: Vec<String>,
    api_versions: Vec<String>,
    resources: Vec<String>,
    #[serde(default)]
    resource_names: Vec<String>,
    #[serde(default)]
    scope: RuleScope,
}

#[derive(Default, Deserialize)]
enum RuleScope {
    Cluster,
    Namespaced,
    #[default]
    #[serde(rename = "*")]
    Any,
}

impl MatchResources {
    pub fn check(&self, field: &str) -> Result<(), SpecFault> {
        self.namespace_selector.check(&format!("{field}.namespaceSelector"))?;
        self.object_selector.check(&format!("{field}.objectSelector"))?;
        [("resourceRules", &self.resource_rules), ("excludeResourceRules", &self.exclude_resource_rules)]
            .into_iter()
            .flat_map(|(key, rules)| rules.iter().enumerate().map(move |(index, rule)| (key, index, rule)))
            .try_for_each(|(key, index, rule)| rule.check(&format!("{field}.{key}.{index}")))
    }

    /// Whether it may apply to some object of the resource.
    pub fn may_cover(&self, resource: &ApiResource, operation: Operation) -> bool {
        self.resource_rules.is_empty()
            || self.resource_rules.iter().any(|it| it.covers(resource, operation) != Ok(false))
    }

    /// Everything but the Namespace's labels. The version is the one that the API server converts the object to first.
    pub fn matches(&self, request: &PolicyRequest) -> (Likelihood, Option<&str>) {
        let is_selected = any_of(
            request.review.object.as_deref().into_iter().chain(request.old).map(|it| self.object_selector.selects(it)),
        );
        let (is_excluded, _) = self.find_rule(&self.exclude_resource_rules, request);
        let (is_included, version) = match &self.resource_rules[..] {
            [] => (Ok(true), None),
            rules => self.find_rule(rules, request),
        };
        (all_of([is_selected, not(is_excluded), is_included]), version)
    }

    fn find_rule<'m>(&self, rules: &'m [ResourceRule], request: &PolicyRequest) -> (Likelihood, Option<&'m str>) {
        let in_own_version = rules.iter().filter(|rule| rule.names_version(&request.review.kind.version));
        let exactly = any_of(in_own_version.map(|rule| rule.matches_in_any_version(request)));
        if exactly != Ok(false) || self.match_policy == MatchPolicy::Exact {
            return (exactly, None);
        }
        let versions = rules.iter().flat_map(|rule| rule.api_versions.iter().map(move |version| (rule, version)));
        let mut equivalents = versions.map(|(rule, version)| {
            (all_of([rule.matches_in_any_version(request), request.is_served_in(version)]), Some(version.as_str()))
        });
        equivalents.find(|(matches, _)| *matches != Ok(false)).unwrap_or((Ok(false), None))
    }
}

impl ResourceRule {
    fn check(&self, field: &str) -> Result<(), SpecFault> {
        let lists = [
            ("operations", &self.operations),
            ("apiGroups", &self.api_groups),
            ("apiVersions", &self.api_versions),
            ("resources", &self.resources),
        ];
        lists
            .iter()
            .try_for_each(|(key, list)| require(!list.is_empty(), &format!("{field}.{key}"), "must not be empty"))?;
        let is_operation = |name: &String| name == "*" || Operation::ALL.iter().any(|it| it.name() == name);
        let problem = "must be CREATE, UPDATE, DELETE, CONNECT or *";
        require(self.operations.iter().all(is_operation), &format!("{field}.operations"), problem)
    }

    pub fn names_group(&self, group: &str) -> bool {
        names(&self.api_groups, group)
    }

    pub fn names_version(&self, version: &str) -> bool {
        names(&self.api_versions, version)
    }

    pub fn covers(&self, resource: &ApiResource, operation: Operation) -> Likelihood {
        if !names(&self.operations, operation.name()) || !self.names_group(resource.kind.group) {
            return Ok(false);
        }
        // A manifest never leads to a request for a subresource.
        let plurals = self.resources.iter().map(|name| name.strip_suffix("/*").unwrap_or(name));
        any_of(plurals.map(|plural| match plural {
            _ if plural == "*" || plural == resource.kind.resource => Ok(true),
            _ if resource.origin == KindOrigin::Guessed && may_be_plural_of(plural, resource.kind.name) => {
                let reason = format!("it is unknown whether {} is this kind's resource", text::quoted(plural));
                Err(Unknown::value(&reason, SUPPLY_THE_CRD))
            }
            _ => Ok(false),
        }))
    }

    fn matches_in_any_version(&self, request: &PolicyRequest) -> Likelihood {
        let is_named = match &self.resource_names[..] {
            [] => Ok(true),
            names => filled_in_text(request.review.name()).map(|name| names.iter().any(|it| it == name)),
        };
        let is_in_scope = match self.scope {
            RuleScope::Any => Ok(true),
            RuleScope::Namespaced => request.is_namespaced(),
            RuleScope::Cluster => not(request.is_namespaced()),
        };
        all_of([self.covers(&request.resource, request.review.operation), is_named, is_in_scope])
    }
}

fn names(listed: &[String], wanted: &str) -> bool {
    listed.iter().any(|name| name == "*" || name == wanted)
}

/// Such as `indices` of `Index`, or `redis` of `Redis`.
fn may_be_plural_of(plural: &str, kind: &str) -> bool {
    let stem = kind[..kind.floor_char_boundary(kind.len().saturating_sub(2))].to_ascii_lowercase();
    plural.starts_with(&stem) && plural.len() <= kind.len() + 3 && !plural.contains('/')
}
