//! Limits on a request. Time passes on tokio's paused clock.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use mcpane::axum::body::{Body, Bytes};
use mcpane::{App, Call, Limits, Resource, State, Tool};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::client::{Client, message, messages, post, text};

const SECOND: Duration = Duration::from_secs(1);

fn app(limits: Limits) -> App {
    App::new("app")
        .limits(limits)
        .tool(Tool::new("echo", async |arguments: Value| arguments))
        .tool(Tool::new("hang", pending::<()>))
        .tool(Tool::new("slow", async || sleep(40 * SECOND).await))
        .resource(Resource::new("app://hang/{x}", pending::<String>))
}

/// Parameters for the direct path, and the same with a field that sends them to rmcp.
fn on_both_paths(params: Value) -> [Value; 2] {
    let mut unusual = params.clone();
    unusual["unknown"] = 1.into();
    [params, unusual]
}

fn endless(chunks: impl IntoIterator<Item = Bytes, IntoIter: Send + 'static>) -> Body {
    Body::from_stream(stream::iter(chunks).chain(stream::pending()).map(Ok::<_, Infallible>))
}

#[tokio::test(start_paused = true)]
async fn a_body_that_is_too_large_slow_deep_or_malformed_is_refused() {
    let client = Client::new(app(Limits::default().body_bytes(2 << 20)));
    let echo = |json: String| {
        let template = message("tools/call", json!({"name": "echo", "arguments": {"a": "HERE"}}));
        Body::from(template.replace("\"HERE\"", &json))
    };
    for (body, expected, words) in [
        (echo(format!("\"{}\"", "\\\",".repeat(600_000))), 200, "This is shortened"),
        (echo(format!("\"{}\"", "a".repeat(2 << 20))), 413, "limit of 2097152 bytes"),
        (endless(std::iter::repeat(Bytes::from(vec![b' '; 1 << 16]))), 413, "bytes"),
        (echo(format!("[{}0]", "0,".repeat(600_000))), 413, "JSON values"),
        (endless([Bytes::from("{")]), 408, "within 75s"),
        (echo("[".repeat(10_000) + &"]".repeat(10_000)), 200, "recursion limit"),
        (echo("nul".into()), 400, "is not JSON"),
    ] {
        let (status, _, answer) = client.send_body(post(&[]), body).await;
        let answer = String::from_utf8_lossy(&answer);
        assert!(status == expected && answer.contains(words), "{status} {answer:.200}");
    }
}

#[tokio::test(start_paused = true)]
async fn stalled_uploads_crowd_out_other_large_requests_but_no_small_one() {
    let client = Arc::new(Client::new(app(Limits::default().requests(1))));
    let chunk = Bytes::from(vec![b' '; 16 << 20]);
    for _ in 0..8 {
        let (client, body) = (client.clone(), endless([chunk.clone()]));
        tokio::spawn(async move { client.send_body(post(&[]), body).await });
    }
    let echo = async |bytes| {
        let params = json!({"name": "echo", "arguments": {"a": "a".repeat(bytes)}});
        client.send(post(&[]), "tools/call", params).await.0
    };
    sleep(SECOND).await;
    assert_eq!((echo(100_000).await, echo(100).await), (503, 200));
    sleep(75 * SECOND).await;
    assert_eq!(echo(100_000).await, 200);
}

#[tokio::test(start_paused = true)]
async fn a_handler_keeps_its_place_after_its_client_has_gone_until_its_time_is_up() {
    let client = Client::new(app(Limits::default().requests(1)));
    for params in on_both_paths(json!({"name": "hang"})) {
        assert!(timeout(SECOND, client.old("tools/call", params)).await.is_err());
        sleep(290 * SECOND).await;
        let (status, headers, _) = client.send(post(&[]), "tools/list", json!({})).await;
        assert_eq!((status, headers["retry-after"].to_str().unwrap()), (503, "1"));
        sleep(20 * SECOND).await;
        assert_eq!(client.send(post(&[]), "tools/list", json!({})).await.0, 200);
    }
}

#[tokio::test(start_paused = true)]
async fn a_handler_that_is_out_of_time_is_told_and_its_caller_gets_an_error() {
    async fn tidy(call: Call, is_tidy: State<Arc<AtomicBool>>) {
        call.cancelled().await;
        is_tidy.store(true, Ordering::Relaxed);
    }
    let is_tidy = Arc::new(AtomicBool::new(false));
    let app = app(Limits::default().call_timeout(5 * SECOND)).state(is_tidy.clone());
    let client = Client::new(app.tool(Tool::new("tidy", tidy).timeout(2 * SECOND)));
    for params in on_both_paths(json!({"name": "tidy"})) {
        let result = client.old("tools/call", params).await["result"].take();
        assert!(result["isError"] == true && text(&result).contains("limit of 2s"), "{result}");
        assert!(is_tidy.swap(false, Ordering::Relaxed));
    }
    let error = client.read("app://hang/1").await["error"].take();
    assert!(error["message"].as_str().unwrap().contains("limit of 5s"));
    let error = client.read(&format!("app://hang/{}", "a".repeat(9000))).await["error"].take();
    assert!(error["message"].as_str().unwrap().contains("no resource"));
}

#[tokio::test(start_paused = true)]
async fn a_slow_call_sends_a_comment_every_15_seconds_and_then_its_result() {
    let client = Client::new(app(Limits::default()));
    for params in on_both_paths(json!({"name": "slow"})) {
        let (_, headers, body) = client.send_body(post(&[]), message("tools/call", params)).await;
        assert_eq!(headers["content-type"], "text/event-stream");
        assert!(body.starts_with(b":\n\n:\n\ndata: ") && body.ends_with(b"\n\n"), "{body:?}");
        assert_eq!(text(&messages(&body)[0]["result"]), "Done.");
    }
}

#[tokio::test]
async fn a_limit_of_zero_stops_start_up_and_the_largest_ones_work() {
    let problem = app(Limits::default().requests(0)).router::<()>().unwrap_err();
    assert!(problem.to_string().contains("`requests` is zero"));
    let limits = Limits::default().requests(usize::MAX).body_bytes(usize::MAX);
    let client = Client::new(app(limits.call_timeout(Duration::MAX).keep_alive(Duration::MAX)));
    assert_eq!(text(&client.call("echo", json!({})).await), "{}");
}

#[tokio::test(start_paused = true)]
async fn small_bodies_that_are_large_once_parsed_count_as_large() {
    let client = Client::new(app(Limits::default()));
    let params = json!({"name": "hang", "arguments": {"rows": vec![json!({}); 5000]}});
    let body = Bytes::from(message("tools/call", params));
    assert!(body.len() < 16 << 10);
    let calls = (0..60).map(|_| client.send_body(post(&[]), body.clone()));
    let statuses: Vec<_> =
        futures_util::future::join_all(calls).await.iter().map(|own| own.0).collect();
    assert_eq!((statuses[0], statuses[59]), (200, 503));
}
