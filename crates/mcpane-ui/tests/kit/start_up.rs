use mcpane::{App, Tool};
use mcpane_ui as ui;

use crate::shop::{Shop, problems};

#[track_caller]
fn refuses(node: impl Into<ui::Node>, expected: &str) {
    let found = problems(ui::page("Shop").child(node));
    assert!(found.contains(expected), "{found}");
    assert_eq!(found.lines().count(), 2, "one mistake gives one problem: {found}");
}

#[test]
fn names_reach_through_options_maps_recursion_and_outer_scopes() {
    let page = ui::page("{name}")
        .child(ui::metric("stock.lamps"))
        .child(ui::each("category.children").child(ui::text("{name} of {total}")))
        .child(ui::each("orders").child(ui::badge("state").tone("Open", ui::Tone::Info)))
        .child(
            ui::table("orders").on_select(ui::call("refund").arg("id", "id").arg("reason", "name")),
        );
    assert_eq!(problems(page), "");
}

#[test]
fn a_misspelt_field_lists_the_valid_names() {
    refuses(
        ui::metric("totl"),
        "no field `totl` here (tool `shop`); the fields are: name, total, orders,",
    );
    refuses(ui::table("ordrs"), "no field `ordrs`");
    refuses(ui::table("orders").columns(["total"]), "the fields are: id, item, amount, state");
    refuses(ui::table("orders").sort("price"), "the columns are: id, item, amount, state");
    refuses(ui::text("{category.title}"), "the fields are: name, children");
    refuses(ui::text("{name"), "write `{{` for a brace");
}

#[test]
fn a_field_of_the_wrong_kind_lists_those_that_fit() {
    refuses(
        ui::bar_chart("orders").x("id").y("item"),
        "`item` is text, not a number; those that fit are: id, amount",
    );
    refuses(ui::scatter_chart("orders").x("item").y("amount"), "`item` is text, not a number");
    refuses(ui::heatmap("orders").x("id").y("state").value("item"), "`item` is text");
    refuses(ui::table("total"), "those that fit are: orders, lines");
    refuses(ui::log("orders"), "its lines are not text");
    refuses(ui::metric("name").percent(), "which this format cannot show");
    refuses(ui::metric("total").currency("$"), "ISO 4217");
    refuses(
        ui::each("orders").child(ui::show_if(ui::is("state", "open"))),
        r#"its values are: "Paid", "Open""#,
    );
}

#[test]
fn a_call_is_checked_against_its_tool() {
    let button = |call: ui::Call| ui::button("Go", call);
    let refund = || ui::call("refund").value("id", 1);
    refuses(button(ui::call("refnd")), "no tool `refnd`; the tools are: shop, refund, states");
    refuses(button(ui::call("audit")), "remove its `.model_only()`");
    refuses(button(ui::call("refund")), "`refund` needs the argument `id`");
    refuses(button(refund().value("why", "late")), "its arguments are: id, reason");
    refuses(button(ui::call("refund").arg("id", "name")), "`name` is text, not a number");
    refuses(button(refund().show(ui::page("{total}"))), "no field `total` here (tool `refund`)");
    refuses(
        button(refund().show(ui::page("Done").child(ui::button("Again", ui::refresh())))),
        "calls `refund` again",
    );
    refuses(ui::button("Go", ui::link("file:///notes")), "must start with https://");
}

#[test]
fn a_form_is_checked_against_the_arguments() {
    let form = || ui::form("refund");
    refuses(form().field(ui::field("why")), "its fields are: id, reason");
    refuses(form().step("One", ["reason"]), "`id` is required; put it in a step");
    refuses(form().field(ui::field("id").slider(1)), "a slider needs a number with");
    refuses(form().field(ui::field("id").show_if("reason")), "make it an `Option`");
    refuses(
        form().field(ui::field("reason").load_options("states", "list")),
        "the fields are: result",
    );
    refuses(form().automatic(), "needs a read-only tool");
}

#[test]
fn a_poll_must_be_read_only_and_fit_the_page() {
    assert!(
        problems(ui::page("Shop").child(ui::live(ui::call("refund").value("id", 1))))
            .contains("make it `.read_only()`")
    );
    refuses(ui::live("states"), "`states` returns `result`, but the page's result has no field");
    refuses(ui::live("shop").append("name", 5), "`name` is text, not a list");
    refuses(ui::live("shop").every(std::time::Duration::ZERO), "at least 100 ms");
    refuses(ui::each("orders").child(ui::live("shop")), "move it out of `each`");
}

#[test]
fn a_source_and_a_row_editor_are_checked_against_their_tools() {
    let found = problems(ui::page("Shop").child(ui::table("orders").source("states")));
    assert!(
        found.contains("give its handler a `ui::Window`") && found.contains("make it `ui::Rows`")
    );
    let found = problems(ui::page("Shop").child(ui::form("refund").edit("orders", "reason")));
    assert!(
        found.contains("`orders` declares no columns") && found.contains("need a map"),
        "{found}"
    );
    refuses(ui::form("refund").field(ui::field("reason").max_bytes(9)), "are for a `ui::Upload`");
    refuses(ui::table("orders").column(ui::column("item").zone("CET")), "is no time zone");
}

#[test]
fn a_slot_cannot_end_its_own_script() {
    refuses(ui::custom("").script("'</SCRIPT>'"), "would end its script early");
    refuses(ui::custom("<script>1</script>"), "give the code to `.script(…)`");
}

#[test]
fn tools_that_share_a_page_return_one_type() {
    let shop = Tool::new("shop", async || Shop::default()).view(ui::page("Same"));
    let app =
        App::new("shop").tool(shop).tool(Tool::new("count", async || 1).view(ui::page("Same")));
    assert!(app.router::<()>().unwrap_err().to_string().contains("they return different types"));
}
