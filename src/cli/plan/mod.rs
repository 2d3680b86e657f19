//! `infragate plan`

mod binary;
mod table;

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use super::{Exit, Format};
use crate::terraform::{self, Action, Change, Kubeconfigs, Plan, Unreadable};
use crate::{input, text};

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// List what a Terraform or OpenTofu plan does to AKS, EKS and GKE clusters and node pools
#[derive(clap::Args)]
#[command(after_help = "Examples:
  terraform plan -out tfplan && infragate plan tfplan
  infragate plan --program tofu --chdir envs/prod envs/prod/tfplan
  terraform show -json tfplan | infragate plan -o json --autoscaled -

Exit status: 0 nothing is destroyed, 1 something is, 2 bad usage or an unreadable plan.")]
pub struct Args {
    /// A binary plan, or the output of `terraform show -json`, plain or gzipped; `-` is standard input
    file: PathBuf,

    /// How to print the changes
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,

    /// List only the autoscaled pools that are updated or destroyed; the digest and exit status cover the whole plan
    #[arg(long)]
    autoscaled: bool,

    /// Add each AKS cluster's kubeconfig, a secret, to JSON output
    #[arg(long)]
    show_kubeconfig: bool,

    #[command(flatten)]
    show: binary::Show,
}

#[derive(Serialize)]
struct Listing<'p> {
    changes: Vec<&'p Change>,
    destructive: usize,
    digest: Option<String>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    ensure!(!args.show_kubeconfig || args.output == Format::Json, "--show-kubeconfig needs -o json");
    let plan = read(&args)?;
    let listing = Listing {
        changes: plan.changes.iter().filter(|change| !args.autoscaled || has_running_autoscaler(change)).collect(),
        destructive: plan.destructive().count(),
        digest: plan.digest(),
    };
    match args.output {
        Format::Json => text::write_json(io::stdout().lock(), &listing)?,
        Format::Text => table::write(io::stdout().lock(), &listing, args.autoscaled)?,
    }
    Ok(if listing.destructive == 0 { Exit::Fine } else { Exit::Finding })
}

fn has_running_autoscaler(change: &Change) -> bool {
    change.autoscaling.is_some() && !matches!(change.action, Action::Create | Action::Forget)
}

fn read(args: &Args) -> Result<Plan> {
    let kubeconfigs = if args.show_kubeconfig { Kubeconfigs::Read } else { Kubeconfigs::Skip };
    let name = input::name(&args.file);
    let (is_binary, source) =
        terraform::starts_with(input::open(&args.file)?, ZIP_MAGIC).with_context(|| format!("cannot read {name}"))?;
    let parse = |json: &mut dyn Read| Plan::read(json, kubeconfigs);
    let plan = if is_binary { args.show.run(&args.file, source, parse)? } else { parse(&mut { source }) };
    plan.map_err(|fault| explain(&name, &fault))
}

fn explain(name: &str, fault: &Unreadable) -> anyhow::Error {
    if !fault.is_wrong_file() {
        return anyhow!("{name} {fault}");
    }
    anyhow!(
        "{name} {fault}\nSave a plan with `terraform plan -out tfplan`, then pass that file or the output of \
         `terraform show -json tfplan`."
    )
}
