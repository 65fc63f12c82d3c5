//! The requests that the gate lets through to a server.

use mcpane_client::{Options, Progress};
use mcpane_protocol::Object;
use serde_json::Value;

use crate::gate::{self, Pass, Petition};
use crate::{Actor, Result, Server};

/// The one way to a server's tool. `meta` is the caller's own `_meta`.
pub(crate) async fn call_tool(
    server: &Server,
    actor: Actor,
    name: &str,
    arguments: Value,
    mut meta: Object,
    progress: Option<Progress>,
) -> Result<Value> {
    let mut params = Value::from_iter([("name", name.into()), ("arguments", arguments)]);
    meta.retain(|key, _| key != "progressToken" && !key.starts_with("io.modelcontextprotocol/"));
    if !meta.is_empty() {
        params["_meta"] = meta.into();
    }
    let (mut options, mut has_restarted) = (Options::default(), false);
    options.progress = progress;
    loop {
        let catalog = server.current_catalog().await?;
        let tool = catalog.tool(name);
        // A server that restarted did not run the call. The user's yes holds only for the same tool.
        if !has_restarted || options.tool.as_ref() != tool.map(|tool| tool.json()) {
            gate::pass(server, Petition::call(server, actor, name, tool, &params["arguments"]))
                .await?;
        }
        options.tool = tool.map(|tool| tool.json().clone());
        let client = server.client().await?;
        match client.complete("tools/call", params.clone(), &options).await {
            Err(mcpane_client::Error::Restarted) if !has_restarted => has_restarted = true,
            outcome => return server.note(&client, outcome),
        }
    }
}

/// Any other request. `params` is an object.
pub(crate) async fn complete(
    server: &Server,
    _: Pass,
    method: &str,
    params: Value,
) -> Result<Value> {
    let client = server.client().await?;
    server.note(&client, client.complete(method, params, &Options::default()).await)
}
