import { probe } from "../support/hosting/probe.mjs";
import { show, URI, write } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

const sizeOf = (view) => view.frame.evaluate(() => ({ width: innerWidth, height: innerHeight }));
const ask = async (view, mode) => (await view.request("ui/request-display-mode", { mode })).result.mode;

test("an inline frame follows its content up to the stated maximum", async ({ server, host }) => {
  const view = await (await host(await server())).show();
  const { width, maxHeight } = (await view.context()).containerDimensions;
  for (const [asked, height] of [
    [340, 340],
    [60, 60],
    [1e9, maxHeight],
  ]) {
    await view.notify("ui/notifications/size-changed", { width: 10, height: asked });
    await expect.poll(() => sizeOf(view)).toEqual({ width, height });
  }
});

test("a view keeps its state through every display mode, and is told its room in each", async ({
  server,
  host,
  page,
}) => {
  const studio = await host(await server({ resources: { [URI]: { text: probe({ body: "<input>" }) } } }));
  const view = await studio.show();
  await view.frame.locator("input").fill("typed");
  for (const mode of ["fullscreen", "pip"]) {
    expect(await ask(view, mode)).toBe(mode);
    await expect(view.element).toHaveAttribute("mode", mode);
    await expect(async () => {
      const { displayMode, containerDimensions } = await view.context();
      expect([displayMode, containerDimensions]).toEqual([mode, await sizeOf(view)]);
    }).toPass();
    expect((await sizeOf(view)).width > 1300).toBe(mode === "fullscreen");
  }
  await view.press("Show fullscreen");
  await expect(view.element).toHaveAttribute("mode", "fullscreen");
  await page.keyboard.press("Escape");
  await expect.poll(async () => (await view.context()).displayMode).toBe("inline");
  await expect(view.frame.locator("input")).toHaveValue("typed");
  expect(await view.lifecycle()).toEqual(["input", "result"]);
});

test("a view is never put in a mode that it did not declare", async ({ server, host }) => {
  const html = probe({ capabilities: { availableDisplayModes: ["inline", "pip"] } });
  const view = await (await host(await server({ resources: { [URI]: { text: html } } }))).show();
  expect([await ask(view, "fullscreen"), await ask(view, "hologram")]).toEqual(["inline", "inline"]);
  await expect(view.element.getByRole("button", { name: "Show picture-in-picture" })).toBeVisible();
  await expect(view.element.getByRole("button", { name: "Show fullscreen" })).toBeHidden();
});

test("a second floating view sends the first back inline", async ({ server, host }) => {
  const studio = await host(await server());
  const [first, second] = [await studio.show(), await studio.show()];
  await ask(first, "pip");
  await ask(second, "pip");
  await expect(first.element).toHaveAttribute("mode", "inline");
  await expect(second.element).toHaveAttribute("mode", "pip");
});

test("in every mode the server's name and prompts are where the view cannot cover them", async ({
  server,
  host,
}) => {
  const body = '<div style="position:fixed;inset:-500px;z-index:2147483647;background:red"></div>';
  const resources = { [URI]: { text: probe({ body }), _meta: { ui: { prefersBorder: false } } } };
  const studio = await host(await server({ tools: [show(), write()], resources }), { ask: true });
  await studio.answer("Allow");
  const view = await studio.show();
  for (const mode of ["inline", "pip", "fullscreen"]) {
    await ask(view, mode);
    await expect(view.element).toHaveAttribute("mode", mode);
    // A trial click fails if anything else would receive it.
    await view.element.getByText("fixture", { exact: true }).click({ trial: true });
    const reply = view.call("write");
    await studio.answer("Deny");
    expect((await reply).error).toBeTruthy();
  }
});

test("theme, width, locale and touch reach a running view as changes", async ({ server, host }) => {
  const studio = await host(await server());
  const view = await studio.show();
  const light = (await view.context()).styles.variables["--color-text-primary"];
  const panel = await studio.inspect("Switches");
  await panel.getByLabel("Theme").selectOption("dark");
  await panel.getByLabel("Width").selectOption("320");
  await panel.getByLabel("Locale").selectOption("ja-JP");
  await panel.getByLabel("Touch").check();
  await expect
    .poll(() => view.context())
    .toMatchObject({
      theme: "dark",
      locale: "ja-JP",
      containerDimensions: { width: 320 },
      deviceCapabilities: { touch: true, hover: false },
    });
  expect((await view.context()).styles.variables["--color-text-primary"]).not.toBe(light);
  expect(await view.all("host-context-changed")).toContainEqual({ locale: "ja-JP" });
  expect((await sizeOf(view)).width).toBe(320);
});
