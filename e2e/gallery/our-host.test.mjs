import { readFileSync } from "node:fs";
import { EXAMPLES } from "../support/gallery/examples.mjs";
import { latch, listen } from "../support/hosting/loopback.mjs";
import { modelEndpoint, says, uses } from "../support/hosting/model-endpoint.mjs";
import { built } from "../support/hosting/process.mjs";
import { expect, test } from "../support/hosting/test.mjs";
import { button } from "../support/kit/kit.mjs";

test.use({ viewport: { width: 1400, height: 1300 } });

const example = (name, args = []) => ["--", built(`example-${name}`), "--stdio", ...args];

for (const [name, { tool, prepare, use }] of Object.entries(EXAMPLES)) {
  test(`${name} works in our host`, async ({ host, page, folder }) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && errors.push(line.text()));
    const studio = await host([], { target: example(name, prepare?.(folder)), query: { call: tool } });
    await use((await studio.view()).frame, {
      folder,
      look() {},
      async told() {
        const panel = await studio.inspect("Model");
        await panel.getByText("Context from the view").evaluate((label) => {
          label.closest("details").open = true;
        });
        return panel.textContent();
      },
      async call(name, input) {
        const provided = studio.page.locator(`.provided .row[value$=${JSON.stringify(name)}]`);
        const card = await studio.run(await provided.getAttribute("value"), input);
        await expect(card).toContainText("The picker shows");
        return card.textContent();
      },
      async download(start) {
        const started = page.waitForEvent("download");
        await start();
        return readFileSync(await (await started).path(), "utf8");
      },
    });
    expect(errors).toEqual([]);
  });
}

test("a score is drawn while the model writes it", async ({ host, own }) => {
  const [mounted, seen] = [latch(), latch()];
  const call = uses("show-score", '{"abc": "T:Scale\\nK:C\\n', mounted, "CDE", seen, 'F|GABc|]"}');
  const model = await own(modelEndpoint("anthropic", [[call], [says("There.")]]));
  const studio = await host([], { ...model.options, target: example("sheet-music") });
  await expect(studio.tool("show-score")).toBeVisible();
  await studio.say("A scale, please");
  const { frame } = await studio.view();
  mounted.open();
  await expect(frame.locator(".abcjs-notehead")).toHaveCount(3);
  await expect(frame.getByRole("status")).toHaveText("Writing…");
  seen.open();
  await expect(frame.locator(".abcjs-notehead")).toHaveCount(8);
  await expect(button(frame, "Play")).toBeVisible();
});

test("the map loads tiles from the origin that it was given, and names what it cannot draw", async ({
  host,
  own,
}) => {
  const asked = [];
  const { origin } = await own(
    listen((request, response) => {
      asked.push(request.url);
      response.writeHead(200, { "content-type": "image/svg+xml" });
      response.end('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
    }),
  );
  const studio = await host([], {
    target: example("map", ["--tiles", `${origin}/{z}/{x}/{y}.svg`, "--credit", "Own tiles"]),
  });
  const { frame } = await studio.show("show-map", { values: { ISL: 2, MLT: 1 } });
  await expect(frame.getByRole("main")).toContainText(/No shape for MLT.*Own tiles/s);
  await button(frame, "Iceland 2").click();
  // The tile of 65° N, 19° W.
  await expect.poll(() => asked).toContain("/6/28/16.svg");
});

test("the picker copies where its permission is granted", async ({ host, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const studio = await host([], { target: example("color-picker") });
  const { frame } = await studio.show("pick-color", { color: "#0C9A8D" });
  await button(frame, "Copy").click();
  await expect(frame.getByRole("status")).toHaveText("Copied");
  expect(await studio.page.evaluate(() => navigator.clipboard.readText())).toBe("#0c9a8d");
});
