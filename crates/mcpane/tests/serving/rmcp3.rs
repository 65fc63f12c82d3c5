use std::sync::Arc;

use mcpane::axum::Router;
use mcpane::rmcp3::Views;
use mcpane::{App, Tool, View};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{Json, ServerHandler, tool, tool_handler, tool_router};
use serde_json::json;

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
