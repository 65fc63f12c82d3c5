//! Text, figures, charts and the custom slot.

use mcpane::{Tool, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const NOTES: &str = "# Notes\nSome **bold**, *slanted* and `fixed` text, and [a link](https://example.com/a).\n\n\
    - One\n- Two\n  1. Nested\n\n> Quoted\n\n| Key | Value |\n|---|---|\n| a | 1 |\n\n```\nfenced\n```";
const SQUARE: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='48' height='48'%3E\
    %3Crect width='48' height='48' fill='teal'/%3E%3C/svg%3E";

#[derive(Deserialize, JsonSchema)]
struct Words {
    /// Replaces each text of the report.
    text: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    name: String,
    notes: String,
    patch: String,
    picture: String,
    cost: f64,
    change: f64,
    done: f64,
    #[schemars(extend("format" = "date-time"))]
    updated: &'static str,
    tags: Vec<String>,
}

async fn report(Words { text }: Words) -> Report {
    let or = |own: &str| text.clone().unwrap_or(own.into());
    Report {
        name: or("Apollo"),
        notes: or(NOTES),
        patch: or("--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n same\n-- old\n+new"),
        picture: or(SQUARE),
        cost: 1234.5,
        change: -0.08,
        done: 0.4,
        updated: "2025-03-01T23:30:00Z",
        tags: vec![or("alpha"), or("beta")],
    }
}

fn report_page() -> ui::Page {
    let counter = ui::custom("<button class='button'></button>")
        .data("name")
        .fallback("A counter for {name}.")
        .script(
            "const button = slot.element.querySelector('button');
         let name, clicks = slot.saved ?? 0;
         const draw = () => { button.textContent = `${name} clicked ${clicks}`; };
         slot.onData((data) => { name = data; draw(); });
         button.onclick = () => { slot.save(++clicks); slot.tell(`Clicks: ${clicks}`); draw(); };",
        );
    let buttons = ui::row()
        .child(ui::button("Ask", ui::message("Tell me about {name}")))
        .child(ui::button("Docs", ui::link("https://example.com/?q={name}")))
        .child(ui::button("Erase", ui::call("erase")).danger());
    let figures = ui::grid()
        .child(ui::metric("cost").currency("EUR").trend("change").lower_is_better())
        .child(ui::metric("name"));
    let tabs = ui::tabs()
        .tab("Notes", ui::markdown("notes"))
        .tab("Code", ui::stack().child(ui::diff("patch")).child(ui::code("name")));
    ui::page("Report on {name}")
        .header(ui::badge("name").tone("Apollo", ui::Tone::Info))
        .header(ui::button("Fullscreen", ui::fullscreen()))
        .child(figures)
        .child(ui::progress("done"))
        .child(
            ui::grid()
                .child(
                    ui::card("Facts")
                        .child(ui::details(".").columns(["name", "cost", "updated", "tags"])),
                )
                .child(ui::card("Picture").child(ui::image("picture", "A square for {name}"))),
        )
        .child(tabs)
        .child(ui::heading("Tags"))
        .child(ui::each("tags").child(ui::text("Tag {.} of {name}")))
        .child(ui::show_if(ui::is_empty("tags")).child(ui::note("There are no tags.")))
        .child(counter)
        .child(buttons)
}

#[derive(Serialize, JsonSchema)]
struct Point {
    #[schemars(extend("format" = "date"))]
    day: String,
    team: &'static str,
    opened: i32,
    closed: i32,
}

async fn points() -> Vec<Point> {
    let teams = [("Core", 3), ("Web", 5), ("Data", 7)];
    let point = |day: i32, (team, pace): (&'static str, i32)| Point {
        day: format!("2025-03-{day:02}"),
        team,
        opened: day * pace % 11 + pace,
        closed: day * 2 - pace,
    };
    (1..=7).flat_map(|day| teams.map(|team| point(day, team))).collect()
}

fn charts_page() -> ui::Page {
    let ask = || ui::message("{team} opened {opened}");
    let small = ui::grid()
        .child(ui::bar_chart("result").title("Bars").x("team").y("opened").y("closed"))
        .child(ui::scatter_chart("result").title("Dots").x("opened").y("closed").series("team"));
    ui::page("Charts")
        .child(
            ui::line_chart("result")
                .title("Lines")
                .x("day")
                .y("opened")
                .series("team")
                .on_select(ask()),
        )
        .child(small)
        .child(
            ui::area_chart("result").title("Areas").x("day").y("opened").series("team").stacked(),
        )
        .child(
            ui::heatmap("result").title("Heat").x("day").y("team").value("opened").on_select(ask()),
        )
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Sale {
    when: Option<String>,
    shop: String,
    #[schemars(extend("format" = "decimal"))]
    amount: Option<String>,
    share: Option<f64>,
}

/// The rows to draw.
#[derive(Deserialize, Serialize, JsonSchema)]
struct Sales {
    sales: Vec<Sale>,
}

fn sales_tool(name: &str, page: ui::Page) -> Tool {
    Tool::new(name, async |sales: Sales| sales).read_only().view(page)
}

fn amounts_page() -> ui::Page {
    let lines = ui::line_chart("sales").title("Lines").x("when").y("amount").series("shop");
    let bars = ui::bar_chart("sales").title("Bars").x("when").y("amount").series("shop").stacked();
    ui::page("Amounts")
        .child(lines.currency("USD"))
        .child(bars.currency("USD").on_select(ui::message("{shop}")))
        .child(ui::heatmap("sales").x("when").y("shop").value("amount"))
}

fn shares_page() -> ui::Page {
    let lines = |title| ui::line_chart("sales").title(title).x("when").y("share").series("shop");
    ui::page("Shares")
        .child(lines("Unsaid").percent())
        .child(lines("Averaged").percent().aggregate(ui::Aggregate::Mean))
        .child(ui::heatmap("sales").x("when").y("shop").value("share").percent())
}

#[derive(Deserialize, JsonSchema)]
struct Visits {
    count: usize,
}

async fn visits(
    Visits { count }: Visits,
    window: ui::UncheckedWindow,
) -> Result<ui::Rows<Map<String, Value>>, mcpane::ToolError> {
    let row = |id: usize| {
        let (city, month) = (["Oslo", "Lima", "Pune"][id % 3], format!("2025-0{}", id % 4 + 1));
        let row = json!({"id": id, "city": city, "month": month, "guest": format!("g{id}"), "nights": id % 5});
        row.as_object().cloned()
    };
    let window = window.check(["id", "city", "month", "guest", "nights"])?;
    Ok(window.apply((0..count).filter_map(row).collect::<Vec<_>>()))
}

fn visits_page() -> ui::Page {
    let tabs = ui::tabs()
        .tab("About", ui::text("Made-up visits."))
        .tab("Chart", ui::bar_chart("result").source("visits"));
    ui::page("Visits").header(ui::button("Refresh", ui::refresh())).child(tabs)
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("report", report).read_only().view(report_page()),
        Tool::new("erase", async || "Erased.").app_only(),
        Tool::new("charts", points).read_only().view(charts_page()),
        sales_tool("amounts", amounts_page()),
        sales_tool("shares", shares_page()),
        Tool::new("visits", visits).read_only().view(visits_page()),
    ]
}
