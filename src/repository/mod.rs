//! Turns a repository into the two sides of a change. It reads from Git, and never writes to the checkout.
//!
//! 1. `plan` works out what to review from the command line and the `settings`, for each management cluster.
//!    `coverage` deals with what a change brings outside their paths.
//! 2. `git` finds the base, and `tree` gives the files of each side without ever leaving the repository.
//! 3. `render` decides what is applied. `kustomization` gathers a build's input, `kustomize` runs it, `flux` says what
//!    to build next, and `variables` fills in the result.
//! 4. `side` reads the objects, and leads each back to its source.
//! 5. `change` sets aside the problems that were there before. `pruning` tells what a removal does, `departures`
//!    finds the moves that amount to one, and `opaque` reports what cannot be looked into.

mod change;
mod charts;
mod checkout;
mod concealed;
mod coverage;
mod departures;
mod fault;
mod flux;
mod gaps;
mod git;
mod kustomization;
mod kustomize;
mod named;
mod opaque;
mod optional_patches;
mod plan;
mod pruning;
mod render;
mod request;
mod settings;
mod side;
mod sources;
mod survey;
mod tree;
mod variables;
mod workspace;

pub use change::SetAside;
pub use plan::management_clusters;
pub use request::{ManagementCluster, ReviewRequest, RuleConfig};
pub use survey::Survey;
pub use variables::parse_assignment;
