//! A server whose every reply is scripted.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use mcpane_client::{Client, Connector, Options, Peer, Result, ServerConfig, Setup};
use serde_json::{Value, json};

struct Silent;
impl Peer for Silent {}

pub async fn connect(config: ServerConfig) -> Result<Client> {
    let mut setup = Setup::new("test", "1");
    setup.limits.task_timeout = std::time::Duration::from_secs(1);
    Connector::new(config, setup, Silent).connect().await
}

pub async fn call(client: &Client) -> Result<Value> {
    let mut options = Options::default();
    options.tool = Some(json!({"name": "run"}));
    client.complete("tools/call", json!({"name": "run"}), &options).await
}

pub fn reply(request: &Value, result: Value) -> Response {
    let body = json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string();
    ([(header::CONTENT_TYPE, "application/json"), ("mcp-session-id".parse().unwrap(), "one")], body)
        .into_response()
}

/// Serves the older era. `script` gets each request after the handshake, and how many of its method came before.
pub async fn serve(
    script: impl Fn(&Value, usize) -> Response + Clone + Send + Sync + 'static,
) -> ServerConfig {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let answer = move |headers: HeaderMap, body: String| {
        let request: Value = serde_json::from_str(&body).unwrap_or_default();
        let mut seen = seen.lock().unwrap();
        let earlier = seen.iter().filter(|method| **method == request["method"]).count();
        seen.push(request["method"].clone());
        std::future::ready(match request["method"].as_str() {
            _ if !headers.contains_key(header::USER_AGENT) => StatusCode::FORBIDDEN.into_response(),
            Some("initialize") => {
                reply(&request, json!({"protocolVersion": "2025-11-25", "capabilities": {}}))
            }
            _ if request["id"].is_null() => StatusCode::ACCEPTED.into_response(),
            _ => script(&request, earlier),
        })
    };
    let socket = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp?api_key=made-up-key", socket.local_addr().unwrap());
    tokio::spawn(axum::serve(socket, Router::new().fallback(answer)).into_future());
    ServerConfig::url(url).protocol("2025-11-25")
}
