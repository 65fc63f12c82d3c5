//! Progress, logs, tasks and changes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mcpane::{Call, Changes, LogLevel, Prompt, State, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{sleep, timeout};

const STEP: Duration = Duration::from_millis(50);

/// Whether the tool and the prompt that come and go are there.
#[derive(Default)]
pub struct Switches {
    tool: AtomicBool,
    prompt: AtomicBool,
}

fn is_on(call: &Call, switch: fn(&Switches) -> &AtomicBool) -> bool {
    call.state().is_some_and(|switches| switch(&switches).load(Ordering::Relaxed))
}

async fn logging(call: Call) {
    for message in ["Tool execution started", "Tool processing data", "Tool execution completed"] {
        call.log(LogLevel::Info, message).await;
        sleep(STEP).await;
    }
}

async fn progress(call: Call) {
    for done in [0.0, 50.0, 100.0] {
        call.progress(done, 100.0).await;
        sleep(STEP).await;
    }
}

#[derive(Deserialize, JsonSchema)]
struct Wait {
    seconds: u16,
}

#[derive(Deserialize, JsonSchema)]
struct Guest {
    name: String,
}

async fn slow(call: Call, Wait { seconds }: Wait) -> &'static str {
    call.progress_with(0.0, None, format!("Running in process {}", std::process::id())).await;
    match timeout(Duration::from_secs(seconds.into()), call.cancelled()).await {
        Ok(()) => "Cancelled.",
        Err(_) => "Finished.",
    }
}

async fn switch_tool(switches: State<Switches>, changes: Changes) {
    switches.tool.fetch_not(Ordering::Relaxed);
    changes.tools().await;
}

async fn switch_prompt(switches: State<Switches>, changes: Changes) {
    switches.prompt.fetch_not(Ordering::Relaxed);
    changes.prompts().await;
}

pub fn tools() -> Vec<Tool> {
    let touch = async |changes: Changes| changes.resource("test://watched-resource").await;
    vec![
        Tool::new("test_tool_with_logging", logging),
        Tool::new("test_logging_tool", logging),
        Tool::new("test_tool_with_progress", progress),
        Tool::new("greet", async |Guest { name }| format!("Hello, {name}!")),
        Tool::new("failing_job", async || Err::<(), _>("The job failed.")).task(),
        Tool::new("slow_compute", slow).task(),
        Tool::new("test_trigger_tool_change", switch_tool),
        Tool::new("test_trigger_prompt_change", switch_prompt),
        Tool::new("test_trigger_resource_change", touch),
        Tool::new("test_switched_tool", async || "Here.").when(|call| is_on(call, |own| &own.tool)),
    ]
}

pub fn prompt() -> Prompt {
    Prompt::new("test_switched_prompt", async || "Here.")
        .describe("Comes and goes.")
        .when(|call| is_on(call, |own| &own.prompt))
}
