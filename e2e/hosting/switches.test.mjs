import { probe } from "../support/hosting/probe.mjs";
import { text, URI } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

const body = `<script>try { window.evaluates = new Function("return true")() } catch { window.evaluates = false }</script>`;
const resources = {
  [URI]: { text: probe({ body }), _meta: { ui: { csp: { frameDomains: ["https://player.example.com"] } } } },
};

const PROFILES = {
  spec: { modes: 3, downloads: true, context: true, evaluates: false, frames: true },
  claude: {
    modes: 2,
    downloads: true,
    context: true,
    evaluates: true,
    frames: false,
    size: { width: 720, maxHeight: 5000 },
  },
  chatgpt: {
    modes: 3,
    downloads: false,
    context: true,
    size: { maxWidth: expect.any(Number), height: expect.any(Number) },
  },
  vscode: { modes: 1, downloads: true, context: true, evaluates: false, frames: true },
  goose: { modes: 3, downloads: false, context: false, evaluates: false },
  copilot: { modes: 2, context: true, frames: false },
};

for (const [profile, expected] of Object.entries(PROFILES)) {
  test(`the ${profile} profile offers what that host offers, and refuses the rest`, async ({
    server,
    host,
    page,
  }) => {
    await page.setViewportSize({ width: 1600, height: 900 });
    const studio = await host(await server({ resources }), {
      flags: profile === "spec" ? [] : ["--profile", profile],
    });
    const view = await studio.show();
    const { hostContext, hostCapabilities: offered } = await view.host();
    const works = async (method, params) => !(await view.request(method, params)).error;
    const contents = [{ type: "resource", resource: { uri: "file:///a.txt", text: "a" } }];
    const seen = {
      modes: hostContext.availableDisplayModes.length,
      size: hostContext.containerDimensions,
      downloads: await works("ui/download-file", { contents }),
      context: await works("ui/update-model-context", text("a")),
      evaluates: await view.frame.evaluate(() => window.evaluates),
      frames: Boolean(offered.sandbox.csp?.frameDomains?.length),
    };
    expect(seen).toMatchObject(expected);
    expect(["downloadFile" in offered, "updateModelContext" in offered]).toEqual([
      seen.downloads,
      seen.context,
    ]);
    await expect(await studio.inspect("Switches")).toContainText(/As of 20\d\d-\d\d, from \S+/);
  });
}

test("choosing a profile on the page mounts the views afresh under it", async ({ server, host, schema }) => {
  const fixture = await server();
  const studio = await host(fixture);
  const view = await studio.show();
  await (await studio.inspect("Switches")).getByLabel("Profile").selectOption("vscode");
  await expect.poll(() => view.frame.isDetached()).toBe(true);
  expect((await (await studio.view()).context()).availableDisplayModes).toEqual(["inline"]);
  expect(schema.checked).toContain("McpUiResourceTeardownRequest");
  expect(fixture.calls("show")).toHaveLength(1);
});

for (const trouble of ["A host without views", "A failed view load"]) {
  test(`"${trouble}" shows the text until it is switched off`, async ({ server, host }) => {
    const studio = await host(await server());
    await studio.show();
    const toggle = (await studio.inspect("Switches")).getByLabel(trouble);
    await toggle.check();
    await expect(studio.calls).toContainText("show ran");
    await expect(studio.calls.locator("iframe")).toHaveCount(0);
    await toggle.uncheck();
    expect(await (await studio.view()).first("tool-result")).toEqual(text("show ran"));
  });
}

test('"A repeated result" sends the result twice', async ({ server, host }) => {
  const studio = await host(await server());
  await (await studio.inspect("Switches")).getByLabel("A repeated result").check();
  const view = await studio.show();
  await expect.poll(() => view.lifecycle()).toEqual(["input", "result", "result"]);
});

test('"Slow calls" lets a later request overtake a call', async ({ server, host }) => {
  const studio = await host(await server());
  await (await studio.inspect("Switches")).getByLabel("Slow calls").check();
  const view = await studio.show();
  const order = await view.frame.evaluate(async () => {
    const order = [];
    const call = probe.request("tools/call", { name: "show" }).then(() => order.push("call"));
    for (const _ of [1, 2, 3]) await probe.request("resources/list").then(() => order.push("list"));
    await call;
    return order;
  });
  expect(order).toEqual(["list", "list", "list", "call"]);
});
