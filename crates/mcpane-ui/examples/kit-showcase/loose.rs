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

#[derive(Deserialize, JsonSchema)]
struct Record {
    #[serde(default)]
    record: Map<String, Value>,
}

pub fn tools() -> Vec<Tool> {
    let echo = async |loose: Loose| loose;
    let table = || {
        ui::table("items").selectable("id").row_button(ui::button("Ask", ui::message("Item {id}")))
    };
    let poll = || ui::live("loose-poll").every(Duration::from_millis(200));
    let filtered = ui::table("items").column(ui::column("tag").filter());
    let narrow = ui::table("items")
        .column(ui::column("note").width(120))
        .column(ui::column("sum").width(40).holds(ui::ColumnType::Integer));
    let opened = ui::details(".").column(ui::column("price").currency("USD"));
    vec![
        Tool::new("loose-narrow", echo).read_only().view(ui::page("Narrow").child(narrow)),
        Tool::new("loose-details", async |Record { record }| record)
            .read_only()
            .view(ui::page("Open details").child(opened)),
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
