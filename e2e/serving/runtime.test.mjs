import { statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { test as base, expect } from "../support/serving/host.mjs";
import { faults } from "../support/serving/schema.mjs";
import { root } from "../support/serving/servers.mjs";

const test = base.extend({
  /** An empty view with the runtime, and an `app` in it that has not connected yet. */
  blank: async ({ host, serve }, use) => {
    const url = await serve("examples/proving-ground");
    await use(async (options) => {
      const view = await host.show({ url, tool: "add", input: { a: 2, b: 3 }, ...options });
      await view.evaluate(() => {
        window.app = new mcpane.App({ name: "blank", version: "1.0.0" });
      });
      return view;
    });
  },
});

const connect = (view) => view.evaluate(() => app.connect());
const snapshot = (view) => expect.poll(() => view.evaluate(() => app.getSnapshot()));

test("the runtime is within 12 KB", () => {
  expect(statSync(join(root, "crates/mcpane/dist/view.js")).size).toBeLessThanOrEqual(12_000);
});

test("the schema check that follows each test here does refuse a bad message", () => {
  const message = { jsonrpc: "2.0", id: 1, method: "ui/message" };
  expect(faults({ ...message, params: { role: "user", content: { type: "text", text: "" } } })).not.toEqual(
    [],
  );
  expect(faults({ ...message, method: "tools/call", params: {} })).not.toEqual([]);
});

test("every method of the official App is here", async ({ blank }) => {
  const { App } = await import("@modelcontextprotocol/ext-apps");
  const own = Object.getOwnPropertyDescriptors(App.prototype);
  const isPublic =
    /^(send|call|read|list|create|update|open|download|request|register|get|set|add|remove|connect)/;
  const isInternal = /WebMcp|EventHandler$|AppCapabilities$/;
  const methods = Object.keys(own).filter(
    (name) => own[name].value && isPublic.test(name) && !isInternal.test(name),
  );
  expect(methods.length).toBeGreaterThan(15);
  const view = await blank();
  expect(
    await view.evaluate((names) => names.filter((name) => typeof app[name] !== "function"), methods),
  ).toEqual([]);
});

test("a handler that is attached after the result came still gets it, once", async ({ blank }) => {
  const view = await blank();
  await connect(view);
  await snapshot(view).toMatchObject({ status: "ready", input: { a: 2, b: 3 } });
  const heard = await view.evaluate(async () => {
    const heard = [];
    app.ontoolinput = (input) => heard.push(input.arguments.a);
    app.ontoolresult = (result) => heard.push(result.structuredContent.sum);
    app.addEventListener("toolresult", (result) => heard.push(result._meta.terms));
    await Promise.resolve();
    app.ontoolresult = () => heard.push("again");
    await Promise.resolve();
    return heard;
  });
  expect(heard).toEqual([2, 5, [2, 3]]);
});

test("partial input, input and cancellation reach handlers and subscribers in order", async ({
  blank,
  page,
  host,
}) => {
  const view = await blank({ call: false });
  await view.evaluate(() => {
    window.heard = [];
    app.ontoolinputpartial = () => {
      throw new Error("one bad handler");
    };
    app.addEventListener("toolinputpartial", (params) => heard.push(params));
    app.ontoolinput = app.ontoolcancelled = (params) => heard.push(params);
    return app.connect();
  });
  await page.evaluate(() => bridge.sendToolInputPartial({ arguments: { a: 1 } }));
  await snapshot(view).toMatchObject({ status: "loading", partialInput: { a: 1 } });
  await page.evaluate(() => bridge.sendToolInput({ arguments: { a: 12 } }));
  await page.evaluate(() => bridge.sendToolCancelled({ reason: "The user stopped it." }));
  await snapshot(view).toMatchObject({ status: "cancelled", message: "The user stopped it." });
  expect(await view.evaluate(() => heard)).toEqual([
    { arguments: { a: 1 } },
    { arguments: { a: 12 } },
    { reason: "The user stopped it." },
  ]);
  expect(host.errors.splice(0)).toEqual(["one bad handler"]);
});

test("a failed tool ends the loading state, with its words", async ({ blank }) => {
  const view = await blank({ tool: "crash" });
  await connect(view);
  await snapshot(view).toMatchObject({ status: "error", message: expect.stringContaining("panicked") });
});

test("connect rejects with the host's error", async ({ blank }) => {
  const view = await blank({ handshake: "refuse" });
  await expect(connect(view)).rejects.toThrow("This host wants another version.");
  await snapshot(view).toMatchObject({ status: "error", connected: false });
  await expect(view.evaluate(() => app.openLink({ url: "https://example.com" }))).rejects.toThrow(
    "another version",
  );
});

test("connect rejects when the host never answers", async ({ blank }) => {
  const view = await blank({ handshake: "ignore" });
  const connecting = view.evaluate(() => app.connect(undefined, { timeout: 50 }));
  await expect(connecting).rejects.toThrow("The host did not answer ui/initialize in 50 ms.");
});

test("connecting twice shakes hands once, and a request made meanwhile waits", async ({ blank, host }) => {
  const view = await blank();
  await expect(view.evaluate(() => app.sendLog({ level: "info", data: 1 }))).rejects.toThrow(
    "Call connect() first",
  );
  const [, , result] = await view.evaluate(() =>
    Promise.all([
      app.connect(),
      app.connect(),
      app.callServerTool({ name: "add", arguments: { a: 1, b: 1 } }),
    ]),
  );
  expect(result.structuredContent).toEqual({ sum: 2 });
  expect(await host.sent("ui/initialize")).toHaveLength(1);
});

test("each request reaches the official bridge and gets its answer", async ({ blank, host }) => {
  const view = await blank();
  const text = { type: "text", text: "Hello" };
  const file = { type: "resource", resource: { uri: "file:///a.csv", mimeType: "text/csv", text: "a,b" } };
  const answers = await view.evaluate(
    async ([text, file]) => {
      await app.connect();
      await app.sendMessage({ role: "user", content: [text] });
      // Frameworks hand over proxies, which postMessage alone refuses.
      await app.updateModelContext({ content: [text], structuredContent: new Proxy({ row: 1 }, {}) });
      await app.openLink({ url: "https://example.com/" });
      await app.downloadFile({ contents: [file] });
      await app.sendLog({ level: "info", data: "Hello" });
      await app.requestTeardown();
      await app.requestDisplayMode({ mode: "fullscreen" });
      return {
        host: app.getHostVersion().name,
        mode: app.getHostContext().displayMode,
        listed: (await app.listServerResources()).resources.at(-1).uri,
        read: (await app.readServerResource({ uri: "ground://terms/1/2" })).contents[0].text,
        sampled: (
          await app.createSamplingMessage({ messages: [{ role: "user", content: text }], maxTokens: 9 })
        ).content,
        refused: await app.readServerResource({ uri: "ground://absent" }).catch((error) => error.name),
      };
    },
    [text, file],
  );
  expect(answers).toEqual({
    host: "test-host",
    mode: "fullscreen",
    listed: "ground://bytes",
    read: "1 and 2",
    sampled: text,
    refused: "RpcError",
  });
  for (const [method, params] of Object.entries({
    "ui/message": { role: "user", content: [text] },
    "ui/update-model-context": { content: [text], structuredContent: { row: 1 } },
    "ui/open-link": { url: "https://example.com/" },
    "ui/download-file": { contents: [file] },
    "notifications/message": { level: "info", data: "Hello" },
    "ui/notifications/request-teardown": {},
  })) {
    expect(await host.sent(method)).toEqual([params]);
  }
});

test("a call reports progress and can be aborted", async ({ blank, host, page }) => {
  const view = await blank();
  await page.evaluate(() => {
    bridge.oncalltool = ({ _meta: { progressToken } }, { mcpReq }) => {
      mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 3 } });
      return new Promise(() => {});
    };
  });
  const reason = await view.evaluate(async () => {
    await app.connect();
    const stop = new AbortController();
    const onprogress = ({ progress }) => stop.abort(`Enough at ${progress}`);
    return app.callServerTool({ name: "wait" }, { signal: stop.signal, onprogress }).catch(String);
  });
  expect(reason).toBe("Enough at 3");
  await expect.poll(() => host.sent("notifications/cancelled")).toMatchObject([{ reason }]);
});

test("load keeps the last good result, and a late reply never replaces a newer one", async ({ blank }) => {
  const view = await blank({ call: false });
  const [overtaken, failed] = await view.evaluate(async () => {
    await app.connect();
    const stop = new AbortController();
    const slow = app.load({ name: "wait" }, { signal: stop.signal });
    await app.load({ name: "add", arguments: { a: 4, b: 4 } });
    stop.abort();
    return [await slow, await app.load({ name: "add", arguments: { a: 4 } })];
  });
  const result = { structuredContent: { sum: 8 } };
  expect(overtaken).toMatchObject({ status: "ready", result });
  expect(failed).toMatchObject({ status: "error", result, message: "Invalid arguments: `b` is required." });
});

test("the host's theme, variables and fonts are applied, and followed as they change", async ({
  blank,
  page,
}) => {
  const fonts = '@font-face { font-family: "Host"; src: local("Host") }';
  const styles = { variables: { "--color-text-primary": "rgb(1, 2, 3)" }, css: { fonts } };
  const view = await blank({
    context: { styles },
    append: '<p style="color: var(--color-text-primary)">Text',
  });
  await connect(view);
  await expect(view.locator("p")).toHaveCSS("color", "rgb(1, 2, 3)");
  expect(await view.evaluate(() => [...document.fonts].map((font) => font.family))).toEqual(["Host"]);
  await page.evaluate(() => bridge.sendHostContextChange({ theme: "dark" }));
  await expect(view.locator("html")).toHaveCSS("color-scheme", "dark");
  await snapshot(view).toMatchObject({ hostContext: { theme: "dark", locale: "en-GB" } });
});

test("view state is restored from the host and saved with it", async ({ blank, host }) => {
  const view = await blank({ context: { viewState: { tab: 1 } } });
  await connect(view);
  await snapshot(view).toMatchObject({ hostContext: { viewState: { tab: 1 } } });
  expect(await view.evaluate(() => app.setViewState({ tab: 2 }))).toEqual({ stored: true });
  expect(await host.sent("ui/set-view-state")).toEqual([{ state: { tab: 2 } }]);
});

test("a view runs where the host keeps no state and storage throws", async ({ blank, host, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Storage is blocked.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, { get });
  });
  const view = await blank({ capabilities: { serverTools: {} } });
  await expect(view.evaluate(() => localStorage)).rejects.toThrow("Storage is blocked.");
  await connect(view);
  expect(await view.evaluate(() => app.setViewState({ tab: 2 }))).toEqual({ stored: false });
  await snapshot(view).toMatchObject({ status: "ready", hostContext: { viewState: { tab: 2 } } });
  expect(await host.sent("ui/set-view-state")).toEqual([]);
});

test("the host waits for onteardown, which may still save", async ({ blank, host, page }) => {
  const view = await blank();
  await view.evaluate(() => {
    app.onteardown = async () => void (await app.setViewState({ draft: "kept" }));
    return app.connect();
  });
  expect(await page.evaluate(() => bridge.teardownResource({}))).toEqual({});
  expect(await host.sent("ui/set-view-state")).toEqual([{ state: { draft: "kept" } }]);
});

test("the host lists and calls the view's tools, whose Zod schemas are enforced", async ({
  blank,
  host,
  page,
}) => {
  const view = await blank();
  const stdin = {
    contents: 'import * as z from "zod"; z.config({ jitless: true }); window.z = z',
    resolveDir: root,
  };
  await view.evaluate((await build({ stdin, bundle: true, write: false })).outputFiles[0].text);
  await view.evaluate(() => {
    const say = (text) => ({ content: [{ type: "text", text }] });
    app.registerTool("zoom", { inputSchema: z.object({ level: z.number() }) }, ({ level }) =>
      say(`At ${level}`),
    );
    window.reset = app.registerTool("reset", {}, ({ signal }) => say(`Aborted: ${signal.aborted}`));
    return app.connect();
  });
  const call = (name, input) =>
    page.evaluate((params) => bridge.callTool(params), { name, arguments: input });
  const list = async () => (await page.evaluate(() => bridge.listTools({}))).tools;
  expect(await list()).toMatchObject([
    { name: "zoom", inputSchema: { required: ["level"] } },
    { name: "reset" },
  ]);
  expect((await call("zoom", { level: 2 })).content[0].text).toBe("At 2");
  expect((await call("reset")).content[0].text).toBe("Aborted: false");
  expect(await call("zoom", {})).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("level") }],
  });

  await view.evaluate(() => reset.disable());
  expect(await list()).toHaveLength(1);
  expect(await host.sent("notifications/tools/list_changed")).toHaveLength(1);
  await expect(call("reset")).rejects.toThrow("no tool named reset");
});

test("a message from any window but the parent is ignored", async ({ blank }) => {
  const view = await blank({ call: false });
  const status = await view.evaluate(async () => {
    await app.connect();
    postMessage({ jsonrpc: "2.0", method: "ui/notifications/tool-result", params: { content: [] } }, "*");
    await app.listServerResources();
    return app.getSnapshot().status;
  });
  expect(status).toBe("loading");
});

test("close rejects open requests, and tells those who still subscribe", async ({ blank }) => {
  const view = await blank({ call: false });
  const outcome = await view.evaluate(async () => {
    await app.connect();
    const seen = [];
    app.subscribe(({ connected }) => seen.push(connected));
    app.subscribe(() => seen.push("unsubscribed"))();
    const open = app.callServerTool({ name: "wait" }).catch((error) => error.message);
    await app.listServerResources();
    await app.close();
    return [await open, seen];
  });
  expect(outcome).toEqual(["The app was closed.", [true, "unsubscribed", false]]);
});
