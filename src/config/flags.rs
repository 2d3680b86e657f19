//! The flags that override the configuration file.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Config, File, PackName, capa, giantswarm};
use crate::input;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct Flags {
    /// Settings in YAML, the same as the chart's `config` value. Flags override them
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// The rule packs to run [default: capa,guard,policy]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    packs: Option<Vec<PackName>>,

    /// Judge stored objects as strictly as new ones, as the upstream webhooks do
    #[arg(long)]
    no_leniency: bool,

    /// Cluster API Provider AWS's feature gates
    #[arg(long, value_name = "K=V,...", value_delimiter = ',', value_parser = capa::parse_gate)]
    feature_gates: Vec<(String, bool)>,

    #[command(flatten)]
    giantswarm: giantswarm::Given,
}

impl Flags {
    pub fn load(self) -> Result<Config> {
        let mut file = match &self.config {
            Some(path) => File::parse(&input::read_text(path, input::MIB)?).with_context(|| input::name(path))?,
            None => File::default(),
        };
        file.packs = self.packs.or(file.packs);
        file.leniency.enabled &= !self.no_leniency;
        file.capa.feature_gates.extend(self.feature_gates);
        file.giantswarm = self.giantswarm.or(file.giantswarm);
        file.complete()
    }
}
