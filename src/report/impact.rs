//! How the formats describe what a change does to machines.

use crate::engine::Operation;
use crate::impact::{Action, Cause, GroupImpact, GroupRole, Headline};
use crate::manifests::Identity;
use crate::simulate::{Forecast, UserField};
use crate::text::{counted, printable, shown};

pub(super) type Group<'a> = GroupImpact<UserField<'a>>;

pub(super) struct ImpactReport<'a> {
    /// The worst first.
    pub clusters: Vec<ClusterImpact<'a>>,
    forecasts: &'a [Forecast<'a>],
}

pub(super) struct ClusterImpact<'a> {
    pub management_cluster: Option<&'a str>,
    /// The worst first. There is one at least.
    pub groups: Vec<&'a Group<'a>>,
}

impl<'a> ImpactReport<'a> {
    pub fn new(forecasts: &'a [Forecast<'a>]) -> Self {
        let clusters = forecasts.iter().flat_map(|forecast| {
            forecast.clusters.iter().map(|groups| {
                let mut groups = Vec::from_iter(groups);
                groups.sort_by_key(|group| (group.action, group.role));
                ClusterImpact { management_cluster: forecast.management_cluster, groups }
            })
        });
        let mut clusters = Vec::from_iter(clusters);
        clusters.sort_by_cached_key(|cluster| {
            let lost = cluster.groups.iter().filter_map(|group| Some(group.before? - group.kept?)).sum::<i64>();
            (cluster.groups.first().map(|group| (!group.loses_cluster, group.action)), -lost)
        });
        Self { clusters, forecasts }
    }

    fn has_gaps(&self) -> bool {
        self.forecasts.iter().any(|forecast| forecast.has_gaps)
    }

    pub fn headline(&self) -> String {
        if self.objects().next().is_none() && !self.has_gaps() {
            return "Changes no object of Cluster API".into();
        }
        Headline::new(self.clusters.iter().map(|cluster| cluster.groups.iter().copied()), self.has_gaps()).to_string()
    }

    /// What could not be looked into counts as unknown.
    pub fn has(&self, action: Action) -> bool {
        let mut groups = self.clusters.iter().flat_map(|cluster| &cluster.groups);
        groups.any(|group| group.action == action) || self.has_gaps() && action == Action::Unknown
    }

    /// Each with what happens to it, the deleted ones first.
    pub fn objects(&self) -> impl Iterator<Item = (&'static str, &'a Identity)> {
        let verbs = [(Operation::Delete, "deleted"), (Operation::Update, "updated"), (Operation::Create, "created")];
        verbs.into_iter().flat_map(|(wanted, verb)| {
            let all = self.forecasts.iter().flat_map(|forecast| &forecast.objects);
            all.filter(move |(operation, _)| *operation == wanted).map(move |(_, identity)| (verb, identity))
        })
    }
}

impl ClusterImpact<'_> {
    /// Such as `shop/prod`.
    pub fn name(&self) -> String {
        let Some(Group { namespace, cluster, .. }) = self.groups.first() else { return String::new() };
        let cluster = if cluster.is_empty() { "(not at hand)" } else { cluster };
        let place = self.management_cluster.map(|name| format!(" in {name}")).unwrap_or_default();
        shown(&format!("{namespace}/{cluster}{place}")).into()
    }

    pub fn headline(&self) -> String {
        Headline::new([self.groups.iter().copied()], false).to_string()
    }
}

/// Such as `pool web`.
pub(super) fn title(group: &Group) -> String {
    match group.role {
        GroupRole::ControlPlane => "control plane".into(),
        GroupRole::Worker => format!("pool {}", shown(&group.name)),
    }
}

/// Such as `2 of 3 machines`. It is empty where nothing is known.
pub(super) fn machines(group: &Group) -> String {
    let machines = |count: i64| counted(count.try_into().unwrap_or_default(), "machine");
    match (group.action, group.before, group.after) {
        (Action::Create, _, Some(count)) | (Action::Delete, Some(count), _) => machines(count),
        (Action::Replace, Some(before), Some(after)) => {
            let share = group.kept.filter(|kept| *kept > 0).map(|kept| format!("{} of ", before - kept));
            let successors = if before == after { String::new() } else { format!(", leaving {after}") };
            format!("{}{}{successors}", share.unwrap_or_default(), machines(before))
        }
        (Action::Replace, ..) => "every machine".into(),
        (_, Some(before), Some(after)) if before != after => format!("from {before} to {}", machines(after)),
        (Action::Unknown, Some(count), _) => machines(count),
        (_, Some(count), Some(_)) => format!("keeps {}", machines(count)),
        _ => String::new(),
    }
}

/// Such as `class.yaml:31`, or the object if it is in no file.
pub(super) fn origin(Cause { spot, .. }: &Cause<UserField>) -> String {
    let origin = spot.place.as_ref().map(|place| format!("{}:{}", place.file.name, place.line()));
    printable(&origin.unwrap_or_else(|| format!("{} {}", spot.kind, spot.name))).into()
}
