//! The server that `@modelcontextprotocol/conformance` expects, on mcpane's public API alone. It serves
//! on `PORT`, and shares its tasks and changes through `REDIS_URL` if that is set.

mod content;
mod questions;
mod work;

use mcpane::{App, Tool};

/// The suite wants a description for each tool.
fn described(tool: Tool) -> Tool {
    tool.describe("A fixture of the conformance suite.")
}

#[tokio::main]
async fn main() -> mcpane::Result<()> {
    let app =
        App::new("conformance").version(env!("CARGO_PKG_VERSION")).state(work::Switches::default());
    let tools = [content::tools(), questions::tools(), work::tools()].into_iter().flatten();
    let app = tools.map(described).fold(app, App::tool);
    let app = content::resources().into_iter().fold(app, App::resource);
    let app = content::prompts()
        .into_iter()
        .chain([questions::prompt(), work::prompt()])
        .fold(app, App::prompt);
    #[cfg(feature = "redis")]
    let app = std::env::var("REDIS_URL").into_iter().fold(app, App::redis);
    app.run().await
}
