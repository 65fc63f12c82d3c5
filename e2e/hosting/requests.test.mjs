// What a view may ask of the host, other than tool calls and display.
import { readFileSync } from "node:fs";
import { witness } from "../support/hosting/loopback.mjs";
import { probe } from "../support/hosting/probe.mjs";
import { show, text, tool, URI } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

const refused = ({ error, result }) => Boolean(error ?? result.isError);

test("a link opens in a new tab after the user agrees, and only if it is http or https", async ({
  server,
  host,
  own,
  context,
}) => {
  const site = await own(witness());
  const studio = await host(await server(), { ask: true });
  await studio.answer("Allow");
  const view = await studio.show();
  for (const url of ["javascript:alert(1)", "data:text/html,x", "blob:x", "not a url"]) {
    expect(refused(await view.request("ui/open-link", { url })), url).toBe(true);
  }
  const denied = view.request("ui/open-link", { url: `${site.origin}/denied` });
  await studio.answer("Deny");
  expect(refused(await denied)).toBe(true);

  const reply = view.request("ui/open-link", { url: `${site.origin}/agreed` });
  await expect(studio.dialog).toContainText(`${site.origin}/agreed`);
  const opened = context.waitForEvent("page");
  await studio.answer("Open");
  const tab = await opened;
  await expect(tab.locator("body")).toHaveText("witness");
  expect(await tab.evaluate(() => [opener, document.referrer])).toEqual([null, ""]);
  expect(refused(await reply)).toBe(false);
  expect(site.seen).not.toContain("/denied");
  expect(studio.audit().map(({ subject }) => subject)).toContain(`${site.origin}/agreed`);
});

test("a download is confirmed, and saved under a safe name from its URI", async ({ server, host, page }) => {
  const resources = {
    [URI]: { text: probe() },
    "note://files/linked.bin": { blob: "AAH/", mimeType: "application/octet-stream" },
  };
  const studio = await host(await server({ resources }), { ask: true });
  await studio.answer("Allow");
  const view = await studio.show();
  const save = async (block) => {
    const reply = view.request("ui/download-file", { contents: [block] });
    const shown = await studio.dialog.locator("code").textContent();
    const started = page.waitForEvent("download");
    await studio.answer("Save");
    expect(refused(await reply)).toBe(false);
    return [shown, readFileSync(await (await started).path())];
  };
  const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/csv", text: "é,1" } });

  expect(await save(embedded("file:///out/rows.csv"))).toEqual(["rows.csv", Buffer.from("é,1")]);
  expect((await save(embedded("file:///..%2F..%5C.profile%E2%80%AE")))[0]).toMatch(/^\w[\w.]*$/);
  const link = { type: "resource_link", uri: "note://files/linked.bin", name: "linked.bin" };
  expect(await save(link)).toEqual(["linked.bin", Buffer.from([0, 1, 255])]);

  const denied = view.request("ui/download-file", { contents: [embedded("file:///no.csv")] });
  await studio.answer("Deny");
  expect(refused(await denied)).toBe(true);
});

test("a view lists and reads its server's resources, and each read is on record", async ({
  server,
  host,
}) => {
  const resources = {
    [URI]: { text: probe() },
    "note://1": { text: "A note", mimeType: "text/plain", extra: 1 },
  };
  const studio = await host(await server({ resources }));
  const view = await studio.show();
  expect((await view.request("resources/list")).result.resources.map(({ uri }) => uri)).toEqual([
    URI,
    "note://1",
  ]);
  expect((await view.request("resources/templates/list")).result.resourceTemplates).toHaveLength(1);
  expect((await view.request("resources/read", { uri: "note://1" })).result).toEqual({
    contents: [{ uri: "note://1", ...resources["note://1"] }],
  });
  expect((await view.request("resources/read", { uri: "note://2" })).error.code).toBe(-32002);
  expect(studio.audit()).toContainEqual(expect.objectContaining({ actor: "view", subject: "note://1" }));
});

test("with no model, a view's message, context and log still reach the page", async ({ server, host }) => {
  const studio = await host(await server());
  const view = await studio.show();
  await view.request("ui/message", { role: "user", ...text("Tell me more") });
  await expect(studio.conversation).toContainText(/Sent for you by.*Tell me more/s);

  await view.notify("notifications/message", { level: "info", data: "row 7 drawn" });
  await expect(await studio.inspect("Traffic")).toContainText("row 7 drawn");

  await view.request("ui/update-model-context", text("Row 7 is selected"));
  const panel = await studio.inspect("Model");
  await panel.getByText(/context/i).click();
  await expect(panel).toContainText("Row 7 is selected");
});

test("an entrypoint opens its view with one press", async ({ server, host }) => {
  const tools = [
    show({ title: "Dashboard", ui: { entrypoints: [{ type: "global" }], visibility: ["app"] } }),
  ];
  const studio = await host(await server({ tools }));
  await studio.page.getByRole("button", { name: "Open Dashboard" }).click();
  expect(await (await studio.view()).first("tool-input")).toEqual({ arguments: {} });
});

test("a view's tools are named after it, follow its list, and go with it", async ({ server, host, page }) => {
  const body = `<script>
    window.tools = [{ name: "move", inputSchema: { type: "object" } }];
    probe.answers["tools/list"] = () => ({ tools });
    probe.answers["tools/call"] = (call) => call.arguments.hang ? new Promise(() => {}) : { content: [{ type: "text", text: JSON.stringify(call) }] };
  </script>`;
  const html = probe({ name: "board", capabilities: { tools: { listChanged: true } }, body });
  const studio = await host(
    await server({ tools: [show(), tool("move")], resources: { [URI]: { text: html } } }),
  );
  const view = await studio.show();
  const provided = studio.server().locator(".provided .row");
  await expect(provided).toHaveAttribute("value", "show__move");
  const name = await provided.getAttribute("value");
  await expect(await studio.run(name, { to: 4 })).toContainText('{"name":"move","arguments":{"to":4}}');

  await view.frame.evaluate(() => tools.push({ name: "undo", inputSchema: { type: "object" } }));
  await view.notify("notifications/tools/list_changed");
  await expect(provided).toHaveCount(2);

  await view.frame.evaluate(() => {
    for (let time = 0; time < 500; time++) probe.notify("notifications/tools/list_changed");
  });
  await view.request("ping");
  await view.frame.evaluate(() => tools.push({ name: "redo", inputSchema: { type: "object" } }));
  await view.notify("notifications/tools/list_changed");
  await expect(provided, "a burst of changes is throttled, and the last is not lost").toHaveCount(3);
  expect((await view.all("tools/list")).length).toBeLessThan(250);
  expect(JSON.stringify(studio.audit()), "registrations are on record").toContain("undo");

  const pending = await studio.run(name, { hang: true });
  await view.press("Close the view");
  await expect(pending).toHaveAttribute("data-status", "failed");
  await expect(provided).toHaveCount(0);
  await page.goto(`${studio.url}&call=${name}`);
  await expect(page.getByRole("main")).toContainText(name);
});
