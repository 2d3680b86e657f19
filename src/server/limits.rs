//! What one replica takes on at once, so that it stays inside its memory limit.

use std::future::poll_fn;
use std::pin::pin;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::block_in_place;
use tokio::time::{Instant, timeout, timeout_at};

pub const MAX_CONNECTIONS: usize = 2048;
pub const MAX_PROBE_CONNECTIONS: usize = 1280;
pub const MAX_HEADER_BYTES: usize = 32 << 10;
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the 90 s for which the API server keeps an idle connection, so that it closes first.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_LIVE_READS: usize = 512;
const MAX_HEAVY_REVIEWS: usize = 2;
/// Parsed JSON values, over all reviews in flight.
const MAX_VALUES_IN_FLIGHT: usize = 600_000;

/// This much of a review needs no room, so that no load refuses a small one. The number of
/// connections bounds it.
const FREE_BYTES: usize = 32 << 10;
const FREE_VALUES: usize = 1000;

/// Ordinary bodies have room of their own, so that large ones cannot crowd them out.
const ORDINARY_BODY: u32 = 256 << 10;
const ORDINARY_BYTES: usize = 16 << 20;
const LARGE_BODIES: usize = 4;
const WAIT_FOR_ROOM: Duration = Duration::from_secs(1);

/// Why a request gets an HTTP error in place of a verdict.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("the body did not arrive within {} s", BODY_TIMEOUT.as_secs())]
    TooSlow,
    #[error("too many {0} in flight")]
    Overloaded(&'static str),
    #[error("the answer cannot be written")]
    Internal(#[from] serde_json::Error),
}

impl Rejection {
    /// The HTTP status, and the reason as metrics label it.
    pub fn class(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Malformed(_) => (StatusCode::BAD_REQUEST, "malformed"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::TooSlow => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            Self::Overloaded(_) => (StatusCode::TOO_MANY_REQUESTS, "overloaded"),
            Self::Internal(_) => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
        }
    }
}

pub struct Limits {
    max_body: u32,
    ordinary_bytes: Semaphore,
    large_bytes: Semaphore,
    live_reads: Semaphore,
    heavy_reviews: Semaphore,
    values: Semaphore,
}

/// A body, which takes up its room until it is dropped.
pub struct Received<'l> {
    pub bytes: Bytes,
    _room: Option<SemaphorePermit<'l>>,
}

impl Limits {
    pub fn new(max_body: u32) -> Self {
        Self {
            max_body,
            ordinary_bytes: Semaphore::new(ORDINARY_BYTES),
            large_bytes: Semaphore::new(LARGE_BODIES * max_body as usize),
            live_reads: Semaphore::new(MAX_LIVE_READS),
            heavy_reviews: Semaphore::new(MAX_HEAVY_REVIEWS),
            values: Semaphore::new(MAX_VALUES_IN_FLIGHT),
        }
    }

    pub async fn receive(&self, mut body: Body) -> Result<Received<'_>, Rejection> {
        let received = timeout(BODY_TIMEOUT, self.read(&mut body)).await.map_err(|_| Rejection::TooSlow)?;
        if received.is_err() {
            discard(body);
        }
        received
    }

    /// Room for judging a review of this many values.
    pub fn admit(&self, values: usize) -> Result<Option<SemaphorePermit<'_>>, Rejection> {
        (values > FREE_VALUES).then(|| take(&self.values, values, "JSON values")).transpose()
    }

    pub fn admit_live_read(&self) -> Result<SemaphorePermit<'_>, Rejection> {
        take(&self.live_reads, 1, "look-ups")
    }

    /// Runs work that may hold a thread for seconds, a few at a time, while other reviews go on.
    pub async fn run_aside<T>(&self, work: impl Future<Output = T>, deadline: Instant) -> Result<T, Rejection> {
        let turn = timeout_at(deadline, self.heavy_reviews.acquire()).await;
        let _turn = turn.map_err(|_| Rejection::Overloaded("heavy reviews"))?;
        let mut work = pin!(work);
        Ok(poll_fn(|cx| block_in_place(|| work.as_mut().poll(cx))).await)
    }

    async fn read(&self, body: &mut Body) -> Result<Received<'_>, Rejection> {
        let too_large = || Rejection::TooLarge(format!("the body is larger than the limit of {} bytes", self.max_body));
        let length = body.size_hint().exact().unwrap_or(self.max_body.into());
        let length = u32::try_from(length).ok().filter(|length| *length <= self.max_body).ok_or_else(too_large)?;

        let (mut buffer, mut room) = (Vec::new(), None);
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|error| Rejection::Malformed(format!("the body broke off: {error}")))?;
            let Ok(chunk) = frame.into_data() else { continue };
            let arrived = buffer.len() + chunk.len();
            if arrived > length as usize {
                return Err(too_large());
            }
            if arrived > FREE_BYTES && room.is_none() {
                room = Some(self.room_for(length).await?);
                buffer.reserve_exact(length as usize - buffer.len());
            }
            if chunk.len() == length as usize {
                return Ok(Received { bytes: chunk, _room: room });
            }
            buffer.extend_from_slice(&chunk);
        }
        Ok(Received { bytes: buffer.into(), _room: room })
    }

    /// Room for a whole body at once: otherwise many would be half read, and none could finish.
    async fn room_for(&self, length: u32) -> Result<SemaphorePermit<'_>, Rejection> {
        let pool = if length <= ORDINARY_BODY { &self.ordinary_bytes } else { &self.large_bytes };
        let room = timeout(WAIT_FOR_ROOM, pool.acquire_many(length)).await;
        room.ok().and_then(Result::ok).ok_or(Rejection::Overloaded("large bodies"))
    }
}

fn take<'l>(pool: &'l Semaphore, count: usize, what: &'static str) -> Result<SemaphorePermit<'l>, Rejection> {
    let permit = u32::try_from(count).ok().and_then(|count| pool.try_acquire_many(count).ok());
    permit.ok_or(Rejection::Overloaded(what))
}

/// Lets the client finish sending. One whose connection is reset never gets to read why.
fn discard(mut body: Body) {
    tokio::spawn(timeout(BODY_TIMEOUT, async move { while let Some(Ok(_)) = body.frame().await {} }));
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;

    #[tokio::test]
    async fn a_small_review_is_served_when_all_room_is_taken() {
        let limits = Limits::new(1 << 20);
        let pools = [&limits.ordinary_bytes, &limits.large_bytes, &limits.values];
        let _taken = pools.map(|pool| take(pool, pool.available_permits(), "").unwrap());
        assert!(limits.receive(vec![b' '; FREE_BYTES].into()).await.is_ok() && limits.admit(FREE_VALUES).is_ok());
        assert!(matches!(limits.receive(vec![b' '; FREE_BYTES + 1].into()).await, Err(Rejection::Overloaded(_))));
        assert!(matches!(limits.admit(FREE_VALUES + 1), Err(Rejection::Overloaded(_))));
    }

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn heavy_work_leaves_the_only_worker_free_and_waits_its_turn() {
        let limits = Arc::new(Limits::new(1024));
        let mut releases = Vec::new();
        for _ in 0..MAX_HEAVY_REVIEWS {
            let (limits, (release, released), (start, started)) =
                (limits.clone(), mpsc::channel::<()>(), mpsc::channel());
            let blocking = async move { (start.send(()), released.recv()) };
            tokio::spawn(async move { limits.run_aside(blocking, Instant::now() + IDLE_TIMEOUT).await });
            started.recv().unwrap();
            releases.push(release);
        }
        let third = tokio::spawn(async move { limits.run_aside(async {}, Instant::now()).await });
        assert!(matches!(third.await.unwrap(), Err(Rejection::Overloaded(_))));
    }
}
