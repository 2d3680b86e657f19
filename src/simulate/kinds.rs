//! The kinds that the rules in force judge or look up, and those that have a CRD or an admission policy.

use std::rc::Rc;

use foldhash::HashMap;

use super::admission_policy::AdmissionPolicies;
use super::crd_defaults;
use super::crds::Crds;
use super::verdict::Verdict;
use crate::engine::{ActiveTable, Engine, Kind, Operation, Pack, Phase};
use crate::impact;
use crate::json::Json;
use crate::manifests::Identity;

pub struct KnownKinds<'a> {
    packs: &'a [Pack],
    /// Those that rules judge or look up, by their names.
    by_name: HashMap<&'static str, Namesakes<'a>>,
    pub(super) crds: Crds,
    pub(super) policies: AdmissionPolicies,
}

#[derive(Default)]
struct Namesakes<'a> {
    tables: Vec<&'a ActiveTable>,
    looked_up: Vec<Kind>,
}

impl Namesakes<'_> {
    fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.tables.iter().map(|table| &table.kind).chain(&self.looked_up)
    }
}

impl<'a> KnownKinds<'a> {
    /// `packs` are all that the engine was built from, whether they are on or not.
    pub fn new(packs: &'a [Pack], engine: &'a Engine) -> Self {
        let has_rules = |table: &&ActiveTable| Phase::BOTH.iter().any(|phase| !table.rules(*phase).is_empty());
        let mut by_name = HashMap::<_, Namesakes>::default();
        for table in engine.tables().iter().filter(has_rules) {
            by_name.entry(table.kind.name).or_default().tables.push(table);
        }
        for source in engine.sources() {
            by_name.entry(source.kind.name).or_default().looked_up.push(source.kind);
        }
        Self { packs, by_name, crds: Crds::default(), policies: AdmissionPolicies::default() }
    }

    pub fn with_crds(self, crds: Crds) -> Self {
        Self { crds, ..self }
    }

    pub fn with_policies(self, policies: AdmissionPolicies) -> Self {
        Self { policies, ..self }
    }

    /// Prunes and defaults an object by its CRD. Without one, it gets the defaults that the packs know of.
    pub fn decode(&self, object: &mut Json) -> Verdict {
        let built_in = |object| Verdict {
            findings: Vec::new(),
            defaults: crd_defaults::apply(self.packs, object).into_iter().map(|edit| Rc::new(edit.into())).collect(),
        };
        self.crds.decode(object).unwrap_or_else(|| built_in(object))
    }

    /// The packs that have a rule in force for an object's kind.
    pub fn packs(&self, identity: &Identity) -> impl Iterator<Item = &'a Pack> {
        self.tables(identity).filter_map(|table| self.packs.iter().find(|pack| pack.name == table.pack))
    }

    /// The tables of an object's kind, in whichever version.
    pub fn tables(&self, identity: &Identity) -> impl Iterator<Item = &'a ActiveTable> {
        let namesakes = self.by_name.get(identity.kind.as_str()).map(|it| &it.tables[..]).unwrap_or_default();
        namesakes.iter().copied().filter(|table| identity.is_a(&table.kind))
    }

    pub fn has_rules(&self, identity: &Identity) -> bool {
        self.tables(identity).next().is_some()
    }

    pub fn has_crd(&self, identity: &Identity) -> bool {
        self.of_crds(identity).is_some()
    }

    /// Whether an admission policy may apply to one of these operations on the object.
    pub fn has_policy(&self, identity: &Identity, operations: &[Operation]) -> bool {
        self.policies.covered_kind(identity, operations, &self.crds).is_some()
    }

    /// Whether there is a rule, a schema or an admission policy to judge an object by.
    pub fn can_judge(&self, identity: &Identity) -> bool {
        self.has_rules(identity) || self.has_crd(identity) || self.has_policy(identity, &Operation::ALL)
    }

    /// A CRD has the last word on the scope.
    pub fn kind(&self, identity: &Identity) -> Option<Kind> {
        let defined = self.of_crds(identity);
        let of_policies = || self.policies.covered_kind(identity, &Operation::ALL, &self.crds);
        let kind = self.of_rules(identity).or(defined).or_else(of_policies)?;
        Some(Kind { namespaced: defined.unwrap_or(kind).namespaced, ..kind })
    }

    /// `None` for an object that nothing reads.
    pub fn is_namespaced(&self, identity: &Identity) -> Option<bool> {
        let by_contract = || impact::is_tracked(&identity.group).then(|| !identity.kind.ends_with("Identity"));
        let scope = || self.kind(identity).map(|kind| kind.namespaced);
        // Without a rule or a CRD, the scope of a kind that a policy covers may be only a guess.
        let is_defined = self.of_rules(identity).is_some() || self.has_crd(identity);
        if is_defined { scope() } else { by_contract().or_else(scope) }
    }

    /// The same as [`Self::kind`], or else what Cluster API's contract makes of a provider's kind.
    pub(super) fn kind_to_read(&self, identity: &Identity) -> Kind {
        self.kind(identity).unwrap_or_else(|| {
            let lower = identity.kind.to_ascii_lowercase();
            let resource = match lower.strip_suffix('y') {
                Some(stem) => format!("{stem}ies"),
                None if lower.ends_with('s') => format!("{lower}es"),
                None => format!("{lower}s"),
            };
            // The manifests last as long as the process.
            let [group, name, resource] =
                [identity.group.clone(), identity.kind.clone(), resource].map(|it| &*it.leak());
            Kind { group, version: None, name, resource, namespaced: self.is_namespaced(identity) != Some(false) }
        })
    }

    /// The kind, if a rule judges it or looks it up.
    pub fn of_rules(&self, identity: &Identity) -> Option<Kind> {
        self.by_name.get(identity.kind.as_str())?.kinds().find(|kind| identity.is_a(kind)).copied()
    }

    fn of_crds(&self, identity: &Identity) -> Option<Kind> {
        self.crds.kinds().find(|kind| identity.is_a(kind)).copied()
    }

    /// The known kind that this one differs from only in letter case.
    pub fn misspelt(&self, identity: &Identity) -> Option<&'static str> {
        let is_alike = |kind: &&Kind| kind.group == identity.group && kind.name.eq_ignore_ascii_case(&identity.kind);
        self.kinds().chain(self.crds.kinds()).find(is_alike).map(|kind| kind.name)
    }

    fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.by_name.values().flat_map(Namesakes::kinds)
    }

    /// See [`Pack::holds_no_scripts`].
    pub fn holds_no_scripts(&self, identity: &Identity) -> bool {
        self.kind(identity).is_some_and(|kind| self.packs(identity).any(|pack| (pack.holds_no_scripts)(&kind)))
    }
}

/// Whether the table has a rule in force for the operation.
pub fn judges(table: &ActiveTable, operation: Operation) -> bool {
    let mut rules = Phase::BOTH.into_iter().flat_map(|phase| table.rules(phase));
    rules.any(|active| active.binding.operations.contains(&operation))
}
