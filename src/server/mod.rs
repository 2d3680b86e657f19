//! The webhook server.

mod address;
mod connections;
mod derived;
mod effects;
mod handshake;
mod limits;
mod log;
mod log_queue;
mod lookups;
mod metrics;
mod route;
mod routes;
mod schedule;
mod state;
#[cfg(test)]
mod tests;
mod tls;
mod upstream_metrics;
mod webhook;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};

use crate::engine::Engine;
use crate::lookup::cluster::{Cache, Cluster};
use address::Address;
use connections::Connections;
use limits::Limits;
pub use log_queue::Log;
use metrics::Metrics;
use state::Server;

/// How long requests in flight may take to finish at the end.
const LAST_CALL: Duration = Duration::from_secs(15);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Server")]
pub struct Options {
    /// Where to serve reviews over HTTPS. Without a host, the server listens on every IPv4 and IPv6 address
    #[arg(long, value_name = "[HOST]:PORT", default_value = ":8443")]
    address: Address,

    /// Where to serve /metrics, /healthz and /readyz over plain HTTP
    #[arg(long, value_name = "[HOST]:PORT", default_value = ":8080")]
    metrics_address: Address,

    /// The largest review to accept
    #[arg(long, value_name = "BYTES", default_value_t = 7 << 20, value_parser = clap::value_parser!(u32).range(1024..=256 << 20))]
    max_body_bytes: u32,

    /// How long to keep serving after SIGTERM, while the API server moves to other replicas
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = parse_duration)]
    shutdown_delay: Duration,

    #[command(flatten)]
    tls: tls::Options,
}

/// Reads durations such as `5s` and `1h30m`.
fn parse_duration(text: &str) -> Result<Duration, jiff::Error> {
    text.parse::<jiff::SignedDuration>()?.try_into()
}

/// Serves until SIGTERM or SIGINT.
pub async fn run(engine: Engine, options: Options) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    rlimit::increase_nofile_limit(4 * limits::CONNECTIONS_PER_PORT as u64)?;
    let reviews = options.address.bind().context("--address")?;
    let probes = options.metrics_address.bind().context("--metrics-address")?;
    let (address, metrics_address) = (reviews.local_addr()?, probes.local_addr()?);

    // Most rules need no cluster, so they are served without one.
    let cluster = Cluster::connect().await.map_err(|error| error.to_string());
    let cache = cluster.as_ref().map(|cluster| Cache::start(cluster, &engine)).unwrap_or_else(|error| {
        tracing::warn!(error, "rules that look objects up will refuse");
        Cache::default()
    });
    let server = Arc::new(Server {
        metrics: Metrics::new(&engine),
        limits: Limits::new(options.max_body_bytes),
        engine,
        cluster,
        cache,
        serving: false.into(),
        draining: false.into(),
    });

    let plain = Connections::new(&server.metrics);
    plain.accept(probes, None, routes::probes(&server));
    let client = server.cluster.as_ref().ok().map(Cluster::client);
    let acceptor = tokio::select! {
        acceptor = tls::start(options.tls, client, server.metrics.certificate_expiry()) => acceptor?,
        _ = terminate.recv() => return Ok(()),
        _ = interrupt.recv() => return Ok(()),
    };
    let secure = Connections::new(&server.metrics);
    secure.accept(reviews, Some(acceptor), routes::reviews(&server));
    server.serving.store(true, Ordering::Relaxed);
    let packs = &server.engine.config().packs;
    tracing::info!(%address, %metrics_address, packs = packs.join(","), version = env!("CARGO_PKG_VERSION"), "listening");

    let delay = tokio::select! {
        _ = terminate.recv() => options.shutdown_delay,
        _ = interrupt.recv() => Duration::ZERO,
    };
    // The API server keeps its connections to a pod that has left the Service, and closing one can
    // race with its next review. So replies now say `Connection: close`, and the close comes later.
    tracing::info!("draining");
    server.draining.store(true, Ordering::Relaxed);
    sleep(delay).await;
    if timeout(LAST_CALL, secure.close()).await.is_err() {
        tracing::warn!("requests in flight were cut off");
    }
    Ok(())
}
