//! Reads a stream of server-sent events, within the limit on a message.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use reqwest::Response;
use sse_stream::{Sse, SseStream};

use super::endpoint::{Endpoint, cut};
use crate::Result;
use crate::error::with_causes;

pub(super) const MEDIA_TYPE: &str = "text/event-stream";

pub(super) fn read(endpoint: &Endpoint, response: Response) -> BoxStream<'static, Result<Sse>> {
    // The parser has no limit of its own, so it is fed no more than one message between events.
    let most = endpoint.inbox.limits.message_bytes.saturating_add(1024);
    let (unparsed, too_large) = (Arc::new(AtomicUsize::new(0)), endpoint.too_large());
    let (fed, mut decoder) = (Arc::clone(&unparsed), encoding_rs::UTF_8.new_decoder());
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(with_causes(&error.without_url())))?;
        if fed.fetch_add(chunk.len(), Ordering::Relaxed) > most {
            return Err(io::Error::from(io::ErrorKind::FileTooLarge));
        }
        let mut text =
            String::with_capacity(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(&chunk, &mut text, false);
        Ok(axum::body::Bytes::from(text))
    });
    let events = SseStream::from_bytes_stream(chunks).map(move |event| {
        let is_over = unparsed.swap(0, Ordering::Relaxed) > most;
        event.map_err(|error| if is_over { too_large.clone() } else { cut(&error.to_string()) })
    });
    events.boxed()
}

/// The JSON-RPC message in an event, if it has one.
pub(super) fn message(event: &Sse) -> Option<&[u8]> {
    let is_message = matches!(event.event.as_deref(), None | Some("" | "message"));
    event.data.as_deref().filter(|data| is_message && !data.trim().is_empty()).map(str::as_bytes)
}
