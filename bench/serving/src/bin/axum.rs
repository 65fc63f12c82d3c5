//! Bare axum: it reads the JSON and answers, with none of MCP's checks.

use std::sync::LazyLock;

use axum::body::Bytes;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::json;

static VIEW: LazyLock<String> = LazyLock::new(|| json!(mcpane_bench::view()).to_string());

#[derive(Deserialize)]
struct Request {
    id: u64,
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    name: Option<String>,
    uri: Option<String>,
    arguments: Option<mcpane_bench::Query>,
}

async fn answer(body: Bytes) -> impl IntoResponse {
    let Request { id, params } = serde_json::from_slice(&body).expect("the benchmark's request");
    let run = |query| match params.name.as_deref() {
        Some("get-orders") => json!(mcpane_bench::orders(query)),
        _ => json!(mcpane_bench::now(query)),
    };
    let reply = match params.arguments.map(run) {
        Some(now) => {
            let content = json!([{"type": "text", "text": now.to_string()}]);
            let result = format!(r#"{{"content":{content},"structuredContent":{now}}}"#);
            format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#)
        }
        None => {
            let uri = json!(params.uri);
            let start =
                format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{"contents":[{{"uri":{uri}"#);
            [&start, r#","text":"#, &VIEW, "}]}}"].concat()
        }
    };
    ([("content-type", "application/json")], reply)
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let router = axum::Router::new().route("/mcp", axum::routing::post(answer));
    mcpane_bench::serve(router.with_state(())).await
}
