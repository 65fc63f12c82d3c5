//! Room for requests: how many are worked on, and the memory that their bodies take.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::refusal::Refusal;
use crate::{Limits, deadline};

/// Bodies up to this size are not counted, so that large ones cannot crowd out ordinary calls.
const SMALL_BYTES: usize = 16 << 10;
/// The same for their values, which cost far more than their bytes.
const FEW_VALUES: usize = 512;
/// About what a value takes once it is parsed, though `0,` is two bytes on the wire.
const BYTES_A_VALUE: usize = 128;

pub(super) struct Capacity {
    requests: Arc<Semaphore>,
    max_requests: usize,
    memory: Arc<Semaphore>,
    max_bytes: usize,
    max_values: usize,
    timeout: Duration,
}

/// One request's room. It is held until the handler ends, which may be after the client has gone.
#[derive(Clone)]
pub(super) struct Room {
    _request: Arc<OwnedSemaphorePermit>,
    /// A task keeps this part, since it keeps the arguments.
    pub(super) memory: Option<Arc<OwnedSemaphorePermit>>,
}

impl Capacity {
    pub(super) fn new(limits: &Limits) -> Self {
        let scale = limits.body_bytes.max(Limits::default().body_bytes);
        Self {
            requests: Arc::new(Semaphore::new(limits.requests)),
            max_requests: limits.requests,
            memory: Arc::new(Semaphore::new((scale * 8).min(Semaphore::MAX_PERMITS))),
            max_bytes: limits.body_bytes,
            max_values: scale * 4 / BYTES_A_VALUE,
            timeout: limits.client_timeout,
        }
    }

    /// Reads a body. The request counts only once that is done, or slow clients could take every place.
    pub(super) async fn admit(&self, body: Body) -> Result<(Bytes, Room), Refusal> {
        let mut memory = None;
        let read = deadline::within(self.timeout, &mut pin!(self.read(body, &mut memory))).await;
        let bytes = read.ok_or_else(|| {
            let why = format!("The body did not arrive within {:?}. Send it faster.", self.timeout);
            Refusal::new(StatusCode::REQUEST_TIMEOUT, why)
        })??;
        let values = if bytes.len() > FEW_VALUES { count_values(&bytes) } else { 0 };
        if values > self.max_values {
            return Err(too_large(self.max_values, "JSON values, of which an object is four"));
        }
        if values > FEW_VALUES {
            self.reserve(values * BYTES_A_VALUE, &mut memory)?;
        }
        let request = self.requests.clone().try_acquire_owned().map_err(|_| {
            Refusal::busy(&format!("The server is at its limit of {} requests.", self.max_requests))
        })?;
        Ok((bytes, Room { _request: Arc::new(request), memory: memory.map(Arc::new) }))
    }

    /// Completes when no handler is running.
    pub(super) async fn idle(&self) {
        let all = u32::try_from(self.max_requests).unwrap_or(u32::MAX);
        drop(self.requests.acquire_many(all).await);
    }

    async fn read(
        &self,
        body: Body,
        memory: &mut Option<OwnedSemaphorePermit>,
    ) -> Result<Bytes, Refusal> {
        if body.size_hint().lower() > self.max_bytes as u64 {
            return Err(too_large(self.max_bytes, "bytes"));
        }
        let expected = body.size_hint().exact();
        let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|error| {
                Refusal::new(StatusCode::BAD_REQUEST, format!("The body is cut short: {error}."))
            })?;
            let length = bytes.len() + chunk.len();
            if length > self.max_bytes {
                return Err(too_large(self.max_bytes, "bytes"));
            }
            if length > SMALL_BYTES {
                self.reserve(chunk.len(), memory)?;
            }
            // Nearly every body comes in one piece, which need not be copied.
            if bytes.is_empty() && expected == Some(chunk.len() as u64) {
                return Ok(chunk);
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes.into())
    }

    fn reserve(
        &self,
        bytes: usize,
        held: &mut Option<OwnedSemaphorePermit>,
    ) -> Result<(), Refusal> {
        let more = u32::try_from(bytes)
            .ok()
            .and_then(|bytes| self.memory.clone().try_acquire_many_owned(bytes).ok())
            .ok_or_else(|| Refusal::busy("The server has no room for another large request."))?;
        match held {
            Some(held) => held.merge(more),
            None => *held = Some(more),
        }
        Ok(())
    }
}

fn too_large(limit: usize, unit: &str) -> Refusal {
    let why = format!("The request is over the limit of {limit} {unit}. Send less in each call.");
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, why)
}

/// About how many values `json` has, without building them.
fn count_values(json: &[u8]) -> usize {
    let (mut count, mut in_string, mut bytes) = (1, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b',' | b'[' if !in_string => count += 1,
            // With the comma before it, an object counts as four: it has a table of its own.
            b'{' if !in_string => count += 3,
            _ => {}
        }
    }
    count
}
