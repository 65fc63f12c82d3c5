// What a form sends: untouched values, defaults, files and the columns of a row.
import { button, expect, expectPresentable, test } from "../support/kit/kit.mjs";

const LOAN = {
  version: 1,
  alias: "",
  notes: "one\r\ntwo",
  office: null,
  insured: null,
  rate: 3.875,
  account: "9007199254740993",
  cents: 1050,
  fee: "0.10",
  due: "0000-01-01",
  tags: [" a ", "b"],
  bank: "Acme",
  branch: "Closed branch",
  address: null,
};

const field = (view, name) => view.getByLabel(name, { exact: true });
const nullButton = (view, name) => view.locator(".field", { has: field(view, name) }).getByRole("button");

/** Clicks `label`, and gives the arguments of the call of `tool` that follows. */
async function submit(kit, view, label, tool) {
  const before = (await kit.calls(tool)).length;
  await button(view, label).click();
  await expect.poll(async () => (await kit.calls(tool)).length).toBe(before + 1);
  await expect(view.locator("[data-busy]")).toHaveCount(0);
  return (await kit.calls(tool)).at(-1);
}

const saveLoan = (kit, view) => submit(kit, view, "Save loan", "save-loan");

test("an untouched field is sent as it came, also after a restore", async ({ kit, page }) => {
  let view = await kit.show("loan", { input: LOAN });
  await expect(field(view, "Branch").getByRole("option")).toHaveText(["None", "Closed branch", "Acme North"]);
  await expect(field(view, "Rate")).toHaveAttribute("aria-valuetext", "3.875");
  await expect(field(view, "Due")).toHaveValue("0000-01-01");
  await expect(field(view, "Cents")).toHaveValue("10.50");
  await expectPresentable(page, view);
  expect(await saveLoan(kit, view)).toEqual(LOAN);

  await field(view, "Notes").fill("one\ntwo\nthree");
  await field(view, "Account").fill("9007199254740995");
  await field(view, "Cents").fill("19.99");
  await expect.poll(kit.told).toContain('"rate":3.875,"account":"9007199254740995","cents":1999');
  const viewState = await kit.state();
  view = await kit.show("loan", { input: LOAN, context: { viewState } });
  const edits = { notes: "one\r\ntwo\r\nthree", account: "9007199254740995", cents: 1999 };
  expect(await saveLoan(kit, view)).toEqual({ ...LOAN, ...edits });
});

test("a choice is dropped when the user changes the field that it depends on", async ({ kit }) => {
  const view = await kit.show("loan", { input: LOAN });
  await field(view, "Bank").fill("Best");
  await expect(field(view, "Branch").getByRole("option")).toHaveText(["None", "Best North"]);
  expect(await saveLoan(kit, view)).toEqual({ ...LOAN, bank: "Best", branch: null });
});

test("edits stay on the version that they began from, until they are discarded", async ({ kit }) => {
  let current = LOAN;
  await kit.intercept("loan", () => ({ structuredContent: current }));
  let view = await kit.show("loan");
  await field(view, "Alias").fill("Mine");
  current = { ...LOAN, fee: "2" };
  await button(view, "Refresh").click();
  await expect(field(view, "Fee")).toHaveValue("2");

  current = { ...LOAN, version: 2, fee: "3" };
  await button(view, "Refresh").click();
  await expect(view.getByText("The data has changed since")).toBeVisible();
  view = await kit.show("loan", { context: { viewState: await kit.state() } });
  await kit.intercept("save-loan", () => ({ isError: true, content: [{ type: "text", text: "Stale." }] }));
  expect(await saveLoan(kit, view)).toEqual({ ...LOAN, alias: "Mine", fee: "2" });

  await button(view, "Discard edits").click();
  await expect(field(view, "Fee")).toHaveValue("3");
  await expect(view.locator("[data-busy], .notice")).toHaveCount(0);
  expect(await saveLoan(kit, view)).toEqual(current);
});

test("what is reviewed is what runs", async ({ kit, page }) => {
  const view = await kit.show("parcel");
  await expect(field(view, "Speed").getByRole("option")).toHaveText(["Slow", "Fast"]);
  await field(view, "Speed").selectOption("Fast");
  await field(view, "Hours").fill("9");
  await field(view, "Speed").selectOption("Slow");
  for (const name of ["Boxes", "Sticker", "Office"]) await field(view, name).fill("");
  await button(view, "Next").click();
  await expect(view.locator(".fault:not(:empty)")).toHaveText(["Carrier is required.", "Boxes is required."]);
  await field(view, "Carrier").selectOption("Courier");
  await field(view, "Boxes").fill("3");
  await button(view, "Next").click();
  await expect(view.locator(".review div")).toHaveText([
    "SpeedSlow",
    "CarrierCourier",
    "Boxes3",
    "Hours2",
    "StickerEmpty text",
    "OfficeNone",
    "Address cityNot given",
  ]);
  await expectPresentable(page, view);
  const sent = { speed: "slow", carrier: "courier", boxes: 3, sticker: "", office: null };
  expect(await submit(kit, view, "Send", "send")).toEqual(sent);
});

test("a file is checked before it is read, and its content goes only to the tool", async ({ kit, page }) => {
  const view = await kit.show("upload");
  const choose = (name, text) =>
    field(view, "File").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await choose("big.csv", "x".repeat(2500));
  await button(view, "Import").click();
  await expect(view.locator(".fault")).toHaveText(
    "File is too large: big.csv has 2.5 kB, and the limit is 2 kB.",
  );
  await expectPresentable(page, view);
  await choose("a.png", "x");
  await expect(view.locator(".fault")).toContainText("must be of the kind .csv");
  await choose("a.csv", "hush,hush");
  await expect.poll(kit.told).toContain('{"file":"a.csv (9 B)"}');
  const base64 = btoa("hush,hush");
  expect(await submit(kit, view, "Import", "import")).toEqual({
    file: { name: "a.csv", mimeType: "text/csv", base64 },
  });
  await expect(view.getByRole("status")).toHaveText("Read 9 bytes of a.csv.");
  await expect(field(view, "File")).toHaveValue("");
  await kit.tearDown();
  const others = await page.evaluate(() => window.sent.filter(({ method }) => method !== "tools/call"));
  expect(JSON.stringify(others)).not.toContain(base64);
});

test("a row's editor sends only the columns that were changed", async ({ kit, page }) => {
  const view = await kit.show("record");
  await expect(field(view, "id")).toHaveValue("9007199254740993");
  await expect(field(view, "id")).not.toBeEditable();
  await expect(field(view, "stock")).toHaveValue("n/a");
  await field(view, "name").fill("Lantern");
  await field(view, "name").fill("Lamp");
  await button(view, "Save record").click();
  await expect(view.getByRole("status")).toHaveText("Nothing has changed, so nothing was saved.");
  expect(await kit.calls("save-record")).toEqual([]);

  await field(view, "a.b").fill("taken");
  await button(view, "Save record").click();
  await expect(field(view, "a.b")).toHaveAccessibleDescription("a.b is taken.");
  await expectPresentable(page, view);
  await field(view, "a.b").fill("");
  await nullButton(view, "__proto__").click();
  await nullButton(view, "price").click();
  const sent = '{"changes":{"a.b":"","__proto__":"","price":null}}';
  await expect.poll(kit.told).toContain(sent);
  const request = page.waitForRequest((own) => own.postData()?.includes("save-record"));
  await button(view, "Save record").click();
  expect((await request).postData()).toContain(sent);
});

test("a new row needs its required columns, and leaves the others to their defaults", async ({ kit }) => {
  const view = await kit.show("record", { input: { new: true } });
  await button(view, "Save record").click();
  await expect(view.locator(".fault:not(:empty)")).toHaveText(["name is required."]);
  await field(view, "name").fill("Desk");
  await field(view, "size").selectOption("Null");
  expect(await submit(kit, view, "Save record", "save-record")).toEqual({
    changes: { name: "Desk", size: null },
  });
});

test("a number is read by the host's locale or refused, and money shows its symbol", async ({ kit }) => {
  let view = await kit.show("loan", { input: LOAN, context: { locale: "de-DE" } });
  await expect(field(view, "Cents")).toHaveValue("10,50");
  await expect(field(view, "Cents")).toHaveAccessibleDescription("($)");
  await field(view, "Cents").fill("1,5");
  expect((await saveLoan(kit, view)).cents).toBe(150);
  view = await kit.show("loan", { input: LOAN, context: { locale: "en-US" } });
  await field(view, "Cents").fill("1,5");
  await button(view, "Save loan").click();
  await expect(
    view.getByText("Cents must be a number like 1234.5, with no mark for thousands."),
  ).toBeVisible();
});
