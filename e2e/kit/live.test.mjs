import { button, expect, expectPresentable, test } from "../support/kit/kit.mjs";

const polls = async (kit) => (await kit.calls("tail-more")).length;

async function expectPolling(kit) {
  const before = await polls(kit);
  await expect.poll(() => polls(kit)).toBeGreaterThan(before + 1);
}

/** Waits for three intervals in a row without a poll. */
async function expectQuiet(kit, page) {
  const added = async () => {
    const before = await polls(kit);
    await page.waitForTimeout(600);
    return (await polls(kit)) - before;
  };
  await expect.poll(added).toBe(0);
}

test("a log follows its tail until the user scrolls up, and loses no line", async ({ kit, page }) => {
  const view = await kit.show("tail");
  const log = view.getByRole("log");
  const isAtEnd = () => log.evaluate((own) => own.scrollHeight - own.scrollTop - own.clientHeight < 2);
  await expectPolling(kit);
  expect(await isAtEnd()).toBe(true);
  await log.evaluate((own) => own.scrollTo(0, 0));
  await expectPolling(kit);
  await expect(log.getByText("ERROR line 0", { exact: true })).toBeInViewport();
  await button(view, "Jump to the end").click();
  await expect.poll(isAtEnd).toBe(true);

  await button(view, "Pause").click();
  await expectQuiet(kit, page);
  await view.getByLabel("Filter Lines").fill("line 10");
  await expect(log.locator(".lines div div").nth(7)).toHaveText("INFO line 106");
  await expectPresentable(page, view);
});

test("polling waits while the view is hidden, and ends at teardown", async ({ kit, page }) => {
  await kit.show("tail");
  const display = (value) =>
    page.locator("iframe").evaluate((frame, value) => frame.style.setProperty("display", value), value);
  await expectPolling(kit);
  await display("none");
  await expectQuiet(kit, page);
  await display("block");
  await expectPolling(kit);
  await kit.tearDown();
  await expectQuiet(kit, page);
});

test("polling backs off while the tool fails, keeps the data, and recovers", async ({ kit }) => {
  const times = [];
  const failure = { isError: true, content: [{ type: "text", text: "The file is locked." }] };
  await kit.intercept("tail-more", () => times.push(performance.now()) <= 3 && failure);
  const view = await kit.show("tail");
  await expect(view.getByRole("status")).toHaveText("Retrying: The file is locked.");
  await expect(view.getByRole("log")).toContainText("line 99");
  await expect(view.getByRole("status")).toHaveText("Live");
  // A busy machine can only make the wait longer than eight intervals.
  expect(times[3] - times[2]).toBeGreaterThan(1500);
});

test("a log says when its oldest lines have been dropped", async ({ kit }) => {
  const view = await kit.show("short-tail");
  await expect(view.getByText(/^Only the latest 100 of \d+ are kept\.$/)).toBeVisible();
});
