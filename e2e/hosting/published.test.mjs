// Other people's apps, unchanged, under the strict profile and with no network.
import { join } from "node:path";
import { root } from "../support/hosting/process.mjs";
import { expect, test } from "../support/hosting/test.mjs";

async function tellsTheTime({ frame }, studio) {
  const time = frame.locator("code");
  await expect(time).toHaveText(/^\d{4}-\d\d-\d\dT/);
  const first = await time.textContent();
  await frame.getByRole("button", { name: "Get Server Time" }).click();
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(/^\d{4}-\d\d-\d\dT/);
  await frame.getByRole("button", { name: "Send Message" }).click();
  await expect(studio.conversation.locator(".said")).toContainText("This is message text.");
}

const pixels = (canvas) => canvas.evaluate((element) => element.toDataURL());

const SERVERS = {
  ...Object.fromEntries(
    ["vanillajs", "react", "vue", "svelte", "preact", "solid"].map((name) => [
      `basic-${name}`,
      { tool: "get-time", works: tellsTheTime },
    ]),
  ),
  "budget-allocator": {
    tool: "get-budget-data",
    async works({ frame }) {
      await expect(frame.locator("#status-bar")).toContainText("$100,000 / $100,000");
      await frame.getByRole("slider").first().fill("30");
      await expect(frame.locator("#status-bar")).toContainText("$105,000 / $100,000");
    },
  },
  "cohort-heatmap": {
    tool: "get-cohort-data",
    async works({ frame }, studio) {
      await expect(frame.getByText("100", { exact: true }).first()).toBeVisible();
      const monthly = await frame.getByRole("main").textContent();
      await frame.getByLabel("Period:").selectOption({ label: "Weekly" });
      await expect.poll(() => JSON.stringify(studio.audit())).toContain("weekly");
      await expect.poll(() => frame.getByRole("main").textContent()).not.toBe(monthly);
      await expect(frame.getByText("100", { exact: true }).first()).toBeVisible();
    },
  },
  "customer-segmentation": {
    tool: "get-customer-data",
    async works({ frame }) {
      await expect(frame.locator("#legend")).toContainText("Enterprise");
      const before = await pixels(frame.locator("canvas"));
      await frame.locator("#x-axis").selectOption({ label: "NPS" });
      await expect.poll(async () => (await pixels(frame.locator("canvas"))) === before).toBe(false);
    },
  },
  "scenario-modeler": {
    tool: "get-scenario-data",
    async works({ frame }) {
      await expect(frame.getByRole("option", { name: /Cash Cow/ })).toBeAttached();
      await expect(frame.getByRole("main")).toContainText("$63.4K");
      await frame.getByRole("slider").first().fill("100000");
      await expect(frame.getByRole("main")).toContainText(/\$12[67](\.\d)?K/);
    },
  },
  "sheet-music": {
    tool: "play-sheet-music",
    args: { abcNotation: "X:1\nT:Rising scale\nK:C\nCDEF GABc|" },
    // Playing needs a sound font from the network.
    works: ({ frame }) => expect(frame.getByRole("img", { name: /Rising scale/ })).toBeVisible(),
  },
  shadertoy: {
    tool: "render-shadertoy",
    args: {
      fragmentShader: "void mainImage(out vec4 colour, in vec2 at) { colour = vec4(0.0, 1.0, 0.0, 1.0); }",
    },
    async works({ frame, element }) {
      // A WebGL canvas can be read only in the frame that draws it.
      const corner = () =>
        new Promise((resolve) =>
          requestAnimationFrame(() => {
            const copy = new OffscreenCanvas(1, 1).getContext("2d");
            copy.drawImage(document.querySelector("canvas"), 0, 0);
            resolve([...copy.getImageData(0, 0, 1, 1).data]);
          }),
        );
      await expect.poll(() => frame.evaluate(corner)).toEqual([0, 255, 0, 255]);
      await frame.locator("#fullscreen-btn").dispatchEvent("click");
      await expect(element).toHaveAttribute("mode", "fullscreen");
    },
  },
  "system-monitor": {
    tool: "get-system-info",
    async works({ frame }) {
      await expect(frame.locator("#info-platform")).toContainText(process.platform);
      await expect(frame.locator("#memory-percent")).toHaveText(/\d+%/);
    },
  },
  transcript: {
    tool: "transcribe",
    // Speech recognition needs a service on the network, so this stops at the permission that it rests on.
    async works({ frame }) {
      await expect(frame.getByRole("button", { name: "Start" })).toBeVisible();
      expect(await frame.evaluate(() => document.featurePolicy.allowsFeature("microphone"))).toBe(true);
      await frame.getByRole("button", { name: "Clear" }).click();
      await expect(frame.locator("#transcript")).toContainText("Your speech will appear here");
    },
  },
};

for (const [name, { tool, args, works }] of Object.entries(SERVERS)) {
  test(`the published ${name} server renders and responds`, async ({ host }) => {
    const program = join(root, "node_modules", "@modelcontextprotocol", `server-${name}`, "dist", "index.js");
    const studio = await host([], {
      target: ["--", process.execPath, program, "--stdio"],
      query: { call: tool, args: JSON.stringify(args ?? {}) },
    });
    await works(await studio.view(), studio);
    await expect(studio.calls).toHaveAttribute("data-status", "done");
    if (name !== "sheet-music") await expect(studio.calls.locator(".trouble")).toHaveCount(0);
  });
}
