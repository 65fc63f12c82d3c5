use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use mcpane_client::{Client, Error, List};
use serde_json::{Value, json};

use crate::scripted::{call, connect, reply, serve};

async fn client(
    script: impl Fn(&Value, usize) -> Response + Clone + Send + Sync + 'static,
) -> Client {
    connect(serve(script).await).await.unwrap()
}

fn busy() -> Response {
    (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "0")]).into_response()
}

#[tokio::test]
async fn broken_unicode_is_delivered_and_broken_json_fails_its_call() {
    let client = client(|request, earlier| {
        let text: &[u8] = [&b"\"\\ud83d \xff\""[..], b"NaN"][earlier];
        let start = format!(r#"data: {{"jsonrpc":"2.0","id":{},"result":{{"text":"#, request["id"]);
        (
            [(header::CONTENT_TYPE, "text/event-stream")],
            [start.as_bytes(), text, b"}}\n\n"].concat(),
        )
            .into_response()
    })
    .await;
    assert_eq!(call(&client).await.unwrap(), json!({"text": "\u{fffd} \u{fffd}"}));
    assert!(call(&client).await.unwrap_err().to_string().contains("not valid JSON-RPC"));
}

#[tokio::test]
async fn a_busy_server_gets_a_read_again_and_a_call_once() {
    let client = client(|request, earlier| {
        if earlier == 0 { busy() } else { reply(request, json!({"tools": [], "earlier": earlier})) }
    })
    .await;
    assert_eq!(client.list(List::Tools, 9).await, Ok(vec![]));
    assert!(matches!(call(&client).await, Err(Error::Interrupted(..))));
    assert_eq!(call(&client).await.unwrap()["earlier"], 1);
}

#[tokio::test]
async fn a_stale_session_is_renewed_and_puts_the_tools_in_doubt() {
    let client =
        client(|request, earlier| match request["method"] == "tools/call" && earlier == 0 {
            true => (StatusCode::BAD_REQUEST, "Bad Request: No valid session ID provided")
                .into_response(),
            false => reply(request, json!({"tools": []})),
        })
        .await;
    client.list(List::Tools, 9).await.unwrap();
    assert!(!client.tools_are_stale());
    assert_eq!(call(&client).await, Err(Error::Restarted));
    assert!(client.tools_are_stale());
    assert_eq!(call(&client).await, Ok(json!({"tools": []})));
}

#[tokio::test]
async fn a_task_outlasts_a_busy_server_but_not_its_limit() {
    let client = client(|request, earlier| match (request["method"].as_str(), earlier) {
        (Some("tasks/get"), 0..5) => busy(),
        (Some("tasks/get"), 5) => {
            reply(request, json!({"status": "completed", "result": {"done": true}}))
        }
        _ => reply(
            request,
            json!({"resultType": "task", "taskId": "t", "status": "working", "pollIntervalMs": 50}),
        ),
    })
    .await;
    assert_eq!(call(&client).await, Ok(json!({"done": true})));
    assert!(call(&client).await.unwrap_err().to_string().contains("did not end within 1s"));
}

#[tokio::test]
async fn an_empty_cursor_is_followed_once_and_endless_pages_are_refused() {
    let client = client(|request, earlier| {
        let page = match request["method"].as_str().unwrap() {
            "tools/list" => json!({"tools": [{"name": earlier}], "nextCursor": ""}),
            "prompts/list" => json!({"prompts": [{"name": "same"}], "nextCursor": ""}),
            _ => json!({"resources": [], "nextCursor": earlier.to_string()}),
        };
        reply(request, page)
    })
    .await;
    assert_eq!(client.list(List::Tools, 9).await, Ok(vec![json!({"name": 0}), json!({"name": 1})]));
    assert_eq!(client.list(List::Prompts, 9).await, Ok(vec![json!({"name": "same"})]));
    assert!(client.list(List::Resources, 9).await.unwrap_err().to_string().contains("never end"));
}

#[tokio::test]
async fn a_refusal_gives_its_reason_with_the_key_masked() {
    let client = client(|_, _| {
        (StatusCode::FORBIDDEN, r#"{"message": "made-up-key has expired"}"#).into_response()
    })
    .await;
    assert_eq!(
        call(&client).await.unwrap_err().to_string(),
        "The server answered 403 Forbidden: [hidden] has expired."
    );
}

#[tokio::test]
async fn a_page_that_must_be_visited_is_named() {
    let client = client(|request, _| {
        let error = json!({"code": -32042, "message": "Pay first.", "data": {"elicitations": [{"url": "https://example.com/pay"}]}});
        let body = json!({"jsonrpc": "2.0", "id": request["id"], "error": error}).to_string();
        ([(header::CONTENT_TYPE, "application/json")], body).into_response()
    })
    .await;
    assert!(
        call(&client).await.unwrap_err().to_string().contains("Finish at https://example.com/pay")
    );
}
