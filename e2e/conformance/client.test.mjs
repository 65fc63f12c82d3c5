import { expect, test } from "@playwright/test";
import { runSuite } from "../support/conformance/suite.mjs";
import { built } from "../support/hosting/process.mjs";

for (const [revision, count] of [
  ["2026-07-28", 32],
  ["2025-11-25", 18],
]) {
  test(`the client passes each scenario that ${revision} requires`, async () => {
    const command = built("examples/conformance-client");
    const { required, failed, code, output } = await runSuite("client", revision, ["--command", command]);
    expect({ count: required.length, failed, code }, output).toEqual({ count, failed: [], code: 0 });
  });
}
