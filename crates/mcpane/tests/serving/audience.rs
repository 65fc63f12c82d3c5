//! What differs by client. `e2e/agents` runs the real ones.

#![expect(dead_code, reason = "these types are here for their schemas")]

use mcpane::{App, Reply, Tool, ToolError, View, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::{Client, text};

const GEMINI: &str = "gemini-cli-mcp-client";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Ask {
    /// How many.
    #[serde(default)]
    #[schemars(range(max = 5000))]
    count: u16,
}

#[derive(Serialize, JsonSchema)]
struct Line {
    number: u16,
    text: String,
}

async fn lines(Ask { count }: Ask) -> Vec<Line> {
    (0..count)
        .map(|number| Line { number, text: "é".repeat(if number == 3 { 300 } else { 9 }) })
        .collect()
}

fn serve(view: impl Into<View>) -> Client {
    let app = App::new("app")
        .tool(Tool::new("lines", lines).read_only().view(view))
        .tool(Tool::new("decide", async |_: Ask| "Decided.").app_only())
        .tool(Tool::new("page", async || Reply::new(7).text("Seven.").view_data("a", 1)))
        .tool(Tool::new("json", lines).read_only())
        .tool(Tool::new("make", lines).view(ui::page("Made")))
        .tool(Tool::new("fail", async || Err::<(), _>(ToolError::invalid("a", "is odd"))));
    Client::new(app)
}

async fn call(client: &Client, session: &str, name: &str, arguments: Value) -> Value {
    client.in_session(session, "tools/call", json!({"name": name, "arguments": arguments})).await["result"].take()
}

async fn listed(client: &Client, session: &str, name: &str) -> Value {
    let list = client.in_session(session, "tools/list", json!({})).await;
    list["result"]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .find(|tool| tool["name"] == name)
        .cloned()
        .unwrap_or_default()
}

#[tokio::test]
async fn an_app_only_tool_runs_only_where_a_view_may_be_calling() {
    let views = json!({"extensions": {"io.modelcontextprotocol/ui": {}}});
    let (ours, foreign) =
        (serve(ui::page("Lines")), serve(View::html("v", "<script>parent.postMessage()</script>")));
    for (client, name, capabilities, is_listed, runs) in [
        (&ours, "host", &views, true, true),
        (&ours, GEMINI, &views, true, true),
        (&ours, GEMINI, &json!({}), false, false),
        (&ours, "unknown", &json!({}), true, false),
        (&foreign, "opencode", &json!({}), false, false),
        (&foreign, "unknown", &json!({}), true, true),
    ] {
        let session = client.session(name, capabilities.clone()).await;
        assert_eq!(listed(client, &session, "decide").await.is_object(), is_listed, "{name}");
        assert_eq!(
            text(&call(client, &session, "decide", json!({})).await) == "Decided.",
            runs,
            "{name}"
        );
    }
    assert!(
        text(&ours.call("decide", json!({})).await).starts_with("Only this app's view may call")
    );
    for place in ["_meta", "arguments"] {
        let answer =
            ours.old("tools/call", json!({"name": "decide", place: {"mcpane/view": true}})).await;
        assert_eq!(text(&answer["result"]), "Decided.");
    }
}

#[tokio::test]
async fn a_client_that_would_drop_the_text_gets_it_alone() {
    let client = serve(ui::page("Lines"));
    for (name, has_data) in
        [("claude-code", false), ("codex-mcp-client", false), (GEMINI, true), ("script", true)]
    {
        let session = client.session(name, json!({})).await;
        for (tool, has_data) in [("page", has_data), ("lines", has_data), ("json", true)] {
            assert_eq!(listed(&client, &session, tool).await["outputSchema"].is_object(), has_data);
            assert_eq!(
                call(&client, &session, tool, json!({})).await["structuredContent"].is_object(),
                has_data
            );
        }
        assert_eq!(text(&call(&client, &session, "page", json!({})).await), "Seven.");
    }
}

#[tokio::test]
async fn following_the_text_gives_every_row_and_character() {
    let client = serve(ui::page("Lines"));
    let session = client.session(GEMINI, json!({})).await;
    assert!(
        listed(&client, &session, "lines").await["inputSchema"]["properties"]["text_page"]
            .is_object()
    );
    for tool in ["lines", "json"] {
        let mut pages =
            vec![text(&call(&client, &session, tool, json!({"count": 1500})).await).to_owned()];
        while let Some((_, next)) = pages.last().unwrap().rsplit_once("\"text_page\": ") {
            let next: u32 = next.trim_end_matches(['.', ')']).parse().unwrap();
            pages.push(
                text(
                    &call(&client, &session, tool, json!({"count": 1500, "text_page": next})).await,
                )
                .into(),
            );
        }
        assert!(pages[1..].iter().all(|page| page.len() < 12_000) && pages.len() > 3);
        assert_eq!(pages[1..].concat().matches('é').count(), 1499 * 9 + 300, "{tool}");
        assert!(tool == "json" || pages[2].starts_with("| Number | Text |\n"));
    }
    let once = call(&client, &session, "make", json!({"count": 100})).await;
    assert_eq!(text(&once).matches('é').count(), 99 * 9 + 300);
}

#[tokio::test]
async fn each_agents_own_ways_are_met() {
    let client = serve(ui::page("Lines"));
    let gemini = client.session(GEMINI, json!({})).await;
    assert_eq!(
        call(&client, &gemini, "json", json!({"wait_for_previous": true})).await["isError"],
        Value::Null
    );
    assert_eq!(call(&client, &gemini, "fail", json!({})).await["_meta"], Value::Null);
    let codex = client.session("codex-mcp-client", json!({})).await;
    let count = &listed(&client, &codex, "json").await["inputSchema"]["properties"]["count"];
    assert_eq!(count["description"], "How many. Default: 0. At least 0. At most 5000.");
    assert_eq!(count["format"], Value::Null);
}

#[tokio::test]
async fn an_enum_of_arguments_is_listed_as_one_object_and_checked_exactly() {
    #[derive(Deserialize, JsonSchema)]
    #[serde(tag = "do", rename_all = "lowercase")]
    enum Edit {
        /// Gives it a name.
        Rename {
            id: u8,
            to: String,
        },
        Move {
            id: u8,
            to: Option<u8>,
        },
    }

    let client = Client::new(App::new("app").tool(Tool::new("edit", async |_: Edit| "Done.")));
    let schema = client.tool(0).await["inputSchema"].take();
    assert_eq!(
        [&schema["type"], &schema["oneOf"], &schema["required"]],
        [&json!("object"), &Value::Null, &json!(["do", "id"])]
    );
    assert_eq!(schema["properties"]["do"], json!({"type": "string", "enum": ["rename", "move"]}));
    assert!(
        schema["description"]
            .as_str()
            .unwrap()
            .contains("- {do: \"rename\", id, to} Gives it a name.\n"),
        "{schema}"
    );
    assert!(
        text(&client.call("edit", json!({"do": "rename", "id": 1})).await)
            .contains("`to` is required")
    );
}
