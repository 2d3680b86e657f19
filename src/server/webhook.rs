//! One review, from its request to its response.

use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, Request, Uri, header};
use axum::response::Response;
use jiff::Timestamp;
use tokio::time::Instant;

use super::limits::Rejection;
use super::lookups::ClusterLookups;
use super::{Server, log};
use crate::admission::{self, Envelope, Malformed};
use crate::config::PackName;
use crate::engine::{ActiveTable, Decision, Kind, MAX_VALUES, Phase, Review};

/// What a path says about its reviews.
#[derive(Clone, Copy)]
pub struct Route {
    pub phase: Phase,
    /// The one pack to run.
    pub pack: Option<PackName>,
    /// The kind that an upstream path names.
    pub kind: Option<&'static Kind>,
}

impl Server {
    pub(super) async fn handle(&self, route: Route, request: Request<Body>) -> Response {
        let started = Instant::now();
        let mut response = match self.answer(route, request, started).await {
            Ok(review) => with_type("application/json", review),
            Err(rejection) => self.reject(route, &rejection, started),
        };
        if self.is_draining() {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    async fn answer(&self, route: Route, request: Request<Body>, started: Instant) -> Result<Vec<u8>, Rejection> {
        let lookups = ClusterLookups { server: self, started, allowance: time_for_lookups(request.uri()) };
        let is_json = is_json(request.headers());
        let body = self.limits.receive(request.into_body()).await?;
        if !is_json {
            return Err(Rejection::Malformed("the Content-Type must be application/json".into()));
        }
        let refuse = |envelope: &Envelope, rejection: Rejection| {
            self.metrics.count_rejection(route, &rejection, started.elapsed());
            Ok(envelope.refuse(rejection.class().0.as_u16(), &rejection.to_string())?)
        };
        let malformed = |reason| Rejection::Malformed(format!("malformed AdmissionReview: {reason}"));
        let request = match admission::Request::parse(&body.bytes, Timestamp::now()) {
            Ok(request) => request,
            Err(Malformed::Answerable(envelope, reason)) => return refuse(&envelope, malformed(reason)),
            Err(other) => return Err(Rejection::Malformed(other.to_string())),
        };
        let review = &request.review;
        let table = self.engine.table_of(&review.kind);
        if let (Some(_), Err(reason)) = (table, request.check_objects()) {
            return refuse(&request.envelope, malformed(reason));
        }
        let decision = if request.is_whole {
            let _room = self.limits.admit(request.values)?;
            self.decide(route, table, review, &lookups).await?
        } else if self.engine.enforces(route.pack, route.phase, review) {
            let reason = format!("the object has more than the limit of {MAX_VALUES} values");
            return refuse(&request.envelope, Rejection::TooLarge(reason));
        } else {
            Decision::default()
        };
        log::decision(route.phase, &request, &decision);
        self.metrics.count_review(
            route,
            table.map(|table| &table.kind),
            review.operation,
            &decision,
            started.elapsed(),
        );
        Ok(request.answer(&decision)?)
    }

    /// The rare paths are boxed, to keep the common one's future small.
    async fn decide(
        &self,
        route: Route,
        table: Option<&ActiveTable>,
        review: &Review<'_>,
        lookups: &ClusterLookups<'_>,
    ) -> Result<Decision, Rejection> {
        let Some(table) = table else { return Ok(Decision::default()) };
        let decide = || self.engine.decide_by(route.pack, route.phase, review, lookups);
        let decision = if table.heavy {
            Box::pin(self.limits.run_aside(decide(), lookups.deadline())).await?
        } else {
            decide().await
        };
        if decision.effects.is_empty() {
            return Ok(decision);
        }
        Ok(Box::pin(self.carry_out(decision, route, &table.kind, review, lookups)).await)
    }

    fn reject(&self, route: Route, rejection: &Rejection, started: Instant) -> Response {
        let (status, reason) = rejection.class();
        // The full text may quote the body.
        tracing::warn!(phase = route.phase.name(), status = status.as_u16(), reason, "request rejected");
        self.metrics.count_rejection(route, rejection, started.elapsed());
        let mut response = with_type("text/plain; charset=utf-8", format!("{rejection}\n"));
        *response.status_mut() = status;
        if let Rejection::Overloaded(_) = rejection {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}

fn with_type(content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

fn is_json(headers: &HeaderMap) -> bool {
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    content_type.split(';').next().is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
}

/// `?timeout=10s` is rounded up, so it may overstate by a second, and the answer has to travel too.
fn time_for_lookups(uri: &Uri) -> Duration {
    let mut parameters = uri.query().unwrap_or_default().split('&');
    let seconds = parameters.find_map(|pair| pair.strip_prefix("timeout=")?.strip_suffix('s')?.parse::<u64>().ok());
    let stated = Duration::from_secs(seconds.unwrap_or(10).min(30));
    stated.saturating_sub(Duration::from_millis(1250)).max(Duration::from_millis(500))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_ups_end_before_the_api_server_gives_up() {
        let millis = |uri| time_for_lookups(&Uri::from_static(uri)).as_millis();
        assert_eq!(millis("/validate?timeout=5s"), 3750);
        assert_eq!(millis("/validate?timeout=1s"), 500);
        assert_eq!(millis("/validate?timeout=999999999999s"), 28_750);
        assert_eq!(millis("/validate?timeout=soon"), 8750);
    }
}
