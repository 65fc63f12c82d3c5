//! Our reading of HTTP and JSON-RPC against rmcp's, with the same app behind both.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use mcpane::axum::Router;
use mcpane::{App, Call, Content, Reply, Resource, State, Tool, ToolError, View};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{Client, messages, post};

const MODERN: &str = "2026-07-28";
const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

#[derive(Deserialize, JsonSchema)]
struct Number {
    #[schemars(range(max = 9))]
    n: u8,
}

#[derive(Deserialize, JsonSchema)]
struct Routed {
    #[schemars(extend("x-mcp-header" = "N"))]
    n: u8,
}

fn app(runs: Arc<AtomicU32>) -> App {
    async fn rich(runs: State<Arc<AtomicU32>>, Number { n }: Number) -> Reply<Vec<f64>> {
        runs.fetch_add(1, Ordering::Relaxed);
        Reply::new(vec![n.into(), 0.1])
            .content(Content::image("image/png", [1]))
            .content(Content::audio("audio/wav", [2]))
            .content(Content::link("app://text", "text"))
            .content(Content::text_resource("app://a", "text/plain", "\"\n"))
            .content(Content::binary_resource("app://b", "a/b", [3]))
            .view_data("only", "é")
    }
    async fn steps(call: Call) {
        call.progress(1.0, None).await;
        tokio::task::yield_now().await;
        call.progress_with(1.5, 2.0, "a\nb").await;
    }
    async fn crash() {
        std::panic::resume_unwind(Box::new(()))
    }
    let view = View::html("v", "<p>\"é\u{2028}\\\n").connect_to("https://a.example");
    App::new("app")
        .state(runs)
        .tool(Tool::new("rich", rich).view(view))
        .tool(Tool::new("echo", async |arguments: Value| arguments))
        .tool(Tool::new("steps", steps))
        .tool(Tool::new("crash", crash))
        .tool(Tool::new("fail", async || Err::<(), _>(ToolError::invalid("n", "is odd"))))
        .tool(Tool::new("routed", async |Routed { n }| n))
        .resource(Resource::text("app://text/é", "Text."))
        .resource(Resource::new("app://bytes/{n}", async |Number { n }| vec![n]))
}

fn stock(app: App) -> Client {
    let handler = mcpane::rmcp3::handler(app).unwrap();
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_allowed_origins(["http://localhost:8080"]);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);
    Client(Router::new().route_service("/mcp", service))
}

#[derive(Clone, Debug)]
enum Change {
    /// The header's lines, in place of what it had.
    Header(&'static str, Vec<&'static str>),
    /// The value at a path, or with `None` its absence.
    Field(Vec<&'static str>, Option<Value>),
    /// A replacement in the body's text, for what a `Value` cannot hold.
    Text(&'static str, &'static str),
}

fn changes() -> Vec<Change> {
    let mut all = Vec::new();
    for (name, values) in [
        ("host", vec!["other.example", "127.0.0.1"]),
        ("origin", vec!["https://other.example", "http://localhost:8080", "null"]),
        ("content-type", vec!["text/plain", "application/json; charset=utf-8"]),
        (
            "accept",
            vec![
                "application/json;q=0, text/event-stream",
                "text/event-stream;q=1, application/json",
            ],
        ),
        ("mcp-protocol-version", vec![MODERN, "2025-06-18", "2025-01-01", "2099-01-01", "", "é"]),
        ("mcp-method", vec!["tools/call", "resources/read", "tools/list", ""]),
        ("mcp-name", vec!["echo", "=?base64?cmljaA==?=", "=?base64?!?=", "é", ""]),
        ("mcp-param-n", vec!["1", "2"]),
        ("mcp-session-id", vec!["old"]),
    ] {
        all.extend(values.iter().map(|value| Change::Header(name, vec![value])));
        if name.starts_with("mcp-") {
            all.push(Change::Header(name, vec![]));
        }
    }
    all.push(Change::Header("mcp-protocol-version", vec![MODERN, "2025-11-25"]));
    all.push(Change::Header("mcp-session-id", vec!["a", "b"]));
    let param = |key| vec!["params", key];
    let meta = |key| vec!["params", "_meta", key];
    let mut paths =
        ["jsonrpc", "id", "method", "params", "result", "error"].map(|key| vec![key]).to_vec();
    paths.extend(
        ["name", "uri", "arguments", "_meta", "requestState", "inputResponses", "task"].map(param),
    );
    paths.extend([VERSION, CAPABILITIES, "progressToken", "other"].map(meta));
    paths.extend(
        ["io.modelcontextprotocol/clientInfo", "io.modelcontextprotocol/logLevel"].map(meta),
    );
    let values =
        json!([null, -7, 1.5, u64::MAX, "", "\"é", MODERN, "2025-11-25", [], {}, {"n": 10}]);
    for path in paths {
        let values = values.as_array().unwrap().iter().cloned().map(Some).chain([None]);
        // To us a null is the field's absence; `requests.rs` has what else we take and rmcp does not.
        let values = values.filter(|value| *value != Some(Value::Null) || path == ["id"]);
        all.extend(values.map(|value| Change::Field(path.clone(), value)));
    }
    all.extend([
        Change::Text(r#""name":"#, r#""name":"echo","name":"#),
        Change::Text(r#""id":"#, r#""id":2,"id":"#),
        Change::Text(r#""n":"#, r#""n":2,"n":"#),
        Change::Text(r#""_meta":{"#, r#""_meta":{"progressToken":1,"progressToken":2,"#),
        Change::Text("tools/", r"tools\/"),
        Change::Text("rich", r"\u0072ich"),
        Change::Text(r#""n":1"#, r#""n":1e999"#),
        Change::Text("{", " \n{"),
        Change::Text("{", "[{"),
    ]);
    all
}

type Target = (&'static str, String);

fn request(
    (method, name): &Target,
    version: Option<&str>,
    changes: &[Change],
) -> (Vec<(&'static str, String)>, String) {
    let mut params = match *method {
        "tools/call" => json!({"name": name, "arguments": {"n": 1}}),
        _ => json!({"uri": name}),
    };
    params["_meta"] = json!({"progressToken": "p"});
    let mut headers = Vec::from_iter(version.map(|own| ("mcp-protocol-version", own.to_owned())));
    if version == Some(MODERN) {
        (params["_meta"][VERSION], params["_meta"][CAPABILITIES]) = (json!(MODERN), json!({}));
        let name = name.replace("app://text/é", "=?base64?YXBwOi8vdGV4dC/DqQ==?=");
        headers.extend([("mcp-method", (*method).to_owned()), ("mcp-name", name)]);
    }
    let mut body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    for change in changes {
        match change {
            Change::Header(name, values) => {
                headers.retain(|(own, _)| own != name);
                headers.extend(values.iter().map(|value| (*name, (*value).to_owned())));
            }
            Change::Field(path, value) => {
                let (key, parents) = path.split_last().unwrap();
                let parent = parents.iter().try_fold(&mut body, |at, key| at.get_mut(key));
                match (parent.and_then(Value::as_object_mut), value) {
                    (Some(parent), Some(value)) => {
                        drop(parent.insert((*key).into(), value.clone()))
                    }
                    (Some(parent), None) => drop(parent.remove(*key)),
                    (None, _) => {}
                }
            }
            Change::Text(..) => {}
        }
    }
    let body = changes.iter().fold(body.to_string(), |text, change| match change {
        Change::Text(old, new) => text.replacen(old, new, 1),
        _ => text,
    });
    (headers, body)
}

#[tokio::test]
async fn the_endpoint_accepts_refuses_and_answers_as_rmcp_does() {
    let runs = [(); 2].map(|()| Arc::new(AtomicU32::new(0)));
    let (ours, theirs) = (Client::new(app(runs[0].clone())), stock(app(runs[1].clone())));
    let tools = ["rich", "echo", "steps", "crash", "fail", "routed", "none"];
    let view = ours.view_uri(0).await;
    let uris = [
        &view,
        "ui://app/v-0123456789abcdef.html",
        "app://text/é",
        "app://bytes/1",
        "app://bytes/x",
        "app://none",
    ];
    let targets: Vec<Target> = (tools.iter().map(|name| ("tools/call", (*name).into())))
        .chain(uris.iter().map(|uri| ("resources/read", (*uri).into())))
        .collect();
    let versions = vec![None, Some("2025-11-25"), Some(MODERN)];

    let mut cases = Vec::new();
    for version in &versions {
        cases.extend(targets.iter().map(|target| (target.clone(), *version, vec![])));
        for target in [&targets[0], &targets[tools.len()]] {
            cases.extend(changes().into_iter().map(|one| (target.clone(), *version, vec![one])));
        }
    }
    let mixed = (select(targets), select(versions), prop::collection::vec(select(changes()), 1..4));
    let mut seeded = TestRunner::deterministic();
    cases.extend((0..1000).map(|_| mixed.new_tree(&mut seeded).unwrap().current()));

    let (mut results, mut refusals) = (0, 0);
    for (target, version, changes) in cases {
        let (headers, body) = request(&target, version, &changes);
        let headers: Vec<_> = headers.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let ask = async |client: &Client, runs: &AtomicU32| {
            let (status, head, reply) = client.send_body(post(&headers), body.clone()).await;
            // Each side has its own words for a refusal.
            let reply = (status == 200).then(|| (head["content-type"].clone(), messages(&reply)));
            (status, reply, runs.swap(0, Ordering::Relaxed))
        };
        let (got, expected) = (ask(&ours, &runs[0]).await, ask(&theirs, &runs[1]).await);
        let has_result = |(_, reply, _): &(_, Option<(_, Vec<Value>)>, _)| {
            reply.as_ref().is_some_and(|(_, all)| all.iter().any(|own| own.get("result").is_some()))
        };
        let is_in_headers = matches!(changes[..], [] | [Change::Header(..)]);
        if has_result(&got) || is_in_headers && got.0 == 200 {
            assert_eq!(got, expected, "{headers:?} {body}");
        } else {
            // We may refuse a malformed body that rmcp takes, and each side has its own words for that.
            assert!(got.2 == 0 && !(is_in_headers && has_result(&expected)), "{headers:?} {body}");
        }
        *(if got.0 == 200 { &mut results } else { &mut refusals }) += 1;
    }
    assert!(results > 1000 && refusals > 1000, "{results} results, {refusals} refusals");
}
