//! `infragate review`

mod complete;
mod flags;
mod input;
mod policies;
mod prepared;
mod repository_flags;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::allocator;
use super::exit::Exit;
use super::runtime::block_on;
use crate::impact::Action;
use crate::lookup::cluster::Cluster;
use crate::manifests::InputError;
use crate::report::ReviewReport;
use crate::repository::{ReviewRequest, management_clusters};
pub(super) use flags::SharedFlags;
pub(super) use policies::load_policies;
pub(super) use prepared::{PreparedReview, ReviewOptions};
use repository_flags::RepositoryFlags;

const EXAMPLES: &str = "\
Examples:
  infragate review --base main
  infragate review --base main --kustomize --var region=eu-west-1
  infragate review --base main --fail-on replace,delete,unknown -o markdown
  infragate review clusters/
  kustomize build prod | infragate review --config infragate.yaml -
  infragate review --crds crds.yaml clusters/
  infragate review --policies policies/ clusters/
  infragate review --old before/ after/
  infragate review --objects releases/ --complete Release clusters/
  infragate review --live --strict -o sarif clusters/ > infragate.sarif";

/// Check whether the cluster would admit manifests, and tell which machines they would replace
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The files or folders that hold the manifests or recorded AdmissionReviews. Use - for standard input [default: those in .infragate.yaml, or else the whole repository]
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// The manifests before the change. A changed object is then judged as an update, and a missing one as a deletion
    #[arg(long, value_name = "PATH", requires = "paths")]
    old: Vec<PathBuf>,

    /// More objects for rules to look up, such as the Cluster of a node pool. They are not judged
    #[arg(long, value_name = "PATH")]
    objects: Vec<PathBuf>,

    /// The files or folders that hold the CRDs to check objects against, such as a provider's release manifest or the output of `infragate crds`
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    crds: Vec<PathBuf>,

    /// Declare that the files hold every object of this kind. A rule can then conclude that a missing one does not exist
    #[arg(long, value_name = "KIND", value_delimiter = ',', conflicts_with = "live")]
    complete: Vec<String>,

    /// Compare the manifests with the objects, the CRDs and the admission policies in the cluster, and let rules look objects up there. Nothing is written
    #[arg(long)]
    live: bool,

    /// The namespace for objects that have none [default: "default", or with --live the current context's namespace]
    #[arg(short, long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    namespace: Option<String>,

    /// Exit with 1 if the change does one of these things to a control plane or pool
    #[arg(long, value_name = "ACTION", value_delimiter = ',')]
    fail_on: Vec<Action>,

    #[command(flatten)]
    shared: SharedFlags,

    #[command(flatten)]
    repository: RepositoryFlags,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    allocator::favour_speed();
    let Args { paths, old, objects, crds, .. } = args;
    let SharedFlags { policies, user, output, config } = args.shared;
    check_standard_input([&paths, &old, &objects, &crds, &policies])?;
    ensure!(!output.is_only_for_audits(), "-o policyreport describes stored objects, so only `audit` prints it");
    let request = ReviewRequest {
        paths,
        old,
        objects,
        crds,
        policies,
        config: config.config.clone(),
        ..args.repository.into_request()?
    };
    let clusters = management_clusters(&request)?;
    ensure!(!args.live || clusters.len() == 1, "--live reads one cluster: choose it with --management-cluster");
    let has_old_side = args.live || clusters.iter().all(|cluster| cluster.change.has_old_side());
    ensure!(args.fail_on.is_empty() || has_old_side, "--fail-on needs an old side: add --base, --old or --live");
    let mut fail_on = Vec::from_iter(clusters.iter().flat_map(|it| &it.fail_on).chain(&args.fail_on).copied());
    fail_on.sort();
    fail_on.dedup();
    let engines = clusters.iter().map(|it| config.load_over(it.config.as_ref())).collect::<Result<Vec<_>>>()?;
    block_on(async {
        let live = if args.live { Some(Cluster::connect().await?) } else { None };
        let options = ReviewOptions {
            live: live.as_ref(),
            namespace: args.namespace.as_deref(),
            complete: &args.complete,
            policies: &request.policies,
            user: &user.into(),
            keeps_objects: output.shows_objects(),
        };
        let (mut reviews, mut results, mut forecasts) = (Vec::new(), Vec::new(), Vec::new());
        for (files, engine) in clusters.iter().zip(&engines) {
            reviews.push(PreparedReview::new(files, engine, options).await?);
        }
        // The reviews and their results last until the process ends, which frees them far sooner than dropping would.
        let reviews = &*reviews.leak();
        for review in reviews {
            let (judged, forecast) = review.judge().await?;
            results.extend(judged);
            forecasts.extend(forecast);
        }
        let results = &*results.leak();
        let errors = each_once(reviews.iter().map(|review| &review.errors[..]));
        let preexisting = each_once(reviews.iter().map(|review| &review.aside.preexisting[..]));
        let report = ReviewReport::new(results, &errors).with_preexisting(&preexisting);
        let exit = output.print(&report.with_impact(&forecasts, &fail_on))?;
        if reviews.iter().any(|review| !review.input.is_whole && !review.input.old.is_empty()) {
            eprintln!("infragate: deletions were not judged, because some of the input could not be read or built");
        } else if results.is_empty() && exit == Exit::Fine {
            // A renderer that fails in a pipe leaves just this.
            eprintln!("infragate: warning: the input holds no objects");
            return Ok(if output.strict { Exit::Finding } else { Exit::Fine });
        }
        Ok(exit)
    })
}

pub(super) fn check_standard_input<const N: usize>(flags: [&[PathBuf]; N]) -> Result<()> {
    let readers = flags.iter().filter(|paths| paths.iter().any(|path| path == Path::new("-")));
    ensure!(readers.count() < 2, "standard input can be read only once");
    Ok(())
}

/// Several builds or management clusters can share a file that is at fault.
fn each_once<'a>(lists: impl Iterator<Item = &'a [InputError<'a>]>) -> Vec<InputError<'a>> {
    let mut seen = HashSet::new();
    let place = |error: &InputError<'a>| error.place.as_ref().map(|it| (&it.file.name, it.line(), it.column()));
    lists.flatten().filter(|error| seen.insert((&error.message, place(error)))).cloned().collect()
}
