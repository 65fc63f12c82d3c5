//! A table that the server pages, of up to ten million rows.

use mcpane::{Tool, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, JsonSchema)]
struct Parcel {
    id: usize,
    city: &'static str,
    postage: usize,
    #[schemars(extend("format" = "date-time"))]
    sent: String,
}

fn parcel(index: usize) -> Parcel {
    Parcel {
        id: index + 1,
        city: ["Oslo", "Lima", "Kyiv", "Pune"][index % 4],
        postage: index * 7919 % 200_000,
        sent: format!("2025-{:02}-{:02}T23:30:00Z", index % 12 + 1, index % 28 + 1),
    }
}

#[derive(Deserialize, JsonSchema)]
struct Size {
    #[schemars(range(max = 10_000_000))]
    count: Option<usize>,
}

async fn parcels(window: ui::Window, Size { count }: Size) -> ui::Rows<Parcel> {
    let count = count.unwrap_or(1000);
    if window.sort().is_none() && window.words().is_empty() && window.filters().is_empty() {
        let page = (0..count).skip(window.offset()).take(window.limit()).map(parcel);
        return window.rows(page.collect(), count);
    }
    window.apply((0..count).map(parcel).collect::<Vec<_>>())
}

pub fn tools() -> Vec<Tool> {
    let table = ui::table("result")
        .source("parcels")
        .column(ui::column("city").filter())
        .column(ui::column("postage").currency("USD").cents().filter())
        .selectable("id");
    let summary = ui::page("Postage")
        .child(ui::bar_chart("result").x("city").y("postage").source("postage"))
        .child(ui::each("result").child(ui::text("Parcel {id}")));
    let ship = ui::button("Ship", ui::call("ship-parcels"));
    let depot = ui::page("Depot").header(ship).child(table.clone().source("depot"));
    vec![
        Tool::new("depot", parcels).read_only().view(depot),
        Tool::new("ship-parcels", async || "Shipped.").destructive(false).app_only(),
        Tool::new("parcels", parcels).read_only().view(ui::page("Parcels").child(table)),
        Tool::new("postage", parcels).read_only().view(summary),
    ]
}
