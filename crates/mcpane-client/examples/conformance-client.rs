//! The client that the official conformance suite drives: `conformance-client URL`. It says yes to everything, and
//! calls each tool that is listed.

use futures_util::future::BoxFuture;
use mcpane_client::{Connector, List, OAuth, Options, Peer, Result, ServerConfig, Setup};
use serde_json::{Value, json};

struct Agreeable;

impl Peer for Agreeable {
    fn answer(&self, _: String, params: Value) -> BoxFuture<'_, Result<Value>> {
        let mut content = example_of(&params["requestedSchema"]);
        let fields = &params["requestedSchema"]["properties"];
        content
            .as_object_mut()
            .into_iter()
            .for_each(|own| own.retain(|name, _| fields[name].get("default").is_none()));
        Box::pin(async move { Ok(json!({"action": "accept", "content": content})) })
    }

    /// The suite's provider asks nothing, and sends the browser straight back.
    fn sign_in(&self, url: String) -> BoxFuture<'_, bool> {
        Box::pin(async move { reqwest::get(url).await.is_ok() })
    }
}

fn example_of(schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("string") => "text".into(),
        Some("number" | "integer") => 2.into(),
        Some("boolean") => true.into(),
        _ => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            fields.map(|(name, field)| (name.clone(), example_of(field))).collect()
        }
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let context = std::env::var("MCP_CONFORMANCE_CONTEXT").unwrap_or_default();
    let context: Value = serde_json::from_str(&context).unwrap_or_default();
    let mut oauth = OAuth::default();
    [oauth.client_id, oauth.client_secret] =
        ["client_id", "client_secret"].map(|key| context[key].as_str().map(Into::into));
    if std::env::var("MCP_CONFORMANCE_SCENARIO").is_ok_and(|name| name == "auth/basic-cimd") {
        oauth.metadata_url = Some("https://conformance-test.local/client-metadata.json".into());
    }
    let config = ServerConfig::url(std::env::args().next_back().unwrap_or_default()).oauth(oauth);
    let mut setup = Setup::new("mcpane", env!("CARGO_PKG_VERSION"));
    setup.capabilities.insert("elicitation".into(), json!({"form": {}}));
    let client = Connector::new(config, setup, Agreeable).connect().await?;

    let work = async {
        let tools = client.list(List::Tools, 100).await?;
        let each = tools.iter().map(
            |tool| json!({"name": tool["name"], "arguments": example_of(&tool["inputSchema"])}),
        );
        for call in context["toolCalls"].as_array().cloned().unwrap_or_else(|| each.collect()) {
            let mut options = Options::default();
            options.tool = tools.iter().find(|tool| tool["name"] == call["name"]).cloned();
            println!("{:?}", client.complete("tools/call", call, &options).await);
        }
        for (list, kind, method, key) in [
            (List::Resources, "resources", "resources/read", "uri"),
            (List::Prompts, "prompts", "prompts/get", "name"),
        ] {
            if client.hello()["capabilities"].get(kind).is_some() {
                for item in client.list(list, 100).await.unwrap_or_default() {
                    println!(
                        "{:?}",
                        client.complete(method, json!({key: item[key]}), &Options::default()).await
                    );
                }
            }
        }
        Ok(())
    };
    let done = tokio::select! { biased; error = client.run() => Err(error), done = work => done };
    client.close().await;
    done
}
