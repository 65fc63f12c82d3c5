use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use futures_util::StreamExt;
use mcpane::{App, Call, State, Tool, ToolError};
use serde_json::{Value, json};

use crate::client::{Client, message, modern, post, text};
use crate::oauth::Issuer;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Sure {
    #[schemars(range(max = 3))]
    copies: Option<u64>,
}

async fn clear(call: Call, rows: State<Arc<AtomicU32>>, _: Value) -> Result<String, ToolError> {
    let Some(Sure { copies }) = call.ask(format!("Clear {} rows?", rows.load(Relaxed))).await?
    else {
        return Ok("Left.".into());
    };
    Ok(format!("Cleared {} with {copies:?}.", rows.swap(0, Relaxed)))
}

fn app() -> (App, Arc<AtomicU32>) {
    let rows = Arc::new(AtomicU32::new(5));
    let careless = async |call: Call| call.confirm("Sure?").await.unwrap_or(true);
    let app = App::new("app").state(rows.clone()).tool(Tool::new("clear", clear));
    (app.tool(Tool::new("careless", careless)), rows)
}

fn accepted(copies: u8) -> Value {
    json!({"action": "accept", "content": {"copies": copies}})
}

async fn round(client: &Client, bearer: &str, params: Value) -> Value {
    let (request, params) = modern("tools/call", params, json!({"elicitation": {}}));
    client.send(request.header("authorization", bearer), "tools/call", params).await.2
}

/// The call again, with `answer` to the one question of `asked`.
fn again(asked: &Value, answer: Value) -> Value {
    let key = asked["result"]["inputRequests"].as_object().unwrap().keys().next().unwrap();
    json!({"name": "clear", "inputResponses": {key: answer}, "requestState": asked["result"]["requestState"]})
}

#[tokio::test]
async fn an_answer_holds_only_for_the_words_that_the_user_saw() {
    let (app, rows) = app();
    let client = Client::new(app);
    let first = round(&client, "", json!({"name": "clear"})).await;
    let form = json!({"type": "object", "properties": {"copies": {"type": "integer", "minimum": 0, "maximum": 3}}});
    assert!(
        first["result"]["inputRequests"]
            .as_object()
            .unwrap()
            .values()
            .all(|own| own["params"]["requestedSchema"] == form)
    );
    assert_eq!(
        text(&round(&client, "", again(&first, json!({"action": "decline"}))).await["result"]),
        "Left."
    );
    let repeated = round(&client, "", again(&first, accepted(1))).await;
    assert!(repeated["error"]["message"].as_str().unwrap().contains("used already"));
    let first = round(&client, "", json!({"name": "clear"})).await;
    assert!(
        text(&round(&client, "", again(&first, accepted(4))).await["result"])
            .contains("must be at most 3")
    );
    let first = round(&client, "", json!({"name": "clear"})).await;
    rows.store(900, Relaxed);
    let second = round(&client, "", again(&first, accepted(1))).await;
    assert!(second.to_string().contains("Clear 900 rows?"), "{second}");
    assert_eq!(
        text(&round(&client, "", again(&second, accepted(1))).await["result"]),
        "Cleared 900 with Some(1)."
    );
    assert_eq!(
        round(&client, "", json!({"name": "careless"})).await["result"]["resultType"],
        "input_required"
    );
}

#[tokio::test]
async fn the_state_is_good_only_for_its_server_caller_and_arguments() {
    let issuer = Issuer::start().await;
    let [client, other] = [(); 2].map(|()| Client::new(app().0.auth(issuer.auth())));
    let [ada, bob] = ["ada", "bob"].map(|name| issuer.bearer(json!({"sub": name})));
    let answered = again(&round(&client, &ada, json!({"name": "clear"})).await, accepted(1));
    let changed = |key: &str, value: Value| {
        let mut params = answered.clone();
        params[key] = value;
        params
    };
    for (client, bearer, params) in [
        (&other, &ada, answered.clone()),
        (&client, &bob, answered.clone()),
        (&client, &ada, changed("arguments", json!({"all": true}))),
        (&client, &ada, changed("name", "careless".into())),
    ] {
        assert_eq!(round(client, bearer, params).await["error"]["code"], -32602);
    }
    let stateless = round(&client, &ada, changed("requestState", Value::Null)).await;
    assert_eq!(stateless["result"]["resultType"], "input_required");
    assert!(text(&round(&client, &ada, answered).await["result"]).starts_with("Cleared 5"));
}

#[tokio::test]
async fn the_same_handler_asks_an_older_client_on_its_stream() {
    let client = Client::new(app().0);
    let session = client.session("test", json!({"elicitation": {}})).await;
    let head = || post(&[("mcp-session-id", &session)]);
    let mut reply = client.stream(head(), message("tools/call", json!({"name": "clear"}))).await;
    let question = reply.next().await.unwrap();
    assert_eq!(question["params"]["message"], "Clear 5 rows?");
    let response = json!({"jsonrpc": "2.0", "id": question["id"], "result": accepted(2)});
    assert_eq!(client.send_body(head(), response.to_string()).await.0, 202);
    assert_eq!(text(&reply.next().await.unwrap()["result"]), "Cleared 5 with Some(2).");
}

#[tokio::test]
async fn only_its_own_session_cancels_an_older_clients_call_and_its_question() {
    let (app, rows) = app();
    let client = Client::new(app);
    let (own, other) = (
        client.session("a", json!({"elicitation": {}})).await,
        client.session("a", json!({})).await,
    );
    let mut reply = client
        .stream(post(&[("mcp-session-id", &own)]), message("tools/call", json!({"name": "clear"})))
        .await;
    let question = reply.next().await.unwrap();
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    client.send_body(post(&[("mcp-session-id", &other)]), cancel.to_string()).await;
    tokio::task::yield_now().await;
    assert!(futures_util::FutureExt::now_or_never(reply.next()).is_none());
    client.send_body(post(&[("mcp-session-id", &own)]), cancel.to_string()).await;
    assert_eq!(reply.next().await.unwrap()["params"]["requestId"], question["id"]);
    assert_eq!(
        (&reply.next().await.unwrap()["result"]["isError"], rows.load(Relaxed)),
        (&json!(true), 5)
    );
}

#[tokio::test]
async fn a_client_that_cannot_answer_is_told_so_and_nothing_runs() {
    let (app, rows) = app();
    let client = Client::new(app);
    assert!(
        text(&client.call("clear", json!({})).await).contains("which this client does not support")
    );
    assert_eq!(
        client.modern("tools/call", json!({"name": "clear"})).await["error"]["code"],
        -32021
    );
    assert_eq!(rows.load(Relaxed), 5);
}
