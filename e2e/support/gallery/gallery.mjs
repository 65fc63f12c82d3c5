// The official-bridge test host, with a way to show any example in it.
import { mkdirSync } from "node:fs";
import { test as base } from "../kit/kit.mjs";

export const test = base.extend({
  /** An empty folder. */
  folder: ({ playwright: _ }, use, info) => {
    mkdirSync(info.outputPath("files"), { recursive: true });
    return use(info.outputPath("files"));
  },

  /** Starts an example with `args`, and shows its `tool`. The other options are those of `host.show`. */
  show: ({ host, serve, page }, use) =>
    use(async (name, tool, { args, ...options } = {}) => {
      const url = await serve(`example-${name}`, { args });
      // This host's client is in a page, and the plain rmcp server serves no pages. So Node relays.
      if (name === "existing-server") {
        await page.route(url, async (route) => {
          const { origin: _, ...headers } = route.request().headers();
          const response = await route.fetch({ headers });
          await route.fulfill({
            response,
            headers: { ...response.headers(), "access-control-allow-origin": "*" },
          });
        });
      }
      const context = { availableDisplayModes: ["inline", "fullscreen"], ...options.context };
      return host.show({ url, tool, ...options, context });
    }),
});

/** The `_meta` that a view gives its calls, without which an app-only tool refuses them. */
export const FROM_VIEW = { "mcpane/view": true };
