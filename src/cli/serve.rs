//! `infragate serve`

use std::num::NonZero;
use std::thread;

use anyhow::Result;
use tracing::level_filters::LevelFilter;

use super::allocator;
use super::exit::Exit;
use super::settings::SettingsFlags;
use crate::{server, text};

/// A pod sees all of its node's cores, and each thread costs memory.
const MAX_THREADS: usize = 4;

/// Run the admission webhook
///
/// The server needs a certificate. Either give it one with --tls-cert-file and --tls-key-file, or let it make its own
/// with --self-signed-secret. It finds the cluster through KUBECONFIG or the pod's service account.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  infragate serve --config config.yaml --tls-cert-file tls.crt --tls-key-file tls.key"
)]
pub struct Args {
    /// How much to log: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,

    #[command(flatten)]
    server: server::Options,

    #[command(flatten)]
    settings: SettingsFlags,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    allocator::favour_little_memory();
    let engine = args.settings.load_for_server()?;
    let log = server::Log::start(args.log_level)?;
    let threads = thread::available_parallelism().map_or(2, NonZero::get).clamp(2, MAX_THREADS);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    if let Err(error) = runtime.block_on(server::run(engine, args.server)) {
        // The caller would print it directly, and wait for ever if standard error is stuck.
        log.print(&text::printable(&format!("infragate: {error:#}")));
        return Ok(Exit::Unusable);
    }
    Ok(Exit::Fine)
}
