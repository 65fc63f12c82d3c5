import { probe } from "../support/hosting/probe.mjs";
import { show, text, tool, URI, write } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

test("a view may call and list only the tools that are visible to apps", async ({ server, host }) => {
  const visible = (name, visibility) => tool(name, { ui: { visibility } });
  const tools = [
    show(),
    visible("app", ["app"]),
    visible("model", ["model"]),
    visible("both", ["model", "app"]),
    visible("nobody", []),
  ];
  const fixture = await server({ tools });
  const studio = await host(fixture);
  const view = await studio.show();

  for (const name of ["app", "both"]) expect((await view.call(name)).result).toEqual(text(`${name} ran`));
  for (const name of ["model", "nobody"]) {
    expect((await view.call(name)).error.message).toContain("visib");
    expect(fixture.calls(name)).toEqual([]);
    expect(studio.audit()).toContainEqual(
      expect.objectContaining({ actor: "view", subject: name, allowed: false }),
    );
  }
  expect((await view.request("tools/list")).result.tools.map(({ name }) => name)).toEqual([
    "show",
    "app",
    "both",
  ]);
});

test("a view cannot call or read another server", async ({ server, host }) => {
  const other = await server({
    name: "other",
    tools: [tool("theirs")],
    resources: { "note://theirs": { text: "x" } },
  });
  const view = await (await host([await server(), other])).show();
  for (const name of ["theirs", "other__theirs"]) expect((await view.call(name)).error).toBeTruthy();
  expect((await view.request("resources/read", { uri: "note://theirs" })).error).toBeTruthy();
  expect(other.received.filter(({ method }) => ["tools/call", "resources/read"].includes(method))).toEqual(
    [],
  );
});

test("a view's call that may write is denied, allowed once, or allowed until revoked", async ({
  server,
  host,
}) => {
  const fixture = await server({ tools: [show(), write()] });
  const studio = await host(fixture, { ask: true });
  await studio.answer("Allow");
  const view = await studio.show();
  expect((await view.call("show")).result, "a read-only tool needs no prompt").toBeTruthy();
  const answered = async (label) => {
    const reply = view.call("write", { row: 7 });
    await expect(studio.dialog).toContainText(/fixture.*a view run write.*"row": 7/s);
    await studio.answer(label);
    return reply;
  };

  expect((await answered("Deny")).error).toBeTruthy();
  expect(fixture.calls("write")).toEqual([]);
  expect((await answered("Allow once")).result).toEqual(text("write ran"));
  expect((await answered("Always allow")).result).toEqual(text("write ran"));
  expect((await view.call("write")).result).toEqual(text("write ran"));

  const revoke = (await studio.inspect("Approvals")).getByRole("button", { name: /run write/ });
  await revoke.click();
  await expect(revoke).toBeHidden();
  expect((await answered("Deny")).error).toBeTruthy();
  const records = studio.audit().filter(({ subject, actor }) => subject === "write" && actor === "view");
  expect(records.sort((a, b) => a.id - b.id).map(({ allowed }) => allowed)).toEqual([
    false,
    true,
    true,
    true,
    false,
  ]);
});

test("a call is in the audit log before the server gets it", async ({ server, host }) => {
  const run = () => ({ ...text("ok"), structuredContent: { log: studio.audit() } });
  const studio = await host(await server({ tools: [show(), write({ run })] }));
  const { result } = await (await studio.show()).call("write", { row: 7 });
  const record = result.structuredContent.log.find(({ subject }) => subject === "write");
  expect(record).toMatchObject({ server: "fixture", actor: "view", allowed: true });
  expect(JSON.stringify(record.detail)).toContain('"row":7');
  await expect(await studio.inspect("Audit")).toContainText(/allowed\s*view .* write/);
});

test("a link runs its tool once, and not again on reload", async ({ server, host, page }) => {
  const servers = [await server({ name: "one" }), await server({ name: "two" })];
  const studio = await host(servers, { query: { call: "show", args: '{"q":"a&b é"}', server: "two" } });
  expect(await (await studio.view()).first("tool-input")).toEqual({ arguments: { q: "a&b é" } });
  await page.reload();
  await (await studio.view()).first("tool-result");
  expect(servers.map((each) => each.calls("show").length)).toEqual([0, 1]);
});

test("a link needs consent to write, cannot run an app's tool, and says what is wrong with it", async ({
  server,
  host,
  page,
}) => {
  const fixture = await server({ tools: [write(), tool("inner", { ui: { visibility: ["app"] } })] });
  const studio = await host(fixture, { ask: true, query: { call: "write" } });
  await expect(studio.dialog).toContainText("a link run write");
  await studio.answer("Deny");
  for (const [query, complaint] of [
    ["call=inner", /visib/],
    ["call=absent", /absent/],
    ["call=write&args={", /not JSON/],
    ["call=write&args=[]", /object/],
  ]) {
    await page.goto(`${studio.url}&${query}`);
    await expect(page.getByRole("main")).toContainText(complaint);
  }
  expect(fixture.received.filter(({ method }) => method === "tools/call")).toEqual([]);
});

test("a view is reviewed on connecting, with all that it may reach, and a refusal leaves text", async ({
  server,
  host,
}) => {
  const ui = {
    csp: { connectDomains: ["https://api.example.com"], resourceDomains: ["https://cdn.example.com"] },
    permissions: { camera: {} },
  };
  const fixture = await server({
    tools: [show(), write()],
    resources: { [URI]: { text: probe(), _meta: { ui } } },
  });
  const studio = await host(fixture, { ask: true });
  await expect(studio.dialog).toContainText(/api\.example\.com.*cdn\.example\.com.*camera.*write/s);
  await studio.answer("Show text only");

  await expect(await studio.run("show")).toContainText("show ran");
  await expect(studio.views).toHaveCount(0);
  await studio.page.getByRole("button", { name: "Restart fixture" }).click();
  await studio.answer("Allow");
  await (await studio.view()).first("tool-result");
  expect(JSON.stringify(studio.audit()), "the policy is on record").toContain("https://api.example.com");
});

test("a view that changes is text until the user has seen what changed, and a new URI alone is no change", async ({
  server,
  host,
}) => {
  const fixture = await server();
  const studio = await host(fixture, { ask: true });
  await studio.answer("Allow");
  await studio.show();
  const deploy = (uri, resource) => {
    fixture.resources = { [uri]: resource };
    fixture.tools = [show({ ui: { resourceUri: uri } })];
    fixture.notify("notifications/tools/list_changed");
  };

  deploy("ui://fixture/moved", { text: probe() });
  await expect
    .poll(() => fixture.received.some(({ params }) => params?.uri === "ui://fixture/moved"))
    .toBe(true);
  await studio.show();

  const _meta = { ui: { csp: { connectDomains: ["https://new.example.com"] } } };
  deploy("ui://fixture/moved", { text: probe({ body: "<p>Changed</p>" }), _meta });
  await expect(studio.dialog.getByRole("list", { name: "Changes" })).toContainText(
    /new\.example\.com.*HTML/s,
  );
  await studio.answer("Decide later");
  const call = await studio.run("show");
  await expect(call).toContainText("show ran");
  await expect(call.locator("iframe")).toHaveCount(0);

  await studio.page.getByRole("button", { name: "1 question waiting" }).click();
  await studio.answer("Allow");
  await expect((await studio.view(2)).frame.locator("p")).toHaveText("Changed");
});

test("all of a server's questions can be refused at once", async ({ server, host }) => {
  const studio = await host(await server({ tools: [show(), write()] }), { ask: true });
  await studio.answer("Allow");
  const view = await studio.show();
  const asked = [view.call("write"), view.request("ui/open-link", { url: "https://example.com/" })];
  await studio.answer("Refuse all 2 questions");
  await Promise.all(asked);
  const fromView = studio.audit().filter(({ actor }) => actor === "view");
  expect(fromView.map(({ allowed }) => allowed)).toEqual([false, false]);
});

test("an approval does not pass to another server with the same view", async ({ server, host }) => {
  const first = await host(await server(), { ask: true });
  await first.answer("Allow");
  await first.show();
  await first.stop();
  const second = await host(await server({ name: "lookalike" }), { ask: true });
  await expect(second.dialog).toContainText(/lookalike.*Allow this view/s);
});

test("revoking a view's approval tears the view down", async ({ server, host }) => {
  const studio = await host(await server(), { ask: true });
  await studio.answer("Allow");
  await studio.show();
  await (await studio.inspect("Approvals")).getByRole("button", { name: /view of show/ }).click();
  await expect(studio.views).toHaveCount(0);
  await expect(studio.calls).toContainText("show ran");
  await studio.answer("Decide later");
  await expect(await studio.inspect("Traffic")).toContainText("reply: ui/resource-teardown");
});

test.describe("a device is open to a view only when it is declared and granted", () => {
  const allowed = (view) =>
    view.frame.evaluate(() =>
      ["camera", "microphone", "geolocation", "clipboard-write"].filter((name) =>
        document.featurePolicy.allowsFeature(name),
      ),
    );
  const asking = (permissions) => ({
    resources: { [URI]: { text: probe(), _meta: { ui: { permissions } } } },
  });

  test("granted", async ({ server, host, context }) => {
    await context.grantPermissions(["camera", "microphone"]);
    const studio = await host(await server(asking({ microphone: {}, geolocation: {}, clipboardWrite: {} })), {
      ask: true,
    });
    await studio.answer("Allow");
    const view = await studio.show();
    expect(await allowed(view)).toEqual(["microphone", "geolocation", "clipboard-write"]);
    const open = (wanted) =>
      view.frame.evaluate(
        (wanted) =>
          navigator.mediaDevices.getUserMedia(wanted).then(
            () => "open",
            (error) => error.name,
          ),
        wanted,
      );
    expect([await open({ audio: true }), await open({ video: true })]).toEqual(["open", "NotAllowedError"]);

    await (await studio.inspect("Switches")).getByLabel("Denied permissions").check();
    await expect.poll(() => view.frame.isDetached()).toBe(true);
    expect(await allowed(await studio.view())).toEqual([]);
  });

  test("withheld", async ({ server, host }) => {
    const studio = await host(await server(asking({ camera: {} })), { ask: true });
    await studio.answer("Allow without permissions");
    const view = await studio.show();
    expect(await allowed(view)).toEqual([]);
    expect((await view.host()).hostCapabilities.sandbox.permissions ?? {}).toEqual({});
  });
});
