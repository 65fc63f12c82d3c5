import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { auditLog, built, GIT_AUTHOR } from "../support/hosting/process.mjs";
import { Studio } from "../support/hosting/studio.mjs";
import { expect, test } from "../support/hosting/test.mjs";

test("mcpane dev opens the clock, whose Refresh calls the server with no prompt and is logged", async ({
  launch,
  folder,
  page,
}) => {
  // It runs cargo, which may have to build the example.
  test.setTimeout(600_000);
  const args = ["dev", "examples/clock", "--port", "0", "--no-open", "--data-dir", folder];
  await page.goto((await launch(built("mcpane"), args)).url);
  const { frame } = await new Studio(page).view();
  const time = frame.locator("time");
  await expect(time).toHaveText(/^\d{4}-\d\d-\d\dT/);
  const first = await time.textContent();
  await frame.getByRole("button", { name: "Refresh" }).click();
  await expect(time).not.toHaveText(first);
  expect(auditLog(folder)).toContainEqual(
    expect.objectContaining({ actor: "view", subject: "get-time", allowed: true }),
  );
});

test("build-status shows its check passing, then failing, and tells the model", async ({ host, folder }) => {
  const checkout = join(folder, "checkout");
  const git = (...args) =>
    execFileSync("git", ["-C", checkout, ...GIT_AUTHOR, ...args])
      .toString()
      .trim();
  mkdirSync(checkout);
  writeFileSync(join(checkout, "notes.txt"), "clean\n");
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "-m", "Start");

  const studio = await host([], {
    target: ["--", built("example-build-status"), "--stdio", "--dir", checkout],
  });
  const { frame } = await studio.show("build-status");
  await expect(frame.getByRole("heading")).toHaveText("Passing");
  await expect(frame.getByRole("main")).toContainText(git("rev-parse", "--short", "HEAD"));

  writeFileSync(join(checkout, "notes.txt"), "trailing space \n");
  await frame.getByRole("button", { name: "Refresh" }).click();
  await expect(frame.getByRole("heading")).toHaveText("Failing");
  const panel = await studio.inspect("Model");
  await panel.getByText("Context from the view of build-status").click();
  await expect(panel).toContainText("is failing at");
});
