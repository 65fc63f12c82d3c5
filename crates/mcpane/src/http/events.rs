//! A reply as a stream of events: for progress, and so that a proxy does not give up on a slow call.

use std::future::ready;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, Stream, StreamExt};
use tokio::time::timeout;

use crate::deadline;

const EVENT_STREAM: &str = "text/event-stream";
pub(super) const COMMENT: Bytes = Bytes::from_static(b":\n\n");

/// What `reply` gives, with a comment after each `interval` of silence.
pub(super) async fn keep_alive(
    mut reply: BoxFuture<'static, Response>,
    interval: Duration,
) -> Response {
    let events = match deadline::within(interval, &mut reply).await {
        Some(response) if !is_stream(&response) => return response,
        Some(response) => of(response),
        None => stream::once(ready(COMMENT)).chain(reply.map(of).flatten_stream()).boxed(),
    };
    response(stream::unfold(events, move |mut events| async move {
        Some((timeout(interval, events.next()).await.unwrap_or(Some(COMMENT))?, events))
    }))
}

pub(super) fn response(events: impl Stream<Item = Bytes> + Send + 'static) -> Response {
    let headers = [
        ("content-type", EVENT_STREAM),
        ("cache-control", "no-cache"),
        // Otherwise nginx holds the events back.
        ("x-accel-buffering", "no"),
    ];
    (headers, Body::from_stream(events.map(Ok::<_, axum::Error>))).into_response()
}

pub(super) fn event(json: &[u8]) -> Bytes {
    [b"data: ", json, b"\n\n"].concat().into()
}

/// The events of `response`. One that is JSON is a single event.
pub(super) fn of(response: Response) -> BoxStream<'static, Bytes> {
    if is_stream(&response) {
        return response.into_body().into_data_stream().filter_map(|own| ready(own.ok())).boxed();
    }
    let json = axum::body::to_bytes(response.into_body(), usize::MAX);
    stream::once(json).filter_map(|json| ready(json.ok().map(|json| event(&json)))).boxed()
}

fn is_stream(response: &Response) -> bool {
    response.headers().get(header::CONTENT_TYPE).is_some_and(|own| own == EVENT_STREAM)
}
