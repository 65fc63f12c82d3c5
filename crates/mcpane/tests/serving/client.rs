//! A client that writes its requests by hand.

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use mcpane::App;
use mcpane::axum::Router;
use mcpane::axum::body::{Body, Bytes, to_bytes};
use mcpane::axum::http::{HeaderMap, Request, request};
use serde_json::{Value, json};
use tower::ServiceExt;

pub struct Client(pub Router);

/// A well-formed POST, with `headers` in place of those of the same name.
pub fn post(headers: &[(&str, &str)]) -> request::Builder {
    let usual = [
        ("host", "localhost:3001"),
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
    ];
    let kept = usual.iter().filter(|(name, _)| headers.iter().all(|(own, _)| own != name));
    kept.chain(headers).fold(Request::post("/mcp"), |request, (name, value)| {
        request.header(*name, value.as_bytes())
    })
}

pub fn message(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

/// The head and the parameters of a request of 2026-07-28.
pub fn modern(method: &str, mut params: Value, capabilities: Value) -> (request::Builder, Value) {
    let mut request = post(&[("mcp-protocol-version", "2026-07-28"), ("mcp-method", method)]);
    if let Some(name) = ["name", "uri", "taskId"].iter().find_map(|key| params[key].as_str()) {
        request = request.header("mcp-name", name);
    }
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    });
    (request, params)
}

/// The messages of a reply, whether it is JSON or a stream of events.
pub fn messages(body: &[u8]) -> Vec<Value> {
    let lines = str::from_utf8(body).unwrap().lines();
    lines.filter_map(|line| line.trim_start_matches("data:").parse().ok()).collect()
}

impl Client {
    pub fn new(app: App) -> Self {
        Self(app.router().unwrap())
    }

    pub async fn send(
        &self,
        request: request::Builder,
        method: &str,
        params: Value,
    ) -> (u16, HeaderMap, Value) {
        let (status, headers, body) = self.send_body(request, message(method, params)).await;
        (status, headers, serde_json::from_slice(&body).unwrap_or_default())
    }

    pub async fn send_body(
        &self,
        request: request::Builder,
        body: impl Into<Body>,
    ) -> (u16, HeaderMap, Bytes) {
        let response = self.0.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap();
        let (head, body) = response.into_parts();
        (head.status.as_u16(), head.headers, to_bytes(body, usize::MAX).await.unwrap())
    }

    /// A request of the older era, with no version header and no capabilities.
    pub async fn old(&self, method: &str, params: Value) -> Value {
        self.send(post(&[]), method, params).await.2
    }

    /// A request of 2026-07-28 from a client that says nothing of views.
    pub async fn modern(&self, method: &str, params: Value) -> Value {
        let (request, params) = modern(method, params, json!({}));
        self.send(request, method, params).await.2
    }

    /// Shakes hands as the client `name`, and gives the session's id.
    pub async fn session(&self, name: &str, capabilities: Value) -> String {
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": {"name": name, "version": "1"}});
        self.send(post(&[]), "initialize", hello).await.1["mcp-session-id"].to_str().unwrap().into()
    }

    pub async fn in_session(&self, session: &str, method: &str, params: Value) -> Value {
        self.send(post(&[("mcp-session-id", session)]), method, params).await.2
    }

    /// The messages of a reply, as they come.
    pub async fn stream(
        &self,
        request: request::Builder,
        body: impl Into<Body>,
    ) -> BoxStream<'static, Value> {
        let response = self.0.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap();
        response
            .into_body()
            .into_data_stream()
            .flat_map(|chunk| stream::iter(messages(&chunk.unwrap())))
            .boxed()
    }

    pub async fn call(&self, name: &str, arguments: Value) -> Value {
        self.old("tools/call", json!({"name": name, "arguments": arguments})).await["result"].take()
    }

    pub async fn tool(&self, index: usize) -> Value {
        self.old("tools/list", json!({})).await["result"]["tools"][index].take()
    }

    pub async fn view_uri(&self, index: usize) -> String {
        self.tool(index).await["_meta"]["ui"]["resourceUri"].as_str().unwrap().to_owned()
    }

    pub async fn read(&self, uri: &str) -> Value {
        self.modern("resources/read", json!({"uri": uri})).await
    }
}

pub fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}
