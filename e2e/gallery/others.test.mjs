// Our view in a second host that is not ours, and a view that is not ours from our server.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { EXAMPLES } from "../support/kit/examples.mjs";
import { button, expect, test } from "../support/kit/kit.mjs";

test("sales works in @mcp-ui/client", async ({ page, serve, host, hostPort }) => {
  const entryPoints = [fileURLToPath(new URL("../support/gallery/mcp-ui-page.mjs", import.meta.url))];
  const [script] = (await build({ entryPoints, bundle: true, write: false })).outputFiles;
  // The library leaves the page and the sandbox's proxy to its embedder, so those are the test host's.
  await page.route("**/page.js", (route) =>
    route.fulfill({ contentType: "text/javascript; charset=utf-8", body: script.text }),
  );
  await page.goto(`http://localhost:${hostPort}/`);
  const sandbox = `http://127.0.0.1:${hostPort}/sandbox?csp={}`;
  await page.evaluate((options) => window.show(options), {
    sandbox,
    url: await serve("example-sales"),
    toolName: "sales",
  });
  await EXAMPLES.sales.use(page.frameLocator("iframe").frameLocator("iframe"), () => {});
  expect(host.errors).toEqual([]);
});

test("a view built with the official SDK works when our server serves it", async ({ host, serve }) => {
  const view = await host.show({ url: await serve("examples/official-view"), tool: "get-time" });
  const time = view.locator("code").first();
  await expect(time).toHaveText(/^\d+ ms since 1970$/);
  const first = await time.textContent();
  await button(view, "Get Server Time").click();
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(/^\d+ ms since 1970$/);
});
