use mcpane::ui::{self, ColumnType};
use mcpane::{App, Tool, ToolError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::client::{Client, text};

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Parcel {
    id: i64,
    city: Option<String>,
    price: String,
    #[schemars(extend("format" = "date-time"))]
    sent: &'static str,
    secret: u8,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

fn parcel(id: i64, city: Option<&str>, price: &str, sent: &'static str) -> Parcel {
    Parcel { id, city: city.map(Into::into), price: price.into(), sent, secret: 77 }
}

fn serving(all: Vec<Parcel>) -> Client {
    let table = ui::table("result")
        .columns(["id", "city", "price", "sent"])
        .column(ui::column("city").filter())
        .column(ui::column("price").currency("USD"))
        .source("parcels");
    let rows = move |_: Nothing, window: ui::Window| std::future::ready(window.apply(&all));
    let tool = Tool::new("parcels", rows).read_only().view(ui::page("Parcels").child(table));
    Client::new(App::new("post").tool(tool))
}

fn post() -> Client {
    serving(vec![
        parcel(9_007_199_254_740_993, Some("oslo"), "10.25", "2025-03-01T00:30:00+02:00"),
        parcel(9_007_199_254_740_992, None, "1234.5", "2025-02-28T23:00:00Z"),
        parcel(-3, Some("Århus"), "9.99", "2025-01-01 00:00:00"),
        parcel(4, Some("Paris"), "10.5", "2025-03-09T12:00:00Z"),
    ])
}

async fn column(client: &Client, name: &str, window: Value) -> Value {
    let result = client.call("parcels", json!({"window": window})).await;
    let rows = result["structuredContent"]["rows"].as_array().unwrap_or_else(|| panic!("{result}"));
    rows.iter().map(|row| row[name].clone()).collect()
}

#[tokio::test]
async fn a_list_sorts_by_what_its_values_mean_with_missing_ones_last() {
    let client = post();
    let sorted = async |by, name, descending| {
        column(&client, name, json!({"sort": {"column": by, "descending": descending}})).await
    };
    assert_eq!(
        sorted("id", "id", false).await,
        json!([-3, 4, "9007199254740992", "9007199254740993"])
    );
    assert_eq!(sorted("price", "price", false).await, json!(["9.99", "10.25", "10.5", "1234.5"]));
    assert_eq!(sorted("city", "city", true).await, json!(["Paris", "oslo", "Århus", null]));
    assert_eq!(sorted("sent", "price", false).await, json!(["9.99", "10.25", "1234.5", "10.5"]));
}

#[tokio::test]
async fn a_search_finds_what_the_cells_show_and_nothing_that_is_hidden() {
    let notation = json!({
        "group": ".", "point": ",", "currencies": {"USD": ["{n} $", 2]}, "date": "{dd}.{mm}.{y}",
        "months": vec!["M"; 12], "twelve": false, "offsets": [[0, 0], [1_740_000_000, 60]],
    });
    for (window, prices) in [
        (json!({"search": "MAR"}), json!(["10.5"])),
        (json!({"search": "1,234.50"}), json!(["1234.5"])),
        (json!({"search": "årh 2025-01"}), json!(["9.99"])),
        (json!({"search": "77"}), json!([])),
        (json!({"search": "01.03.2025 00:00 1.234,50", "notation": notation}), json!(["1234.5"])),
        (json!({"search": "01.01.2025 00:00", "notation": notation}), json!(["9.99"])),
    ] {
        assert_eq!(column(&post(), "price", window.clone()).await, prices, "{window}");
    }
}

#[tokio::test]
async fn filters_compare_exactly_and_the_text_says_which_rows_these_are() {
    let filter = |column, test, value: Value| json!({"filters": [{"column": column, "test": test, "value": value}]});
    for (window, prices) in [
        (filter("id", "at-least", json!("9007199254740993")), json!(["10.25"])),
        (filter("price", "at-most", json!(10.25)), json!(["10.25", "9.99"])),
        (filter("city", "is", Value::Null), json!(["1234.5"])),
        (filter("city", "contains", json!("ÅR")), json!(["9.99"])),
    ] {
        assert_eq!(column(&post(), "price", window.clone()).await, prices, "{window}");
    }
    let result = post().call("parcels", json!({"window": {"search": "10.", "limit": 1}})).await;
    let note = "(These are rows 1 to 1 of the 2 that match. For more, call `parcels` with `window.offset` set to 1.)";
    assert!(text(&result).ends_with(note), "{result}");
    assert_eq!(
        result["structuredContent"]["choices"]["city"],
        json!(["oslo", null, "Århus", "Paris"])
    );
}

#[tokio::test]
async fn a_column_that_the_table_lacks_never_reaches_the_handler() {
    let unreached = async |_: ui::Window| -> ui::Rows<Parcel> { panic!("it was reached") };
    let table = ui::table("result").columns(["id"]).source("typed");
    let open = async |window: ui::UncheckedWindow| -> Result<ui::Rows<Value>, ToolError> {
        Ok(window.check(["id"])?.rows(Vec::new(), 0))
    };
    let typed = Tool::new("typed", unreached).read_only().view(ui::page("Typed").child(table));
    let client = Client::new(App::new("post").tool(typed).tool(Tool::new("open", open)));
    for tool in ["typed", "open"] {
        for window in [
            json!({"sort": {"column": "secret"}}),
            json!({"filters": [{"column": "id; --", "test": "is", "value": 1}]}),
        ] {
            let result = client.call(tool, json!({"window": window})).await;
            assert!(text(&result).ends_with(r#"column` must be one of ["id"]."#), "{result}");
        }
    }
}

#[test]
fn run_time_columns_need_a_window_that_is_checked_against_them() {
    let rows = async |window: ui::Window| window.apply(Vec::<Map<String, Value>>::new());
    let error = App::new("post").tool(Tool::new("rows", rows)).router::<()>().unwrap_err();
    assert!(error.to_string().contains("take a `ui::UncheckedWindow`"), "{error}");
}

#[tokio::test]
async fn declared_columns_give_the_text_its_headings_and_formats() {
    let rows = async || {
        let price = ui::column("a.b").holds(ColumnType::Integer).cents().currency("EUR");
        ui::Rows::dynamic([price], vec![json!({"a.b": 1050, "hidden": 1})])
    };
    let client = Client::new(App::new("post").tool(Tool::new("rows", rows).view(ui::page("Rows"))));
    assert_eq!(
        text(&client.call("rows", json!({})).await),
        "# Rows\n\n| a.b |\n| --: |\n| 10.50 EUR |"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn the_pages_of_a_sorted_list_hold_each_row_once(cents in prop::collection::vec(-30..30_i32, 0..40), limit in 1..15_usize) {
        let price = |cents: i32| (f64::from(cents) / 4.0).to_string();
        let client = serving((0..).zip(&cents).map(|(id, cents)| parcel(id, None, &price(*cents), "")).collect());
        let mut expected: Vec<_> = (0..cents.len()).collect();
        expected.sort_by_key(|id| -cents[*id]);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        for (page, ids) in expected.chunks(limit).enumerate() {
            let window = json!({"offset": page * limit, "limit": limit, "sort": {"column": "price", "descending": true}});
            prop_assert_eq!(runtime.block_on(column(&client, "id", window)), json!(ids));
        }
    }
}
