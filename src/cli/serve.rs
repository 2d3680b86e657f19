//! `infragate serve`

use std::num::NonZero;
use std::{io, panic, thread};

use anyhow::Result;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::Exit;
use crate::engine::Engine;
use crate::{config, rules, server};

/// A pod sees all of its node's cores, and each thread costs memory.
const MAX_THREADS: usize = 4;

/// Run the admission webhook
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  infragate serve --config config.yaml --tls-cert-file tls.crt --tls-key-file tls.key"
)]
pub struct Args {
    /// The least severe log lines to write: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,

    #[command(flatten)]
    server: server::Options,

    #[command(flatten)]
    settings: config::Flags,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let engine = Engine::new(rules::PACKS, args.settings.load()?)?;
    start_logging(args.log_level);
    let threads = thread::available_parallelism().map_or(2, NonZero::get).clamp(2, MAX_THREADS);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    runtime.block_on(server::run(engine, args.server))?;
    Ok(Exit::Fine)
}

fn start_logging(level: LevelFilter) {
    // Only our own lines: libraries quote the objects that they fail on.
    let ours = Targets::new().with_target("infragate", level);
    let json = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false).with_writer(io::stderr);
    tracing_subscriber::registry().with(ours).with(json).init();
    // So may a panic's message.
    panic::set_hook(Box::new(|panic| tracing::error!(location = panic.location().map(ToString::to_string), "panic")));
}
