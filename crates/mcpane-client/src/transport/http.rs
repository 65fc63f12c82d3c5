//! Streamable HTTP.

use std::sync::Mutex;
use std::time::Duration;

use futures_util::StreamExt;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde_json::Value;
use tokio::time::sleep;

use super::endpoint::{Endpoint, cut, media_type};
use super::events;
use crate::{Error, Result, locked};

const SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
const MOST_FAILED_RESUMES: u32 = 5;

pub(crate) struct Http {
    endpoint: Endpoint,
    session: Mutex<Option<HeaderValue>>,
}

/// Where a stream can be taken up again.
pub(crate) struct LastEvent {
    id: HeaderValue,
    session: Option<HeaderValue>,
}

impl Http {
    pub(super) fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, session: Mutex::default() }
    }

    pub fn session(&self) -> Option<HeaderValue> {
        locked(&self.session).clone()
    }

    async fn start(&self, method: Method, mut headers: HeaderMap) -> (RequestBuilder, bool) {
        // Only `initialize` has no version, and it begins a new session.
        let session = self.session().filter(|_| headers.contains_key("mcp-protocol-version"));
        let has_session = session.is_some();
        headers.extend(session.map(|session| (SESSION, session)));
        let request = self.endpoint.start(method, &self.endpoint.url, headers).await;
        (request.header(ACCEPT, "application/json, text/event-stream"), has_session)
    }

    /// Sends a message, and puts what comes back in the inbox.
    pub async fn post(
        &self,
        message: String,
        headers: HeaderMap,
        asked: Option<u64>,
    ) -> Result<()> {
        let Self { endpoint, .. } = self;
        let (request, has_session) = self.start(Method::POST, headers.clone()).await;
        let response =
            endpoint.send(request.header(CONTENT_TYPE, "application/json").body(message)).await?;
        let (status, kind) = (response.status(), media_type(&response));
        if !status.is_success() {
            return Err(self.refused(status, &endpoint.body(response).await?, has_session, asked));
        }
        if !headers.contains_key("mcp-protocol-version") {
            *locked(&self.session) = response.headers().get(SESSION).cloned();
        }
        let Some(asked) = asked else { return Ok(()) };
        match kind.as_str() {
            events::MEDIA_TYPE => return self.follow(response, headers, asked).await,
            "application/json" => {
                endpoint.inbox.receive(&endpoint.body(response).await?, Some(asked))
            }
            _ if status == StatusCode::OK => {
                let why = format!(
                    "The server answered with {kind:?}, not MCP. Check the URL; most end in /mcp."
                );
                return Err(Error::BadAnswer(why));
            }
            _ => {}
        }
        Err(Error::BadAnswer(
            "The server's reply held no answer, though the request may have run.".into(),
        ))
    }

    fn refused(
        &self,
        status: StatusCode,
        body: &[u8],
        has_session: bool,
        asked: Option<u64>,
    ) -> Error {
        // The spec has 404 for a session that is gone. The official SDK's examples, and their copies, have 400.
        let words = self.endpoint.answered(status, body).to_lowercase();
        let blames_session = ["session", "not initialized"].iter().any(|sign| words.contains(sign));
        if has_session
            && (status == StatusCode::NOT_FOUND
                || status == StatusCode::BAD_REQUEST && blames_session)
        {
            return Error::Restarted;
        }
        let parsed: Value = serde_json::from_slice(body).unwrap_or_default();
        if asked.is_some() && parsed["jsonrpc"] == "2.0" {
            self.endpoint.inbox.receive(body, asked);
        }
        self.endpoint.refusal(status, body)
    }

    /// Reads a request's stream until its answer comes. A server may close the stream after an event with an
    /// id, and go on when it is asked to.
    async fn follow(&self, response: Response, headers: HeaderMap, asked: u64) -> Result<()> {
        let (mut last, mut pause, mut failures) = (None, Duration::from_secs(1), 0);
        let mut opened = Ok(response);
        loop {
            let before = last.as_ref().map(|last: &LastEvent| last.id.clone());
            let ended = match opened {
                Ok(response) => self.read(response, Some(asked), &mut last, &mut pause).await,
                Err(error) => Err(error),
            };
            let error = ended.err().unwrap_or_else(|| cut("the stream ended with no answer"));
            let may_pass = matches!(error, Error::Interrupted(..) | Error::Unreachable(_));
            failures = if before == last.as_ref().map(|last| last.id.clone()) && before.is_some() {
                failures + 1
            } else {
                0
            };
            if !self.endpoint.inbox.awaits(asked) || !may_pass || last.is_none() {
                return Err(error);
            }
            sleep(pause).await;
            opened = match self.open_stream(headers.clone(), last.as_ref()).await {
                Ok(Some(response)) => Ok(response),
                Err(passing @ (Error::Interrupted(..) | Error::Unreachable(_)))
                    if failures < MOST_FAILED_RESUMES =>
                {
                    Err(passing)
                }
                // Whatever the cause, it must not read as a call that was never run.
                _ => return Err(cut("the stream could not be resumed")),
            };
        }
    }

    /// `None` if the server has no such stream.
    async fn open_stream(
        &self,
        mut headers: HeaderMap,
        last: Option<&LastEvent>,
    ) -> Result<Option<Response>> {
        let last = last.filter(|last| last.session == self.session());
        headers
            .extend(last.map(|last| (HeaderName::from_static("last-event-id"), last.id.clone())));
        let response = self.endpoint.send(self.start(Method::GET, headers).await.0).await?;
        match response.status() {
            status if status.is_success() && media_type(&response) == events::MEDIA_TYPE => {
                Ok(Some(response))
            }
            StatusCode::METHOD_NOT_ALLOWED => Ok(None),
            _ if self.session().is_none() => Ok(None),
            status => Err(self.endpoint.refusal(status, &[])),
        }
    }

    async fn read(
        &self,
        response: Response,
        asked: Option<u64>,
        last: &mut Option<LastEvent>,
        pause: &mut Duration,
    ) -> Result<()> {
        let (mut events, session) = (events::read(&self.endpoint, response), self.session());
        while let Some(event) = events.next().await.transpose()? {
            if let Some(id) = event.id.as_deref().and_then(|id| HeaderValue::try_from(id).ok()) {
                *last = Some(LastEvent { id, session: session.clone() })
                    .filter(|last| !last.id.is_empty());
            }
            if let Some(milliseconds) = event.retry {
                *pause = Duration::from_millis(milliseconds.clamp(10, 60_000));
            }
            if let Some(message) = events::message(&event) {
                self.endpoint.inbox.receive(message, asked);
            }
        }
        Ok(())
    }

    /// Reads the older era's stream of messages from the server, and says whether it may be opened again.
    pub async fn listen(&self, headers: HeaderMap, last: &mut Option<LastEvent>) -> bool {
        match self.open_stream(headers, last.as_ref()).await {
            Ok(Some(response)) => {
                drop(self.read(response, None, last, &mut Duration::default()).await)
            }
            Ok(None) => return false,
            Err(_) => *last = None,
        }
        true
    }

    pub async fn close(&self, headers: HeaderMap) {
        if let (request, true) = self.start(Method::DELETE, headers).await {
            drop(request.timeout(Duration::from_secs(1)).send().await);
        }
    }
}
