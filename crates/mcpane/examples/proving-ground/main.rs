//! The server that the tests in `e2e/serving` talk to: one of each kind of tool, view and resource.

use std::sync::atomic::{AtomicU32, Ordering};

use mcpane::{App, Call, Content, Reply, Resource, State, Tool, ToolError, View, view};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Terms {
    #[schemars(range(max = 100))]
    a: u8,
    b: u8,
}

#[derive(Serialize, JsonSchema)]
struct Sum {
    sum: u32,
}

async fn add(Terms { a, b }: Terms) -> Reply<Sum> {
    Reply::new(Sum { sum: u32::from(a) + u32::from(b) })
        .content(Content::link("ground://terms/1/2", "terms"))
        .content(Content::image("image/png", [1, 2, 3]))
        .view_data("terms", [a, b])
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "shape", rename_all = "lowercase", deny_unknown_fields)]
enum Shape {
    Square { side: u8 },
    Oblong { width: u8, height: u8 },
}

async fn area(shape: Shape) -> String {
    let (width, height) = match shape {
        Shape::Square { side } => (side, side),
        Shape::Oblong { width, height } => (width, height),
    };
    format!("The area is {}.", u32::from(width) * u32::from(height))
}

async fn ask(call: Call) -> Result<&'static str, ToolError> {
    Ok(if call.confirm("Go ahead?").await? { "Confirmed." } else { "Not confirmed." })
}

async fn wait(call: Call, cancellations: State<AtomicU32>) {
    call.progress_with(1.0, 2.0, "waiting").await;
    call.cancelled().await;
    cancellations.fetch_add(1, Ordering::Relaxed);
}

async fn cancellations(count: State<AtomicU32>) -> u32 {
    count.load(Ordering::Relaxed)
}

async fn crash() -> String {
    panic!("the proving ground's own panic")
}

#[tokio::main]
async fn main() -> mcpane::Result<()> {
    let blank = View::html("blank", "<!doctype html><title>Blank</title><body><script></script>");
    App::new("ground")
        .state(AtomicU32::new(0))
        .tool(Tool::new("add", add).view(blank.clone()))
        .tool(Tool::new("wait", wait).view(blank.clone()))
        .tool(Tool::new("crash", crash).view(blank))
        .tool(Tool::new("cancellations", cancellations).app_only())
        .tool(Tool::new("assets", async || "Assets.").view(view!("examples/proving-ground/assets")))
        .tool(Tool::new("static", async || "Static.").view(View::html("static", "<p>No script")))
        .tool(Tool::new("area", area))
        .tool(Tool::new("ask", ask))
        .resource(Resource::binary("ground://bytes", "application/octet-stream", [0, 255]))
        .resource(Resource::new("ground://terms/{a}/{b}", async |Terms { a, b }| {
            format!("{a} and {b}")
        }))
        .run()
        .await
}
