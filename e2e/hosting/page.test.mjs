import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { witness } from "../support/hosting/loopback.mjs";
import { probe } from "../support/hosting/probe.mjs";
import { show, text, tool, URI, write } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

const inputSchema = {
  type: "object",
  required: ["city", "days"],
  properties: {
    city: { type: "string", description: "Where to look" },
    days: { type: "integer", minimum: 1, default: 3 },
    unit: { anyOf: [{ $ref: "#/$defs/Unit" }, { type: "null" }] },
    hourly: { type: ["boolean", "null"] },
    tags: { type: "array", items: { type: "string" } },
    near: { type: "object", required: ["latitude"], properties: { latitude: { type: "number" } } },
    note: { type: "string" },
    parent: { $ref: "#" },
  },
  $defs: { Unit: { type: "string", enum: ["celsius", "kelvin"] } },
};

test("a form made from a schema sends typed values and leaves out what is empty", async ({
  server,
  host,
  page,
}) => {
  const fixture = await server({ tools: [tool("forecast", { inputSchema })] });
  const studio = await host(fixture);
  await studio.tool("forecast").click();
  const form = page.getByRole("form", { name: "Run forecast" });
  const run = () => form.getByRole("button", { name: "Run" }).click();
  await run();
  await expect(form.getByLabel("city"), "a missing value stops the call").toBeFocused();

  await form.getByLabel("city").fill("007");
  await form.getByLabel("unit").selectOption({ label: "kelvin" });
  await form.getByLabel("hourly").selectOption({ label: "false" });
  await form.getByLabel("latitude").fill("59.9");
  await form.getByLabel("tags").fill("[wind]");
  await run();
  await expect(form.getByRole("alert")).toContainText("tags is not JSON");
  await form.getByLabel("tags").fill('["wind"]');
  await run();
  await expect(studio.calls).toContainText("forecast ran");
  expect(fixture.calls("forecast").map(({ params }) => params.arguments)).toEqual([
    { city: "007", days: 3, unit: "kelvin", hourly: false, tags: ["wind"], near: { latitude: 59.9 } },
  ]);
});

test("the traffic log shows all four routes, and filters them", async ({ server, host }) => {
  const studio = await host(await server());
  await (await studio.show()).call("show", { needle: 1 });
  const panel = await studio.inspect("Traffic");
  const routes = async () => [...new Set(await panel.locator(".route").allTextContents())].sort();
  await expect.poll(routes).toEqual(["host → server", "host → view", "server → host", "view → host"]);
  await panel.getByLabel("Filter traffic").fill("needle");
  await expect.poll(routes).toEqual(["host → server", "view → host"]);
  await panel.getByLabel("Route").selectOption("view");
  await panel.getByText("tools/call").click();
  await expect(panel).toContainText('"needle": 1');
});

test("an eval that a view needs is a problem, and a test for eval is none", async ({ server, host }) => {
  const evaluating = (code) => ({
    text: probe({ body: `<script>try { new Function("${code}") } catch {} missing()</script>` }),
  });
  const resources = { "ui://fixture/tests": evaluating(""), "ui://fixture/needs": evaluating("return 1") };
  const tools = ["tests", "needs"].map((name) => tool(name, { ui: { resourceUri: `ui://fixture/${name}` } }));
  const studio = await host(await server({ resources, tools }));
  await studio.show("tests");
  await studio.show("needs");
  await expect(studio.calls.locator(".trouble strong")).toHaveText(["1 problem", "2 problems"]);
});

test("a blocked request is shown with the entry that would fix it, and so is an uncaught error", async ({
  server,
  host,
  own,
}) => {
  const site = await own(witness());
  const body = `<img src="${site.origin}/a.png"><script>fetch("${site.origin}/rows").catch(() => {}); missing()</script>`;
  const studio = await host(await server({ resources: { [URI]: { text: probe({ body }) } } }));
  await studio.show();
  await studio.calls.getByRole("button", { name: "3 problems" }).click();
  const problems = studio.page.getByRole("tabpanel").getByRole("listitem");
  await expect(problems.filter({ hasText: "connectDomains" })).toContainText(site.origin);
  await expect(problems.filter({ hasText: "resourceDomains" })).toContainText(site.origin);
  await expect(problems.filter({ hasText: "missing is not defined" })).toBeVisible();
});

test("the page shows what a model would see and its size, without the tools of apps", async ({
  server,
  host,
}) => {
  const studio = await host(
    await server({ tools: [show(), tool("inner", { ui: { visibility: ["app"] } })] }),
  );
  await studio.show();
  const panel = await studio.inspect("Model");
  await expect(async () => {
    for (const part of await panel.locator("details:not([open]) summary").all())
      await part.click({ timeout: 1000 });
    expect(await panel.textContent()).toContain("show ran");
  }).toPass();
  await expect(panel.locator(".total")).toHaveText(/^[1-9][\d.]* K?B$/);
  await expect(panel).not.toContainText("inner");
});

test("names, descriptions, results and logs from a server stay text", async ({ server, host, page }) => {
  const markup = '<img id="injected" src="data:,">';
  const tools = [
    show({ title: markup }),
    write({ name: markup, description: markup, run: () => text(markup) }),
  ];
  const studio = await host(await server({ name: markup, tools }), { ask: true });
  await expect(studio.dialog).toContainText(markup);
  await studio.answer("Allow");
  const view = await studio.show();
  await expect(await studio.run(markup)).toContainText(markup);
  await view.notify("notifications/message", { level: "error", data: markup });
  await expect(await studio.inspect("Traffic")).toContainText(markup);
  await expect(await studio.inspect("Audit")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("the keyboard alone approves a view, runs its tool, enters it and reads the inspector", async ({
  server,
  host,
  page,
}) => {
  const resources = { [URI]: { text: probe({ body: "<button>Inside</button>" }) } };
  const studio = await host(await server({ resources }), { ask: true });
  const tabTo = async (target, key = "Tab") => {
    await expect(target).toBeEnabled();
    await expect(async () => {
      await page.keyboard.press(key);
      await expect(target).toBeFocused({ timeout: 100 });
    }).toPass({ intervals: [0] });
  };
  await tabTo(studio.dialog.getByRole("button", { name: "Allow", exact: true }));
  await page.keyboard.press("Enter");
  await expect(studio.dialog).toBeHidden();
  await tabTo(studio.tool("show"));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeFocused();
  await page.keyboard.press("Enter");
  await tabTo((await studio.view()).frame.getByRole("button"), "Shift+Tab");
  await tabTo(page.getByRole("tab", { name: "Traffic" }));
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tabpanel", { name: "Switches" })).toBeVisible();
});

test("the page shows a build that is running, and the output of one that failed", async ({
  server,
  host,
  page,
}) => {
  let socket;
  await page.routeWebSocket(/api\/socket/, (route) => {
    route.connectToServer();
    socket = route;
  });
  await expect((await host(await server())).tool("show")).toBeVisible();
  const report = (status, output = "") => socket.send(JSON.stringify({ type: "build", status, output }));
  report("building");
  await expect(page.getByRole("banner")).toContainText("Building");
  report("failed", "error: expected Vec<u8>");
  await expect(page.getByRole("alert")).toContainText("error: expected Vec<u8>");
  report("ready");
  await expect(page.getByRole("alert")).toBeHidden();
});

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 1400],
  ["light", 320],
]) {
  test(`axe finds no fault in the ${colorScheme} page at ${width} px, and nothing overflows`, async ({
    server,
    host,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const resources = { [URI]: { text: probe({ body: "<script>missing()</script>" }) } };
    const tools = [show(), tool("forecast", { inputSchema })];
    const studio = await host(await server({ tools, resources }), { ask: true });
    await page.evaluate(axe);
    const audit = async () => {
      const { violations } = await page.evaluate(() => axe.run({ iframes: false }));
      expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      const overflowing = await page.evaluate(() =>
        [...document.querySelectorAll("html, header, .conversation, .panel, dialog")]
          .filter((element) => element.scrollWidth > element.clientWidth)
          .map((element) => element.className || element.localName),
      );
      expect(overflowing).toEqual([]);
    };
    const reveal = (name) => width < 820 && page.getByRole("button", { name, exact: true }).click();

    await expect(studio.dialog.getByRole("button", { name: "Allow", exact: true })).toBeEnabled();
    await audit();
    await studio.answer("Allow");
    await reveal("Servers and conversations");
    await studio.show();
    await reveal("Servers and conversations");
    await studio.tool("forecast").click();
    await audit();
    await reveal("Inspector");
    for (const tab of ["Problems", "Model", "Audit", "Approvals", "Switches"]) {
      await studio.inspect(tab);
      await audit();
    }
  });
}
