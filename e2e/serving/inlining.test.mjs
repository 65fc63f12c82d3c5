import { expect, test } from "../support/serving/host.mjs";

test("a script with a closing script tag or a comment opener in its strings runs as written", async ({
  host,
  serve,
}) => {
  const view = await host.show({ url: await serve("examples/proving-ground"), tool: "assets" });
  await expect(view.locator("output")).toHaveText("<!--<script> </script> </SCRIPT 1> a-c");
  await expect.poll(() => host.sent("ui/notifications/initialized")).toHaveLength(1);
});

test("a local style, image and font load under the spec's CSP", async ({ host, serve }) => {
  const view = await host.show({ url: await serve("examples/proving-ground"), tool: "assets" });
  await expect(view.locator("img")).toHaveJSProperty("naturalWidth", 7);
  // The font's one letter is 5 em wide.
  await expect(view.locator("#block")).toHaveJSProperty("offsetWidth", 50);
  expect(
    await view.evaluate(() => getComputedStyle(document.querySelector("#block"), "::after").content),
  ).toBe('"</style>"');
});

test("a page with no script still shakes hands", async ({ host, serve }) => {
  await host.show({ url: await serve("examples/proving-ground"), tool: "static" });
  await expect.poll(() => host.sent("ui/notifications/initialized")).toHaveLength(1);
});
