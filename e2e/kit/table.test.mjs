import { button, cells, count, expect, expectPresentable, rows, test } from "../support/kit/kit.mjs";

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

test("a table sorts both ways with missing values last, and filters and searches", async ({ kit, page }) => {
  const view = await kit.show("orders", { input: { count: 9 } });
  const amounts = async () =>
    (await rows(view).locator("td:last-child").allTextContents()).map((text) =>
      Number(text.replace(/[^\d.–]/g, "")),
    );
  await button(view, "Amount").click();
  const rising = await amounts();
  expect(rising).toEqual([...rising.filter(Number.isFinite).sort((a, b) => a - b), Number.NaN]);
  await button(view, "Amount").click();
  expect(await amounts()).toEqual([...rising.slice(0, 8).reverse(), Number.NaN]);
  await button(view, "State").click();
  await expect(rows(view).locator("button")).toHaveText(["2", "5", "8", "3", "6", "9", "1", "4", "7"]);

  await view.getByLabel("Filter by State").selectOption("late");
  await view.getByLabel("Amount at least").fill("5000");
  await expect(rows(view).locator("button")).toHaveText(["2", "8"]);
  await view.getByLabel("Search Orders").fill("PART");
  await expect(count(view)).toHaveText("1 of 9 rows");
  await view.getByLabel("Select 8").check();
  await expect
    .poll(kit.told)
    .toBe(
      'The table "Orders" is filtered by search "PART" and State is "late" and Amount >= 5000; sorted by State; showing 1 as selected, id [8].',
    );
  await expectPresentable(page, view);
  await view.getByLabel("Search Orders").fill("no such part");
  await expect(view.getByText("No row matches.")).toBeVisible();
});

test("a long table draws few rows, and the keyboard reaches the last", async ({ kit, page }) => {
  const view = await kit.show("orders", { input: { count: 10_000 } });
  await button(view, "1").focus();
  await page.keyboard.press("End");
  await expect(button(view, "10000")).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await expect(button(view, "9999")).toBeInViewport();
  expect(await rows(view).count()).toBeLessThan(25);
  await page.keyboard.press("Enter");
  await expect(view.getByRole("heading", { name: "Order details" })).toBeFocused();
  await expect(view.locator("dd").first()).toHaveText("9999");
  await button(view, "Back").click();
  await expect(button(view, "9999")).toBeFocused();
  await expect(button(view, "9999")).toBeInViewport();
});

test("more pages arrive through a tool, and selected rows reach an action", async ({ kit }) => {
  const view = await kit.show("orders");
  await expect(count(view)).toHaveText("30 rows loaded");
  await expect(view.getByText("Only the first 30 are loaded; there are more.")).toBeVisible();
  await button(view, "Load more").dblclick();
  await expect(count(view)).toHaveText("60 rows");
  await expect(button(view, "Load more")).toBeHidden();
  expect(await kit.calls("more-orders")).toEqual([{ after: 30 }]);
  await view.getByLabel("Search Orders").fill("=1");
  await expect(count(view)).toHaveText("1 of 60 rows");
  await view.getByLabel("Select all rows").check();
  await button(view, "Ask about 1").click();
  await expect.poll(kit.said).toBe("Orders 2");
});

test("sort, search, filter, select-all and export each load the rows behind a cursor first", async ({
  kit,
}) => {
  let view = await kit.show("orders");
  await view.getByLabel("Search Orders").fill("no such part");
  await expect(count(view)).toHaveText("0 of 60 rows");
  view = await kit.show("orders");
  await button(view, "ID").click();
  await expect(count(view)).toHaveText("60 rows");
  await button(view, "ID").click();
  await expect(cells(view, 2).first()).toHaveText("60");
  view = await kit.show("orders");
  await view.getByLabel("Filter by State").selectOption("late");
  await expect(count(view)).toHaveText("20 of 60 rows");
  view = await kit.show("orders");
  await view.getByLabel("Select all rows").click();
  await expect(count(view)).toHaveText("60 rows, 60 selected");
  await expect.poll(kit.told).toContain("showing 60 as selected, the first 50 with id [1,2,");
  view = await kit.show("orders");
  await button(view, "Export CSV").click();
  expect((await kit.files())[0].text.trim().split("\r\n")).toHaveLength(61);
});

test("until the rest has come no search is claimed, and Cancel takes it back", async ({ kit }) => {
  const view = await kit.show("orders");
  const release = await kit.hold("more-orders");
  await view.getByLabel("Search Orders").fill("no such part");
  await expect(view.getByText("Loading all rows: 30…")).toBeVisible();
  await expect(view.getByText("No row matches.")).toBeHidden();
  await button(view, "Cancel").click();
  await expect(view.getByLabel("Search Orders")).toHaveValue("");
  await expect(count(view)).toHaveText("30 rows loaded");
  release();
});

test("search matches what a cell shows", async ({ kit }) => {
  const view = await kit.show("orders", { input: { count: 9 }, context: { locale: "en-US" } });
  await view.getByLabel("Search Orders").fill("$4,357");
  await expect(cells(view, 2)).toHaveText(["1"]);
});

test("a filter is a menu of every value, null and empty text too, or else a box", async ({ kit }) => {
  const items = [{ tag: "b" }, { tag: null }, { tag: "" }, { tag: "b" }];
  let view = await kit.show("loose", { input: { items } });
  const menu = view.getByLabel("Filter by tag");
  await expect(menu.locator("option")).toHaveText([/all/, "(empty)", "b", "(no value)"]);
  await menu.selectOption("(no value)");
  await expect(cells(view, 1)).toHaveText(["–"]);
  await menu.selectOption("(empty)");
  await expect(cells(view, 1)).toHaveText(["(empty)"]);

  view = await kit.show("loose", { input: { items: range(501, (index) => ({ tag: `t${index}` })) } });
  await view.getByLabel("tag contains").fill("T500");
  await expect(cells(view, 1)).toHaveText(["t500"]);
});

test("columns come from the rows, whatever their names", async ({ kit }) => {
  const items = JSON.parse('[{"a.b": "10.5", "constructor": 2, "": "x"}, {"a.b": "9.99", "__proto__": "p"}]');
  const view = await kit.show("loose", { call: false });
  await expect(view.getByText("Loading…")).toBeVisible();
  // As text, since Playwright drops the key `__proto__` on the way.
  const params = { content: [], structuredContent: { items } };
  await view
    .parentFrame()
    .evaluate(
      (text) => frames[0].postMessage(JSON.parse(text), "*"),
      JSON.stringify({ jsonrpc: "2.0", method: "ui/notifications/tool-result", params }),
    );
  await expect(view.locator("th")).toHaveText(["a.b", "constructor", "(empty)", "__proto__", /tag/i]);
  await button(view, "a.b").click();
  await expect(rows(view)).toHaveText(["9.99––p–", "10.52x––"]);
});

test("a column fits its numbers and ids, and only long text is cut", async ({ kit, page }) => {
  const row = (index) => ({
    user_id: "f".repeat(64),
    sum: index < 99 ? 1 : 123456789.012345,
    words: "word ".repeat(80),
  });
  const view = await kit.show("loose", { input: { items: range(100, row) } });
  await view.getByRole("group", { name: "Items" }).press("End");
  await expect(cells(view, 2).last()).toHaveText("123456789.012345");
  const cut = await view
    .locator("th, tbody tr[aria-rowindex='101'] td")
    .evaluateAll((all) =>
      all.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.title),
    );
  expect(cut).toEqual(["word ".repeat(80)]);
  await expectPresentable(page, view);
});

test("focus and selection follow their row when live data reorders", async ({ kit, page }) => {
  let items = range(40, (index) => ({ id: `r${index}` }));
  await kit.intercept("loose-poll", () => ({ structuredContent: { items } }));
  const view = await kit.show("loose-live", { input: { items } });
  await view.getByLabel("Select r1", { exact: true }).check();
  await button(view, "Ask: r1").focus();
  items = items.toReversed();
  await expect(view.locator("tr[aria-rowindex='40']").getByLabel("Select r1")).toBeChecked();
  await expect(button(view, "Ask: r1")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect.poll(kit.said).toBe("Item r1");
  items = items.slice(0, 5);
  await expect(view.getByText("1 of the selected rows is no longer selected")).toBeVisible();
});

test("a table says what a growing list has dropped", async ({ kit }) => {
  const polls = [range(4, (index) => ({ id: index + 1 }))];
  await kit.intercept("loose-poll", () => ({ structuredContent: { items: polls.pop() ?? [] } }));
  const view = await kit.show("loose-growing", { input: { items: [{ id: 0 }] } });
  await expect(view.getByText("Only the latest 3 of 5 are kept.")).toBeVisible();
});

test("a selection counts the rows that a filter hides, and says if it was too large to keep", async ({
  kit,
}) => {
  let view = await kit.show("orders", { input: { count: 1200 } });
  await view.getByLabel("Select all rows").check();
  await view.getByLabel("Filter by State").selectOption("late");
  await expect(count(view)).toHaveText("400 of 1,200 rows, 1,200 selected (800 hidden by the filter)");
  view = await kit.show("orders", { input: { count: 1200 }, context: { viewState: await kit.state() } });
  await expect(view.getByText("The selection of 1,200 rows was too large to keep.")).toBeVisible();
});

test("a large export goes as several files, each with the header", async ({ kit }) => {
  const view = await kit.show("loose", { call: false });
  await expect(view.getByText("Loading…")).toBeVisible();
  await view.page().evaluate(() => {
    const items = Array.from({ length: 70 }, () => ({ tag: "é".repeat(50_000) }));
    return window.bridge.sendToolResult({ content: [], structuredContent: { items } });
  });
  await button(view, "Export CSV").click();
  await expect(view.getByText("Exported 70 rows as 2 files")).toBeVisible();
  const files = (await kit.files(2)).map(({ uri, text }) => [
    uri,
    text.slice(0, 4).toLowerCase(),
    text.split("\n").length - 2,
  ]);
  expect(files).toEqual([
    ["file:///items-1-of-2.csv", "tag\r", 59],
    ["file:///items-2-of-2.csv", "tag\r", 11],
  ]);
});

test("the export has the rows as they are sorted, and no formula", async ({ kit }) => {
  const view = await kit.show("orders", { input: { count: 3 } });
  await button(view, "State").click();
  await button(view, "Export CSV").click();
  expect((await kit.files())[0].text.split("\r\n")).toEqual([
    "ID,Item,State,Amount",
    "2,'=1+1,late,9042.26",
    "3,Part daa66d13,open,",
    "1,Part 9e3779b1,paid,4357.61",
    "",
  ]);
});

test("the filter, the selection and the open row come back with the view state", async ({ kit }) => {
  let view = await kit.show("orders");
  await view.getByLabel("Filter by State").selectOption("paid");
  await view.getByLabel("Select 4", { exact: true }).check();
  await button(view, "7").click();
  await expect.poll(kit.told).toContain('from order-details with {"id":7}');
  const viewState = await kit.state();
  view = await kit.show("orders", { context: { viewState } });
  await expect(view.locator("dd").first()).toHaveText("7");
  await button(view, "Back").click();
  await expect(count(view)).toHaveText("20 of 60 rows, 1 selected");
  await expect.poll(kit.told).toMatch(/^The table[^\n]*id \[4\]\.$/);

  view = await kit.show("orders", { context: { viewState: { ...viewState, version: "of another layout" } } });
  await expect(count(view)).toHaveText("30 rows loaded");
});
