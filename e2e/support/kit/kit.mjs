// The official-bridge test host, with the kit's showcase server and a way to delay or fail its replies.
import { createRequire } from "node:module";
import { test as base, expect } from "../serving/host.mjs";
import { startServer } from "../serving/servers.mjs";

const axe = createRequire(import.meta.url)("axe-core").source;

export { expect };

export const test = base.extend({
  viewport: { width: 720, height: 1400 },

  showcase: [
    async ({ playwright: _ }, use) => {
      const server = await startServer("examples/kit-showcase");
      await use(server.url);
      await server.stop();
    },
    { scope: "worker" },
  ],

  kit: ({ host, page, showcase }, use) => {
    const last = async (method) => (await host.sent(method)).at(-1);
    return use({
      /** Shows a tool of the showcase, or of the server at `options.url`. */
      show: (tool, options) => host.show({ url: showcase, tool, ...options }),
      /** The arguments of each call of `tool` that the view has made. */
      calls: async (tool) =>
        (await host.sent("tools/call")).filter(({ name }) => name === tool).map((call) => call.arguments),
      told: async () => (await last("ui/update-model-context"))?.content[0].text ?? "",
      said: async () => (await last("ui/message"))?.content[0].text,
      tearDown: () => page.evaluate(() => window.bridge.teardownResource({})),
      /** The view state, once the view has been told to save what it has. */
      async state() {
        await this.tearDown();
        return (await last("ui/set-view-state")).state;
      },
      /** The view state that the host has now, as after a reload with no teardown. */
      kept: async () => (await last("ui/set-view-state"))?.state,
      /** Each file that the view has had the host save, once there are `count`. */
      async files(count = 1) {
        await expect.poll(async () => (await host.sent("ui/download-file")).length).toBe(count);
        return (await host.sent("ui/download-file")).map(({ contents }) => contents[0].resource);
      },
      /** Holds back the calls of `tool` that `matches`, until the function that this gives is called. */
      async hold(tool, matches = () => true) {
        let release;
        const released = new Promise((resolve) => {
          release = resolve;
        });
        await this.intercept(tool, (args) => matches(args) && released);
        return () => release();
      },
      /** Runs `decide(arguments)` before each call of `tool`. If that gives a result, the server is not asked. */
      intercept: (tool, decide) =>
        page.route("**/mcp", async (route) => {
          const { id, params } = route.request().postDataJSON() ?? {};
          const result = params?.name === tool && (await decide(params.arguments));
          if (!result) return route.fallback();
          const json = { jsonrpc: "2.0", id, result: { resultType: "complete", content: [], ...result } };
          await route.fulfill({ json, headers: { "access-control-allow-origin": "*" } });
        }),
    });
  },
});

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const rows = (view) => view.locator("tbody tr[aria-rowindex]");
/** The cells of a table's `index`th column, from 1. */
export const cells = (view, index) => rows(view).locator(`td:nth-child(${index})`);
export const count = (view) => view.locator("p.note.push");
export const failure = (text) => ({ isError: true, content: [{ type: "text", text }] });

/** Every rule of axe's, best practices too. */
export async function expectAccessible(view) {
  if (!(await view.evaluate(() => "axe" in window))) await view.evaluate(axe);
  const { violations } = await view.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  expect(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary])).toEqual([]);
}

/** In both themes and at both widths: no fault for axe, nothing sideways, and a frame of the content's height. */
export async function expectPresentable(page, view) {
  for (const [theme, width] of [
    ["dark", 320],
    ["light", 720],
  ]) {
    await page.setViewportSize({ width, height: 1400 });
    await page.evaluate((theme) => window.bridge.sendHostContextChange({ theme }), theme);
    const measure = () => {
      const root = document.documentElement;
      return [
        root.dataset.theme,
        root.scrollWidth,
        Math.ceil(root.getBoundingClientRect().height) - innerHeight,
      ];
    };
    await expect.poll(() => view.evaluate(measure)).toEqual([theme, width, 0]);
    await expectAccessible(view);
  }
}
