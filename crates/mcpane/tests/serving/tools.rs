use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use mcpane::{App, Call, Content, Reply, State, Tool, ToolError};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::client::{Client, post, text};

#[derive(Serialize, JsonSchema)]
struct Count {
    /// How many so far.
    count: u32,
}

fn serve(tool: Tool) -> Client {
    Client::new(App::new("test").state(AtomicU32::new(0)).tool(tool))
}

async fn count(state: State<AtomicU32>) -> Count {
    Count { count: state.fetch_add(1, Ordering::Relaxed) + 1 }
}

#[tokio::test]
async fn a_tool_is_listed_with_schemas_from_its_types_and_its_annotations() {
    let tool = Tool::new("count", count)
        .title("Count")
        .describe("Counts.")
        .destructive(false)
        .open_world(false);
    let count = json!({"description": "How many so far.", "type": "integer", "minimum": 0});
    assert_eq!(
        serve(tool.idempotent().meta("x/y", 1)).tool(0).await,
        json!({
            "name": "count", "title": "Count", "description": "Counts.",
            "inputSchema": {"type": "object", "properties": {}},
            "outputSchema": {"type": "object", "properties": {"count": count}, "required": ["count"]},
            "annotations": {"destructiveHint": false, "openWorldHint": false, "idempotentHint": true},
            "_meta": {"x/y": 1},
        })
    );
}

#[tokio::test]
async fn state_lasts_between_calls_and_data_comes_with_text() {
    let client = serve(Tool::new("count", count));
    client.call("count", json!({})).await;
    assert_eq!(
        client.call("count", json!({})).await,
        json!({"content": [{"type": "text", "text": r#"{"count":2}"#}], "structuredContent": {"count": 2}})
    );
}

#[tokio::test]
async fn structured_content_is_an_object_whatever_the_handler_returns() {
    let cases = [
        (
            Tool::new("t", async || vec![1, 2]),
            json!({"result": [1, 2]}),
            r#"{"result":[1,2]}"#,
            true,
        ),
        (
            Tool::new("t", async || None::<Count>),
            json!({"result": null}),
            r#"{"result":null}"#,
            true,
        ),
        (Tool::new("t", async || BTreeMap::from([("a", 1)])), json!({"a": 1}), r#"{"a":1}"#, true),
        (Tool::new("t", async || json!({"a": 1})), json!({"a": 1}), r#"{"a":1}"#, false),
        (Tool::new("t", async || json!(1)), json!({"result": 1}), r#"{"result":1}"#, false),
        (Tool::new("t", async || "Hello"), Value::Null, "Hello", false),
        (Tool::new("t", async || ()), Value::Null, "Done.", false),
    ];
    for (tool, data, words, has_schema) in cases {
        let client = serve(tool);
        let result = client.call("t", json!({})).await;
        assert_eq!((&result["structuredContent"], text(&result)), (&data, words));
        assert_eq!(client.tool(0).await["outputSchema"]["type"] == "object", has_schema, "{words}");
    }
}

#[tokio::test]
async fn data_for_the_view_alone_is_in_meta_and_nowhere_else() {
    let reply = async || {
        Reply::new(Count { count: 2 })
            .text("Two.")
            .content(Content::audio("audio/wav", [1]))
            .view_data("rows", [7, 8])
    };
    assert_eq!(
        serve(Tool::new("t", reply)).call("t", json!({})).await,
        json!({
            "content": [{"type": "text", "text": "Two."}, {"type": "audio", "mimeType": "audio/wav", "data": "AQ=="}],
            "structuredContent": {"count": 2},
            "_meta": {"rows": [7, 8]},
        })
    );
}

#[tokio::test]
async fn the_text_of_a_large_result_is_short_and_says_what_it_left_out() {
    let result =
        serve(Tool::new("t", async || vec!["é".repeat(50); 10_000])).call("t", json!({})).await;
    assert_eq!(result["structuredContent"]["result"].as_array().unwrap().len(), 10_000);
    assert!(
        text(&result).len() < 33_000 && text(&result).contains("\"… 9744 more\"]}"),
        "{}",
        text(&result)
    );
}

#[tokio::test]
async fn an_error_becomes_an_error_result() {
    let parse = async || "x".parse::<u8>();
    let blame = async || Err::<(), _>(ToolError::invalid("name", "is taken"));
    let result = serve(Tool::new("t", parse)).call("t", json!({})).await;
    assert_eq!(
        result,
        json!({"content": [{"type": "text", "text": "invalid digit found in string"}], "isError": true})
    );
    let result = serve(Tool::new("t", blame)).call("t", json!({})).await;
    assert_eq!(
        result["_meta"]["mcpane/invalid"],
        json!([{"field": "name", "message": "is taken"}])
    );
}

#[tokio::test]
async fn a_panic_becomes_an_error_result_that_keeps_its_message_private() {
    let client = serve(Tool::new("t", async |state: State<AtomicU32>| {
        assert!(state.fetch_add(1, Ordering::Relaxed) > 0, "a secret");
        "Recovered"
    }));
    let result = client.call("t", json!({})).await;
    assert_eq!(result["isError"], true);
    assert_eq!(text(&result), "The handler of `t` panicked. The server's log has the cause.");
    assert_eq!(text(&client.call("t", json!({})).await), "Recovered");
}

#[tokio::test]
async fn a_doc_comment_on_a_variant_does_not_change_the_result() {
    #[derive(serde::Serialize, schemars::JsonSchema)]
    #[expect(dead_code, reason = "it is here for its schema")]
    enum Verdict {
        /// All is well.
        Passed,
        Failed,
    }

    let result = serve(Tool::new("t", async || Verdict::Passed)).call("t", json!({})).await;
    assert_eq!(result, json!({"content": [{"type": "text", "text": "Passed"}]}));
}

#[tokio::test]
async fn an_extractor_runs_before_the_handler_and_can_stop_it() {
    struct Tenant(String);

    impl mcpane::Extract for Tenant {
        async fn extract(call: &mcpane::Call) -> Result<Self, ToolError> {
            let name =
                call.http().and_then(|http| http.headers.get("x-tenant")).ok_or("No tenant.")?;
            Ok(Self(format!("{}{}", call.state::<&str>().unwrap(), name.to_str()?)))
        }
    }

    let client =
        Client::new(App::new("app").state("db-").tool(Tool::new("t", async |Tenant(name)| name)));
    assert_eq!(text(&client.call("t", json!({})).await), "No tenant.");
    let (.., answer) = client
        .send(crate::client::post(&[("x-tenant", "a")]), "tools/call", json!({"name": "t"}))
        .await;
    assert_eq!(text(&answer["result"]), "db-a");
}

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error() {
    let answer = serve(Tool::new("count", count)).old("tools/call", json!({"name": "cuont"})).await;
    assert_eq!(
        answer["error"],
        json!({"code": -32602, "message": "There is no tool `cuont`; see tools/list."})
    );
}

#[tokio::test]
async fn a_handler_reads_the_http_request() {
    let who =
        async |call: Call| call.http().unwrap().headers["x-user"].to_str().unwrap().to_owned();
    let client = serve(Tool::new("who", who));
    let (_, _, answer) =
        client.send(post(&[("x-user", "ada")]), "tools/call", json!({"name": "who"})).await;
    assert_eq!(text(&answer["result"]), "ada");
}

#[tokio::test]
async fn a_result_whose_error_is_a_string_is_an_error_result_and_not_data() {
    #[derive(Serialize, JsonSchema)]
    struct Tree {
        children: Vec<Tree>,
    }
    fn leaf() -> Tree {
        Tree { children: Vec::new() }
    }
    for (plain, fallible) in [
        (Tool::new("t", async || 1), Tool::new("t", async || Ok::<_, String>(1))),
        (Tool::new("t", async || "a"), Tool::new("t", async || Ok::<_, &str>("a"))),
        (Tool::new("t", async || ()), Tool::new("t", async || Ok::<_, String>(()))),
        (Tool::new("t", async || json!([1])), Tool::new("t", async || Ok::<_, String>(json!([1])))),
        (
            Tool::new("t", async || Count { count: 1 }),
            Tool::new("t", async || Ok::<_, String>(Count { count: 1 })),
        ),
        (
            Tool::new("t", async || vec![leaf()]),
            Tool::new("t", async || Ok::<_, String>(vec![leaf()])),
        ),
    ] {
        let (plain, fallible) = (serve(plain), serve(fallible));
        assert_eq!(fallible.tool(0).await, plain.tool(0).await);
        assert_eq!(fallible.call("t", json!({})).await, plain.call("t", json!({})).await);
    }
    let recursive = serve(Tool::new("t", async || Ok::<_, String>(leaf()))).tool(0).await;
    let schema = &recursive["outputSchema"];
    let reference = schema["properties"]["children"]["items"]["$ref"].as_str().unwrap();
    assert_eq!(schema.pointer(&reference[1..]).unwrap()["type"], "object");

    type Boxed = Box<dyn std::error::Error + Send + Sync>;
    for tool in [
        Tool::new("t", async || Err::<Count, _>("No.".to_owned())),
        Tool::new("t", async || Err::<String, _>("No.")),
        Tool::new("t", async || Err::<Reply<Count>, _>("No.".to_owned())),
        Tool::new("t", async || Err::<Count, Boxed>("No.".into())),
        Tool::new("t", async || Err::<Count, _>(std::io::Error::other("No."))),
    ] {
        let expected = json!({"content": [{"type": "text", "text": "No."}], "isError": true});
        assert_eq!(serve(tool).call("t", json!({})).await, expected);
    }
}
