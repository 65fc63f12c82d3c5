import { EXAMPLES, marked } from "../support/gallery/examples.mjs";
import { FROM_VIEW, test } from "../support/gallery/gallery.mjs";
import { button, expect, expectPresentable } from "../support/kit/kit.mjs";

for (const [name, { tool, prepare, use }] of Object.entries(EXAMPLES)) {
  test(`${name} works in the official bridge, in both themes and at 320 px`, async ({
    show,
    kit,
    host,
    page,
    folder,
  }) => {
    const view = await show(name, tool, { args: prepare?.(folder) });
    await use(view, {
      folder,
      look: () => expectPresentable(page, view),
      told: kit.told,
      call: (name, input = {}) =>
        page.evaluate(async (call) => (await window.bridge.callTool(call)).content[0].text, {
          name,
          arguments: input,
          _meta: FROM_VIEW,
        }),
      async download(start) {
        await start();
        await expect.poll(() => host.sent("ui/download-file")).toHaveLength(1);
        return (await host.sent("ui/download-file"))[0].contents[0].resource.text;
      },
    });
  });
}

test("a budget keeps an awkward total exactly, and comes back as it was left", async ({ show, kit }) => {
  const categories = [7, 0, 11, 13].map((amount, index) => ({ name: `<i>${index}`, amount }));
  let view = await show("budget", "budget", { input: { categories } });
  await view.getByRole("slider", { name: "<i>1" }).fill("10");
  view = await show("budget", "budget", { input: { categories }, context: { viewState: await kit.state() } });
  await expect(view.locator("li b")).toHaveText([/\$5$/, /\$10$/, /\$7$/, /\$9$/]);
});

test("a PDF comes back at its page, with its notes", async ({ show, kit }) => {
  let view = await show("pdf", "open-pdf", { input: { page: 2 } });
  await view.getByText("Net saving").selectText();
  await expect.poll(kit.told).toContain("They have selected: Net saving");
  await button(view, "Add note").click();
  view = await show("pdf", "open-pdf", { context: { viewState: await kit.state() } });
  await expect.poll(() => marked(view, "noted")).toEqual(["Net saving"]);
});

test("a score grows with partial input, and can be played only when it is whole", async ({ show, page }) => {
  const view = await show("sheet-music", "show-score", { call: false });
  await expect.poll(() => page.evaluate(() => !!window.bridge.getAppVersion())).toBe(true);
  for (const [abc, notes] of [
    ["T:<b>Sca", 0],
    ["T:<b>Scale\nK:C\nCD[E", 3],
    ['T:<b>Scale\nK:C\nCD[EG]F|G"A', 6],
  ]) {
    await page.evaluate((abc) => window.bridge.sendToolInputPartial({ arguments: { abc } }), abc);
    await expect(view.getByRole("heading")).toHaveText(abc.split("\n")[0].slice(2));
    await expect.poll(() => view.locator(".abcjs-notehead").count()).toBeGreaterThanOrEqual(notes);
  }
  await expect(button(view, "Play")).toBeHidden();
});

test("the picker refuses a bad colour, and works on when the clipboard is refused", async ({
  show,
  page,
}) => {
  const view = await show("color-picker", "pick-color", { input: { color: "#123456" } });
  await button(view, "Copy").click();
  await expect(view.getByRole("status")).toContainText("The host allows no copying");
  const call = { name: "set-color", arguments: { color: "red" }, _meta: FROM_VIEW };
  const { isError, content } = await page.evaluate((call) => window.bridge.callTool(call), call);
  expect([isError, content[0].text]).toEqual([true, "Give `color` as #rrggbb."]);
  await expect(view.getByLabel("Hex")).toHaveValue("#123456");
});
