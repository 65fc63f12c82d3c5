use std::sync::Arc;

use mcpane::axum::Router;
use mcpane::rmcp3::Views;
use mcpane::{App, Call, Changes, Resource, Tool, View, ui};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{Json, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use crate::client::{Client, text};

#[derive(Clone)]
struct Weather;

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Station {
    id: i64,
}

#[tool_router]
impl Weather {
    #[tool]
    async fn forecast(&self) -> String {
        "Rain".into()
    }

    #[tool]
    async fn refresh(&self) -> String {
        "Still rain".into()
    }

    #[tool]
    async fn station(&self, Parameters(station): Parameters<Station>) -> Json<Station> {
        Json(Station { id: station.id + 2 })
    }
}

#[tool_handler]
impl ServerHandler for Weather {}

fn on_rmcps_transport(server: impl ServerHandler + Clone) -> Client {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    Client(Router::new().route_service("/mcp", service))
}

#[tokio::test]
async fn an_rmcp_server_gains_a_view_and_keeps_its_tools() {
    let views = Views::new().bind("forecast", View::html("sky", "<p>Sky")).app_only("refresh");
    let client = on_rmcps_transport(views.wrap(Weather).unwrap().with_server(Weather));
    let uri = client.view_uri(0).await;
    assert_eq!(client.old("resources/list", json!({})).await["result"]["resources"][0]["uri"], uri);
    assert!(
        client.read(&uri).await["result"]["contents"][0]["text"]
            .as_str()
            .unwrap()
            .contains("<p>Sky")
    );
    assert_eq!(client.tool(1).await["_meta"], json!({"ui": {"visibility": ["app"]}}));
    assert_eq!(text(&client.call("forecast", json!({})).await), "Rain");
    let capabilities =
        client.modern("server/discover", json!({})).await["result"]["capabilities"].take();
    assert!(
        capabilities["extensions"]["io.modelcontextprotocol/ui"].is_object()
            && capabilities["tools"].is_object()
    );
}

#[tokio::test]
async fn an_rmcp_servers_large_integers_travel_as_text() {
    let client = on_rmcps_transport(Views::new().wrap(Weather).unwrap());
    let result = client.call("station", json!({"id": "9007199254740993"})).await;
    assert_eq!(result["structuredContent"], json!({"id": "9007199254740995"}));
    assert_eq!(client.tool(2).await["outputSchema"]["properties"]["id"]["type"][1], "string");
}

#[tokio::test]
async fn a_page_on_an_rmcp_server_calls_an_unbound_tool_and_gives_its_markdown() {
    let wrap = |tool| {
        let page = ui::page("Station {id}").child(ui::button("Forecast", ui::call(tool)));
        Views::new().bind("station", page).wrap(Weather)
    };
    let client = on_rmcps_transport(wrap("forecast").unwrap());
    let result = client.call("station", json!({"id": 5})).await;
    assert!(text(&result).starts_with("# Station 7"), "{result}");
    assert_eq!(result["structuredContent"], json!({"id": 7}));
    assert!(wrap("forcast").err().unwrap().to_string().contains("`forcast`"));
}

#[test]
fn a_view_for_a_tool_that_the_server_lacks_is_refused() {
    let error = Views::new().bind("forcast", View::html("sky", "")).wrap(Weather).err().unwrap();
    assert!(error.to_string().contains("the server has no tool `forcast`"), "{error}");
}

#[tokio::test]
async fn an_app_runs_as_an_rmcp_handler() {
    let handler =
        mcpane::rmcp3::handler(App::new("app").tool(Tool::new("hello", async || "Hello"))).unwrap();
    assert_eq!(text(&on_rmcps_transport(handler).call("hello", json!({})).await), "Hello");
}

/// The client's end of the transport that rmcp uses for stdio.
struct Pipe(BufReader<DuplexStream>);

impl Pipe {
    fn open() -> Self {
        let ask = async |call: Call| call.confirm("Go ahead?").key("go").await;
        let touch = async |changes: Changes| changes.resource("app://note").await;
        let app = App::new("app").tool(Tool::new("ask", ask)).tool(Tool::new("touch", touch));
        let handler =
            mcpane::rmcp3::handler(app.resource(Resource::text("app://note", ""))).unwrap();
        let (near, far) = tokio::io::duplex(1 << 16);
        tokio::spawn(async move { handler.serve(far).await.unwrap().waiting().await });
        Self(BufReader::new(near))
    }

    async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.0.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn next(&mut self) -> Value {
        let mut line = String::new();
        let patience = std::time::Duration::from_secs(20);
        tokio::time::timeout(patience, self.0.read_line(&mut line)).await.unwrap().unwrap();
        line.parse().unwrap()
    }

    /// The first message that follows a request.
    async fn request(&mut self, id: u8, method: &str, params: Value) -> Value {
        self.send(json!({"id": id, "method": method, "params": params})).await;
        self.next().await
    }

    /// The notice that follows a call of `touch`, which may come before or after its result.
    async fn notice(&mut self, params: Value) -> Value {
        let both = [self.request(9, "tools/call", params).await, self.next().await];
        both.into_iter().find(|own| own["method"] == "notifications/resources/updated").unwrap()
    }
}

#[tokio::test]
async fn an_app_on_rmcps_stdio_asks_and_notifies_an_older_client() {
    let mut pipe = Pipe::open();
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": {"name": "test", "version": "1"}});
    pipe.request(1, "initialize", hello).await;
    pipe.send(json!({"method": "notifications/initialized"})).await;
    let question = pipe.request(2, "tools/call", json!({"name": "ask"})).await;
    assert_eq!(question["params"]["message"], "Go ahead?", "{question}");
    pipe.send(json!({"id": question["id"], "result": {"action": "accept", "content": {}}})).await;
    assert_eq!(pipe.next().await["result"]["structuredContent"], json!({"result": true}));
    pipe.request(3, "resources/subscribe", json!({"uri": "app://note"})).await;
    assert_eq!(pipe.notice(json!({"name": "touch"})).await["params"]["uri"], "app://note");
}

#[tokio::test]
async fn an_app_on_rmcps_stdio_asks_and_notifies_a_modern_client() {
    let mut pipe = Pipe::open();
    let own = |params| crate::client::modern("", params, json!({"elicitation": {}})).1;
    let first = pipe.request(1, "tools/call", own(json!({"name": "ask"}))).await["result"].take();
    assert_eq!(first["inputRequests"]["go"]["params"]["message"], "Go ahead?", "{first}");
    let answers = json!({"go": {"action": "accept", "content": {}}});
    let again =
        json!({"name": "ask", "requestState": first["requestState"], "inputResponses": answers});
    let second = pipe.request(2, "tools/call", own(again)).await;
    assert_eq!(second["result"]["structuredContent"], json!({"result": true}));
    let filter = json!({"notifications": {"resourceSubscriptions": ["app://note"]}});
    let accepted = pipe.request(3, "subscriptions/listen", own(filter)).await;
    assert_eq!(accepted["method"], "notifications/subscriptions/acknowledged");
    let notice = pipe.notice(own(json!({"name": "touch"}))).await;
    assert_eq!(notice["params"]["uri"], "app://note");
    assert_eq!(notice["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], 3);
}
