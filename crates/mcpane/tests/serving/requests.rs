//! Requests as real clients write them.

use mcpane::{App, Tool};
use serde_json::{Value, json};

use crate::client::{Client, message, post, text};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Note {
    #[serde(default)]
    count: u8,
    #[serde(default)]
    text: String,
}

fn client() -> Client {
    Client::new(
        App::new("app")
            .tool(Tool::new("note", async |Note { count, text }| format!("{count}{text}"))),
    )
}

#[tokio::test]
async fn ordinary_spellings_of_a_call_are_taken() {
    for (arguments, expected) in
        [("null", "0"), (r#"{"count":3.0}"#, "3"), (r#"{"text":"a\ud83d"}"#, "0a\u{fffd}")]
    {
        let body = message("tools/call", json!({"name": "note", "arguments": "HERE"}))
            .replace("\"HERE\"", arguments);
        let (.., answer) = client().send_body(post(&[("accept", "*/*")]), body).await;
        assert_eq!(text(&serde_json::from_slice::<Value>(&answer).unwrap()["result"]), expected);
    }
}

#[tokio::test]
async fn a_batch_is_answered_in_the_one_version_that_has_them() {
    let call = |id| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "note", "arguments": {"count": id}}});
    let batch =
        json!([call(1), {"jsonrpc": "2.0", "method": "notifications/initialized"}, 5, call(2)])
            .to_string();
    let (status, _, body) =
        client().send_body(post(&[("mcp-protocol-version", "2025-03-26")]), batch.clone()).await;
    let [first, fault, second]: [Value; 3] = serde_json::from_slice(&body).unwrap();
    assert_eq!((status, text(&first["result"]), text(&second["result"])), (200, "1", "2"));
    assert_eq!(fault["error"]["code"], -32600);
    assert_eq!(
        client().send_body(post(&[("mcp-protocol-version", "2025-06-18")]), batch).await.0,
        400
    );
}

#[tokio::test]
async fn an_app_with_no_version_is_named_by_what_it_offers() {
    let version = async |client: Client| {
        client.old("initialize", json!({})).await["result"]["serverInfo"]["version"].take()
    };
    assert_eq!(version(client()).await, version(client()).await);
    assert_ne!(version(client()).await, version(Client::new(App::new("app"))).await);
}
