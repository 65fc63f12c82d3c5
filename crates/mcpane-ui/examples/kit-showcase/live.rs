//! A log that grows with each poll.

use std::time::Duration;

use mcpane::{Tool, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Cursor {
    #[serde(default)]
    after: u32,
}

#[derive(Serialize, JsonSchema)]
struct Tail {
    lines: Vec<String>,
    cursor: u32,
}

async fn tail(Cursor { after }: Cursor) -> Tail {
    let cursor = after.saturating_add(if after == 0 { 100 } else { 3 });
    let level = |number: u32| if number.is_multiple_of(10) { "ERROR" } else { "INFO" };
    Tail {
        lines: (after..cursor).map(|number| format!("{} line {number}", level(number))).collect(),
        cursor,
    }
}

pub fn tools() -> Vec<Tool> {
    let poll =
        ui::live(ui::call("tail-more").arg("after", "cursor")).every(Duration::from_millis(200));
    let page = |title, keep| {
        ui::page(title).header(poll.clone().append("lines", keep)).child(ui::log("lines"))
    };
    vec![
        Tool::new("tail", tail).read_only().view(page("Tail", 5000)),
        Tool::new("short-tail", tail).read_only().view(page("Short tail", 100)),
        Tool::new("tail-more", tail).read_only().app_only(),
    ]
}
