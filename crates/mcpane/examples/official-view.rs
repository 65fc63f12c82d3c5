//! Serves the official SDK's React starter, as it was published, for the tests in `e2e/gallery`.

use std::time::{SystemTime, SystemTimeError};

use mcpane::{App, Reply, Tool, view};

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Now {
    time: String,
}

async fn get_time() -> Result<Reply<Now>, SystemTimeError> {
    let time = format!("{} ms since 1970", SystemTime::UNIX_EPOCH.elapsed()?.as_millis());
    Ok(Reply::new(Now { time: time.clone() }).text(time))
}

#[tokio::main]
async fn main() -> mcpane::Result<()> {
    let view = view!(
        bundle = "../../node_modules/@modelcontextprotocol/server-basic-react/dist/mcp-app.html",
        build = "npm ci"
    );
    let tool = Tool::new("get-time", get_time).read_only().view(view.name("starter"));
    // The starter calls only this one tool.
    let tool = if std::env::var_os("APP_ONLY").is_some() { tool.app_only() } else { tool };
    App::new("official-view").tool(tool).run().await
}
