import { spawnSync } from "node:child_process";
import { expect, test } from "../support/serving/host.mjs";
import { binary } from "../support/serving/servers.mjs";

test("a server prints its loopback URL, and says what to do about a bad or busy port", async ({ serve }) => {
  const url = await serve("example-clock");
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  await expect(serve("example-clock", { env: { PORT: new URL(url).port } })).rejects.toThrow(
    "set PORT to another",
  );
  await expect(serve("example-clock", { env: { PORT: "http" } })).rejects.toThrow("set it to a number");
});

test("a stdio server ends quietly when its input does", () => {
  const run = spawnSync(binary("example-clock"), ["--stdio"], { input: "", encoding: "utf8" });
  expect(run).toMatchObject({ status: 0, stdout: "", stderr: "" });
});
