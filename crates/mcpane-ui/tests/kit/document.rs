use mcpane_ui as ui;

use crate::shop::with_signature;

fn html(node: impl Into<ui::Node>) -> String {
    let page = ui::page("</title>").child(node);
    with_signature(|tool| ui::__private::View::new(&page, tool, &[], &[tool]).html(mcpane::RUNTIME))
        .unwrap()
}

#[test]
fn a_view_carries_only_the_components_that_it_uses_and_keeps_its_budget() {
    let (table, form) = (html(ui::table("orders")), html(ui::form("shop")));
    let chart = html(
        ui::stack().child(ui::table("orders")).child(ui::bar_chart("orders").x("item").y("amount")),
    );
    let marks =
        |html: &str| ["Export CSV", "is required", "Arrow keys"].map(|mark| html.contains(mark));
    assert_eq!(marks(&table), [true, false, false]);
    assert_eq!(marks(&form), [false, true, false]);
    assert_eq!(marks(&chart), [true, false, true]);
    assert!(table.len() < 60_000, "{}", table.len());
    assert!(form.len().max(chart.len()) <= 120_000);
}

#[test]
fn an_authors_words_cannot_end_an_element() {
    let (plain, odd) = (html(ui::text("Hello")), html(ui::text("</script><!--")));
    assert_eq!(odd.matches('<').count(), plain.matches('<').count());
    assert_eq!(odd.matches("</title>").count(), 1);
}
