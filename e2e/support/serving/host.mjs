// Playwright fixtures for a host on the official AppBridge, with a double iframe and the spec's CSP.
//
//   const url = await serve("example-clock");
//   const view = await host.show({ url, tool: "get-time" });
//
// A test that uses `host` also fails on an uncaught exception, a CSP violation, or a message from the
// view that the official schemas refuse.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { build } from "esbuild";
import { faults } from "./schema.mjs";
import { startServer } from "./servers.mjs";

const PAGE = `<!doctype html><title>Test host</title>
<style>body{margin:0} iframe{display:block;width:100%;height:200px;border:0}</style>
<body><script src="/page.js"></script>`;

function policy({ resourceDomains = [], connectDomains = [], frameDomains = [], baseUriDomains = [] }) {
  const resources = resourceDomains.join(" ");
  return [
    "default-src 'none'",
    `script-src 'self' 'unsafe-inline' ${resources}`,
    `style-src 'self' 'unsafe-inline' ${resources}`,
    `img-src 'self' data: ${resources}`,
    `media-src 'self' data: ${resources}`,
    `font-src 'self' ${resources}`,
    `connect-src ${connectDomains.join(" ") || "'none'"}`,
    `frame-src ${frameDomains.join(" ") || "'none'"}`,
    `base-uri ${baseUriDomains.join(" ") || "'self'"}`,
    "object-src 'none'",
  ].join("; ");
}

export const test = base.extend({
  hostPort: [
    async ({ playwright: _ }, use) => {
      const entryPoints = [fileURLToPath(new URL("page.mjs", import.meta.url))];
      const [script] = (await build({ entryPoints, bundle: true, write: false })).outputFiles;
      const proxy = readFileSync(new URL("proxy.html", import.meta.url));
      const server = createServer((request, response) => {
        const { pathname, searchParams } = new URL(request.url, "http://localhost");
        const isScript = pathname === "/page.js";
        response.setHeader("content-type", `text/${isScript ? "javascript" : "html"}; charset=utf-8`);
        if (pathname !== "/sandbox") return response.end(isScript ? script.text : PAGE);
        response.setHeader("content-security-policy", policy(JSON.parse(searchParams.get("csp"))));
        response.end(proxy);
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      await use(server.address().port);
      server.close();
    },
    { scope: "worker" },
  ],

  /** Starts a binary over HTTP until the test ends, and gives its URL. */
  serve: async ({ playwright: _ }, use) => {
    const servers = [];
    await use(async (name, options) => {
      servers.push(await startServer(name, options));
      return servers.at(-1).url;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },

  host: async ({ page, hostPort }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && errors.push(line.text()));
    const all = () => page.evaluate(() => window.sent ?? []);
    await use({
      /** Uncaught exceptions and CSP violations so far. A test that expects one takes it out. */
      errors,
      /**
       * Shows the view of `tool` on the server at `url`, and gives its frame. Options: `input`, `context`,
       * `capabilities`, `append` (HTML after the view's own), `call: false` (send no input or result),
       * and `handshake` ("refuse" or "ignore"). The page has the AppBridge as `window.bridge`.
       */
      async show(options) {
        await page.goto(`http://localhost:${hostPort}/`);
        await page.evaluate(
          (args) => window.show(...args),
          [`http://127.0.0.1:${hostPort}/sandbox`, options],
        );
        const inner = () => page.mainFrame().childFrames()[0]?.childFrames()[0];
        await expect.poll(() => inner()?.evaluate(() => document.scripts.length > 0)).toBe(true);
        return inner();
      },
      /** The params of each message of `method` that the view has sent. */
      sent: async (method) =>
        (await all()).filter((each) => each.method === method).map((each) => each.params),
    });
    expect((await all()).flatMap((message) => faults(message).map((fault) => [message, fault]))).toEqual([]);
    expect(errors).toEqual([]);
  },
});

export { expect };
