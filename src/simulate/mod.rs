//! What an API server with our webhook would do with a change. It knows nothing of flags or output formats.
//!
//! A manifest goes through these files in order:
//!
//! 1. `sync` drives a whole change, as a GitOps tool would: it applies, and then it prunes.
//! 2. `pairing` finds the old manifest that it replaces, and `live` reads its stored object from a cluster.
//! 3. `change` works out the request, for which `apply` merges the manifest onto the stored object.
//! 4. `api_server` prunes, defaults, mutates and validates it, with the schemas in `crds` and the objects in `store`.
//!    `admission_policy` evaluates the user's ValidatingAdmissionPolicies for it.
//! 5. `judge` adds the `blind_spots`, and gives the `verdict` that reports show.
//! 6. `forecast` judges what Cluster API will render from it, and tells what happens to machines.
//!
//! [`ApiServer`] takes plain JSON, so an object need not come from a file. `audit` gives it stored ones.

#[cfg(feature = "schemas")]
mod admission_policy;
mod api_server;
mod apply;
mod audit;
mod blind_spots;
mod change;
mod change_set;
pub mod crd_defaults;
#[cfg(feature = "schemas")]
mod crds;
mod filled_default;
mod forecast;
mod judge;
mod kinds;
mod listed;
mod live;
#[cfg(not(feature = "schemas"))]
mod no_admission_policy;
#[cfg(not(feature = "schemas"))]
mod no_crds;
mod pairing;
mod policy_sources;
mod prune;
mod recorded;
mod removal;
mod schema_rules;
mod store;
mod sync;
mod unknown;
mod verdict;

pub use admission_policy::AdmissionPolicies;
pub use api_server::{ApiServer, impersonate};
pub use audit::Audit;
pub use change_set::ChangeSet;
pub use crds::Crds;
pub use filled_default::FilledDefault;
pub use forecast::{Forecast, MadeCluster, MadeObject, Snapshot, UserField, render_topologies};
pub use kinds::KnownKinds;
pub use listed::name_kind;
#[cfg(not(feature = "schemas"))]
use no_admission_policy as admission_policy;
#[cfg(not(feature = "schemas"))]
use no_crds as crds;
pub use policy_sources::{POLICY_ID_PREFIX, PolicySources};
pub use recorded::RecordedReview;
pub use schema_rules::{REQUIRED as REQUIRED_FIELD, SCHEMA_RULES};
pub use sync::Simulation;
pub use verdict::{ApiRequest, HANDOVER, JudgedObject, OPAQUE};
