//! Rows whose columns are known only at run time: those that the caller sends.

use std::time::Duration;

use mcpane::{Tool, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Loose {
    #[serde(default)]
    items: Vec<Map<String, Value>>,
}

pub fn tools() -> Vec<Tool> {
    let echo = async |loose: Loose| loose;
    let table = || {
        ui::table("items").selectable("id").row_button(ui::button("Ask", ui::message("Item {id}")))
    };
    let poll = || ui::live("loose-poll").every(Duration::from_millis(200));
    let filtered = ui::table("items").column(ui::column("tag").filter());
    vec![
        Tool::new("loose", echo).read_only().view(ui::page("Loose").child(filtered)),
        Tool::new("loose-live", echo)
            .read_only()
            .view(ui::page("Replaced").header(poll()).child(table())),
        Tool::new("loose-growing", echo)
            .read_only()
            .view(ui::page("Growing").header(poll().append("items", 3)).child(table())),
        Tool::new("loose-poll", echo).read_only().app_only(),
    ]
}
