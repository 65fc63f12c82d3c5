import { build } from "esbuild";
import { latch } from "../support/hosting/loopback.mjs";
import { root } from "../support/hosting/process.mjs";
import { show, text, tool, URI } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

test("under StrictMode the hooks shake hands once, follow the host, and keep state", async ({
  server,
  host,
  page,
}) => {
  // Only React's development build mounts twice.
  const { outputFiles } = await build({
    entryPoints: [`${root}e2e/authoring/fixtures/hooks.jsx`],
    alias: { "@mcpane/view/react": `${root}crates/mcpane-cli/dist/view/react.js` },
    define: { "process.env.NODE_ENV": '"development"' },
    jsx: "automatic",
    bundle: true,
    write: false,
  });
  const slow = latch();
  const echo = async ({ word }) => {
    if (word === "slow") await slow;
    return word === "bad" ? { ...text("No."), isError: true } : { content: [], structuredContent: { word } };
  };
  const fixture = await server({
    tools: [
      show({ run: () => ({ content: [], structuredContent: { total: 3 } }) }),
      tool("echo", { run: echo }),
    ],
    resources: { [URI]: { text: `<!doctype html><main></main><script>${outputFiles[0].text}</script>` } },
  });
  let handshakes = 0;
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      handshakes += String(payload).includes('"ui/initialize"');
    }),
  );
  const studio = await host(fixture);
  let { frame } = await studio.show("show", { a: 1 });
  const shown = () => expect.poll(async () => JSON.parse(await frame.locator("output").textContent()));
  await shown().toMatchObject({ isConnected: true, input: { a: 1 }, data: { total: 3 }, locale: "en-US" });
  await shown().toMatchObject({ theme: "light", own: { status: "idle" }, state: { clicks: 0 } });
  expect([handshakes, await frame.evaluate("created")]).toEqual([1, 1]);
  await page.emulateMedia({ colorScheme: "dark" });
  await shown().toMatchObject({ theme: "dark" });

  await frame.evaluate(`window.first = call({ word: "slow" }); call({ word: "quick" })`);
  slow.open();
  await frame.evaluate("first");
  await frame.evaluate(`call({ word: "bad" })`);
  await shown().toMatchObject({ own: { status: "error", message: "No.", data: { word: "quick" } } });
  expect(fixture.calls("echo")).toHaveLength(3);

  await frame.evaluate("for (let times = 0; times < 500; times++) count()");
  await shown().toMatchObject({ state: { clicks: 500 } });
  await expect(await studio.inspect("Traffic")).toContainText(/(ui\/set-view-state.*){2}/s);
  await page.reload();
  ({ frame } = await studio.view());
  await shown().toMatchObject({ state: { clicks: 500, added: true } });
});
