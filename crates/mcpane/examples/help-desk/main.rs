//! The server that the tests in `e2e/production` deploy. Its variables are `ISSUER` and `RESOURCE`
//! for OAuth, and `RELEASE` and `REPLICA`, which tell its processes apart.

use std::env::var;
use std::time::Duration;

use mcpane::{App, Auth, Call, Caller, Limits, Tool, View};
use tokio::time::sleep;

async fn replica() -> String {
    // Long enough that a restart under load finds calls running.
    sleep(Duration::from_millis(20)).await;
    var("REPLICA").unwrap_or_default()
}

async fn export(call: Call) -> &'static str {
    sleep(Duration::from_millis(300)).await;
    call.progress(1.0, 2.0).await;
    sleep(Duration::from_millis(300)).await;
    "Exported."
}

#[tokio::main]
async fn main() -> mcpane::Result<()> {
    let release = var("RELEASE").unwrap_or_default();
    let page = format!(
        "<!doctype html><title>Desk</title><h1>Release {release}</h1><button>Ask</button><ol></ol>
        <script>
          const app = new mcpane.App();
          document.querySelector('button').onclick = async () => {{
            const {{ content }} = await app.callServerTool({{ name: 'replica' }});
            document.querySelector('ol').appendChild(document.createElement('li')).append(content[0].text);
          }};
          app.connect();
        </script>"
    );
    let mut app = App::new("desk")
        .limits(Limits::default().keep_alive(Duration::from_millis(200)))
        .tool(Tool::new("replica", replica).read_only().view(View::html("desk", page)))
        .tool(Tool::new("export", export).task());
    if let (Ok(issuer), Ok(resource)) = (var("ISSUER"), var("RESOURCE")) {
        app = app
            .auth(Auth::oauth(issuer, resource).scope("tickets:read"))
            .tool(Tool::new("me", async |caller: Caller| format!("You are {}.", caller.subject())))
            .tool(Tool::new("close", async || "Closed.").scope("tickets:write"));
    }
    app.run().await
}
