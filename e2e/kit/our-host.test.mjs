import { join } from "node:path";
import { built } from "../support/hosting/process.mjs";
import { expect, test } from "../support/hosting/test.mjs";
import { EXAMPLES } from "../support/kit/examples.mjs";

for (const [name, { tool, takesFile, use }] of Object.entries(EXAMPLES)) {
  test(`${name} works in our host`, async ({ host, page, folder }) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && errors.push(line.text()));
    await page.setViewportSize({ width: 1400, height: 1500 });
    const file = takesFile ? ["--file", join(folder, "queue.json")] : [];
    const studio = await host([], {
      target: ["--", built(`example-${name}`), "--stdio", ...file],
      query: { call: tool },
    });
    await use((await studio.view()).frame, () => {});
    expect(errors).toEqual([]);
  });
}
