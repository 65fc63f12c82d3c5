//! HTTP with SSE, the transport of 2024: one stream from the server, which first says where to post.

use futures_util::StreamExt;
use reqwest::Method;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;

use super::endpoint::{Endpoint, media_type};
use super::events;
use crate::{Error, Result};

/// The first event is sent at once, so a stream without it is of another kind.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(10);

pub(crate) struct Legacy {
    endpoint: Endpoint,
    messages: Url,
    _reading: DropGuard,
}

impl Legacy {
    pub(super) async fn open(endpoint: Endpoint) -> Result<Self> {
        let unnamed = || {
            Error::BadAnswer("The server's event stream named no endpoint. Check the URL.".into())
        };
        let opening = async {
            let request = endpoint.start(Method::GET, &endpoint.url, HeaderMap::new()).await;
            let response = endpoint.send(request.header(ACCEPT, events::MEDIA_TYPE)).await?;
            if !response.status().is_success() || media_type(&response) != events::MEDIA_TYPE {
                return Err(endpoint.refusal(response.status(), &endpoint.body(response).await?));
            }
            let mut events = events::read(&endpoint, response);
            loop {
                let event = events.next().await.ok_or_else(unnamed)??;
                if event.event.as_deref() == Some("endpoint") {
                    return Ok((events, event.data.unwrap_or_default()));
                }
            }
        };
        let patience = PATIENCE.min(endpoint.inbox.limits.request_timeout / 2);
        let (mut events, place) = timeout(patience, opening).await.map_err(|_| unnamed())??;
        // Requests carry keys, which are for the configured origin alone.
        let messages = endpoint
            .url
            .join(place.trim())
            .ok()
            .filter(|url| url.origin() == endpoint.url.origin());
        let elsewhere = "The server's event stream names an endpoint on another origin, which gets none of your keys.";
        let messages = messages.ok_or_else(|| Error::Config(elsewhere.into()))?;

        let (inbox, stop) = (endpoint.inbox.clone(), CancellationToken::new());
        let legacy = Self { endpoint, messages, _reading: stop.clone().drop_guard() };
        tokio::spawn(async move {
            let reading = async {
                while let Some(event) = events.next().await.transpose()? {
                    events::message(&event).inspect(|message| inbox.receive(message, None));
                }
                Ok(())
            };
            let ended: Result<()> = tokio::select! {
                () = stop.cancelled() => return,
                _ = inbox.ended.wait() => return,
                ended = reading => ended,
            };
            let why = ended.map_or_else(
                |error| error.to_string(),
                |()| "The server closed its event stream.".into(),
            );
            inbox.end(Error::Unreachable(why));
        });
        Ok(legacy)
    }

    pub async fn post(&self, message: String, headers: HeaderMap) -> Result<()> {
        let request = self.endpoint.start(Method::POST, &self.messages, headers).await;
        let response = self
            .endpoint
            .send(request.header(CONTENT_TYPE, "application/json").body(message))
            .await?;
        match response.status() {
            status if status.is_success() => Ok(()),
            status => Err(self.endpoint.refusal(status, &self.endpoint.body(response).await?)),
        }
    }
}
