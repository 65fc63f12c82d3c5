// Each example's main use in the real VS Code. One is enough for CI; MCPANE_ALL=1 runs them all.
import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { EXAMPLES as GALLERY } from "../support/gallery/examples.mjs";
import { root } from "../support/hosting/process.mjs";
import { EXAMPLES as KIT } from "../support/kit/examples.mjs";
import { expect, test } from "../support/vscode/vscode.mjs";

const axe = createRequire(import.meta.url)("axe-core").source;

const shows = (tool, selector, text) => ({
  tool,
  use: (view) => expect(view.locator(selector).first()).toContainText(text),
});

const ofKit = ({ tool, takesFile, use }) => ({
  tool,
  prepare: (folder) => (takesFile ? ["--file", join(folder, "data")] : []),
  use: (view, { expectReadable }) => use(view, expectReadable),
});

const EXAMPLES = {
  ...Object.fromEntries(Object.entries(KIT).map(([name, example]) => [name, ofKit(example)])),
  ...GALLERY,
  // Their main uses need full screen and a view's own tools, which VS Code lacks.
  pdf: shows("open-pdf", ".words", "Rooftop solar"),
  "color-picker": shows("pick-color", "#white", /\d\.\d\d/),
  // These have no main use that is written for any host.
  clock: shows("get-time", "time", /^\d{4}-/),
  "build-status": { ...shows("build-status", "h1", "Passing"), prepare: () => ["--dir", root, "--", "true"] },
  database: shows("tables", "tbody tr[aria-rowindex]", /\w/),
};

/** With the variables of VS Code's light and dark themes, all text has the contrast that WCAG AA asks for. */
async function expectReadable(page, view) {
  await view.evaluate(axe);
  // axe takes a transparent page for a white one.
  await view.addStyleTag({ content: "html { background: var(--color-background-secondary) }" });
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await expect(view.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const faults = async () => {
      const { violations } = await window.axe.run({ runOnly: ["color-contrast"] });
      return violations.flatMap(({ nodes }) => nodes.map(({ html, any }) => `${html} ${any[0].message}`));
    };
    await expect.poll(() => view.evaluate(faults)).toEqual([]);
  }
}

// Triage has three tones and an app-only tool, and VS Code drops the `_meta` of a view's calls.
for (const name of process.env.MCPANE_ALL ? Object.keys(EXAMPLES) : ["triage"]) {
  test(`${name} works in VS Code`, async ({ show, told, page }, info) => {
    test.setTimeout(180_000);
    const [{ tool, prepare, use }, folder] = [EXAMPLES[name], info.outputPath("files")];
    mkdirSync(folder, { recursive: true });
    const view = await show(name, tool, prepare?.(folder));
    await use(view, { folder, told, look() {}, expectReadable: () => expectReadable(page, view) });
  });
}
