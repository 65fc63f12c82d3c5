use futures_util::StreamExt;
use mcpane::axum::http::Request;
use mcpane::{App, Resource, Tool};
use serde_json::json;

use crate::client::{Client, message, modern};
use crate::oauth::Issuer;

fn app() -> App {
    App::new("app").resource(Resource::new("app://notes/{id}", async || "A note."))
}

#[tokio::test]
async fn a_listener_hears_what_it_asked_for_and_may_read() {
    let issuer = Issuer::start().await;
    let app = app()
        .resource(Resource::text("app://secret", "").scope("all"))
        .auth(issuer.auth().allow_anonymous());
    let changes = app.changes();
    let client = Client::new(app);
    let filter = json!({"resourcesListChanged": true, "resourceSubscriptions": ["app://notes/1", "app://secret"]});
    let (head, params) =
        modern("subscriptions/listen", json!({"notifications": filter}), json!({}));
    let mut stream = client.stream(head, message("subscriptions/listen", params)).await;
    assert_eq!(
        stream.next().await.unwrap()["params"]["notifications"]["resourceSubscriptions"],
        json!(["app://notes/1"])
    );
    changes.tools().await;
    for uri in ["app://secret", "app://notes/2", "app://notes/1"] {
        changes.resource(uri).await;
    }
    changes.resources().await;
    assert_eq!(stream.next().await.unwrap()["params"]["uri"], "app://notes/1");
    assert_eq!(stream.next().await.unwrap()["method"], "notifications/resources/list_changed");
}

#[tokio::test]
async fn an_older_client_hears_of_a_resource_while_its_session_subscribes() {
    let app = app();
    let changes = app.changes();
    let client = Client::new(app);
    let (session, other) =
        (client.session("a", json!({})).await, client.session("b", json!({})).await);
    let get = Request::get("/mcp").header("host", "localhost").header("mcp-session-id", &session);
    let mut stream = client.stream(get, "").await;
    client.in_session(&session, "resources/subscribe", json!({"uri": "app://notes/1"})).await;
    client.in_session(&other, "resources/subscribe", json!({"uri": "app://notes/2"})).await;
    changes.resource("app://notes/2").await;
    changes.resource("app://notes/1").await;
    assert_eq!(stream.next().await.unwrap()["params"]["uri"], "app://notes/1");
    client.in_session(&session, "resources/unsubscribe", json!({"uri": "app://notes/1"})).await;
    changes.resource("app://notes/1").await;
    changes.tools().await;
    assert_eq!(stream.next().await.unwrap()["method"], "notifications/tools/list_changed");
}

#[tokio::test]
async fn a_tool_whose_condition_fails_is_neither_listed_nor_run() {
    let client = Client::new(
        app().tool(Tool::new("t", async || "Ran.").when(|call| call.caller().is_some())),
    );
    assert_eq!(client.old("tools/list", json!({})).await["result"]["tools"], json!([]));
    assert_eq!(client.old("tools/call", json!({"name": "t"})).await["error"]["code"], -32602);
}
