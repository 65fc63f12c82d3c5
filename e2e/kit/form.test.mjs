import { button, expect, expectPresentable, test } from "../support/kit/kit.mjs";

test("a form checks the schema's limits, shows the server's fault at its field, and sends typed values", async ({
  kit,
  page,
}) => {
  const view = await kit.show("sign-up");
  const fill = async (values) => {
    for (const [label, value] of Object.entries(values)) await view.getByLabel(label).fill(value);
  };
  await fill({ Name: "ab", Email: "nobody", Seats: "10", Ports: "80\nhttp", Labels: "{" });
  await button(view, "Register").click();
  await expect(view.locator(".fault:not(:empty)")).toHaveText([
    "Name must have at least 3 characters.",
    "Email must be an email address.",
    "Seats must be at most 9.",
    "Address city is required.",
    "Ports must have a number on each line.",
    "Labels must be JSON.",
  ]);
  await expect(view.getByLabel("Name")).toBeFocused();
  expect(await kit.calls("register")).toEqual([]);
  await expectPresentable(page, view);

  await fill({
    Name: "Team",
    Email: "",
    Password: "hush-hush",
    Seats: "2",
    Ports: "80\n443",
    Labels: '{"a":"b"}',
    city: "Atlantis",
  });
  await view.getByLabel("Outages").check();
  await view.getByLabel("city").press("Enter");
  await expect(view.getByLabel("city")).toHaveAccessibleDescription("Address city is under water.");
  await expect.poll(kit.told).toContain('"name":"Team"');
  await fill({ city: "Oslo" });
  await button(view, "Register").dblclick();
  await expect(view.getByRole("status")).toHaveText("Registered Team, with 1 topics and 4 options.");
  await expect(view.getByLabel("Name")).toHaveValue("");
  const sent = {
    name: "Team",
    password: "hush-hush",
    seats: 2,
    address: { city: "Oslo" },
    trial: false,
    topics: ["outages"],
    ports: [80, 443],
    labels: { a: "b" },
  };
  expect((await kit.calls("register")).slice(1)).toEqual([sent]);

  await kit.tearDown();
  const others = await page.evaluate(() => window.sent.filter(({ method }) => method !== "tools/call"));
  expect(JSON.stringify(others)).not.toContain("hush-hush");
});

test("typing makes one call, and a late reply does not replace a newer one", async ({ kit, page }) => {
  const view = await kit.show("split");
  await expect(view.locator("p.text")).toHaveText("Plan: 50/30/20");
  let release;
  await kit.intercept(
    "split",
    ({ title }) =>
      title === "Slow" &&
      new Promise((resolve) => {
        release = resolve;
      }),
  );
  // In one task, so that a busy machine cannot put a pause between the keys.
  await view.getByLabel("Title").evaluate((input) => {
    for (const text of ["S", "Sl", "Slo", "Slow"]) {
      input.value = text;
      input.dispatchEvent(new Event("input"));
    }
  });
  await expect.poll(() => release).toBeDefined();
  await view.getByLabel("Title").fill("Quick");
  await expect(view.locator("p.text")).toHaveText("Quick: 50/30/20");
  const late = page.waitForResponse("**/mcp");
  release();
  await (await late).finished();
  await page.waitForTimeout(300);
  await expect(view.locator("p.text")).toHaveText("Quick: 50/30/20");
  expect((await kit.calls("split")).map(({ title }) => title)).toEqual(["Slow", "Quick"]);
});

test("linked sliders keep their total, and come back with their result", async ({ kit }) => {
  let view = await kit.show("split");
  await view.getByLabel("Rent").fill("75");
  await expect(view.locator("p.text")).toHaveText("Plan: 75/15/10");
  await expect.poll(kit.told).toContain('"rent":75,"food":15,"savings":10');
  view = await kit.show("split", { context: { viewState: await kit.state() } });
  await expect(view.locator("p.text")).toHaveText("Plan: 75/15/10");
  await expect(view.getByLabel("Food")).toHaveValue("15");
});
