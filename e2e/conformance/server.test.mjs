import { runSuite } from "../support/conformance/suite.mjs";
import { expect, test } from "../support/serving/host.mjs";

for (const [revision, count] of [
  ["2026-07-28", 37],
  ["2025-11-25", 30],
]) {
  test(`a server on App passes each scenario that ${revision} requires`, async ({ serve }) => {
    const url = await serve("examples/conformance");
    const { required, failed, code, output } = await runSuite("server", revision, ["--url", url]);
    expect({ count: required.length, failed, code }, output).toEqual({ count, failed: [], code: 0 });
  });
}
