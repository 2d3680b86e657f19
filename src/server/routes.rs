//! The paths of both listeners.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};

use super::route::Route;
use super::state::Server;
use crate::engine::Phase;
use crate::packs::PACKS;

pub fn reviews(server: &Arc<Server>) -> Router {
    let router = Router::new().route("/healthz", get("ok"));
    let router = review_paths().into_iter().fold(router, |router, (path, route)| {
        let server = server.clone();
        router.route(&path, post(move |request: Request| async move { server.handle(route, request).await }))
    });
    let router = router.fallback(async || unread(StatusCode::NOT_FOUND));
    // Builds each route's service now, and not for every request.
    router.method_not_allowed_fallback(async || unread(StatusCode::METHOD_NOT_ALLOWED)).with_state(())
}

/// A body that is not read ends its connection. Unless it is told, the API server sends its next review there.
fn unread(status: StatusCode) -> impl IntoResponse {
    (status, [(header::CONNECTION, "close")])
}

/// Every path dispatches on the review's group, version and kind.
fn review_paths() -> Vec<(String, Route)> {
    let mut paths = Vec::new();
    for phase in Phase::BOTH {
        let route = Route { phase, pack: None, kind: None };
        paths.push((format!("/{}", phase.name()), route));
        for pack in PACKS.iter().filter(|pack| !pack.only_in_commands) {
            paths.push((format!("/packs/{}/{}", pack.name, phase.name()), Route { pack: Some(pack.name), ..route }));
            let Some(upstream) = pack.upstream else { continue };
            for table in pack.served_tables().filter(|table| !table.bindings(phase).is_empty()) {
                paths.push(((upstream.path)(phase, &table.kind), Route { kind: Some(&table.kind), ..route }));
            }
        }
    }
    paths
}

pub fn probes(server: &Arc<Server>) -> Router {
    let (probed, scraped) = (server.clone(), server.clone());
    Router::new()
        .route("/healthz", get("ok"))
        .route("/readyz", get(move || async move { readiness(&probed) }))
        .route("/metrics", get(move || async move { metrics(&scraped) }))
        .with_state(())
}

fn readiness(server: &Server) -> (StatusCode, &'static str) {
    match server.is_ready() {
        true => (StatusCode::OK, "ok"),
        false if server.is_draining() => (StatusCode::SERVICE_UNAVAILABLE, "shutting down"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "waiting for the certificate or the caches"),
    }
}

fn metrics(server: &Server) -> Result<impl IntoResponse + use<>, StatusCode> {
    let content_type = [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    let text = server.metrics.encode(&server.cache).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok((content_type, server.limits.admit_scrape(text).ok_or(StatusCode::TOO_MANY_REQUESTS)?))
}
