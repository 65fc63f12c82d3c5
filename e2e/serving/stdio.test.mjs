// Lines that no official client would write.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { binary } from "../support/serving/servers.mjs";

const test = base.extend({
  /** Writes a line to the proving ground, and gives the next that it writes. */
  say: async ({ playwright: _ }, use) => {
    const child = spawn(binary("examples/proving-ground"), ["--stdio"], {
      stdio: ["pipe", "pipe", "ignore"],
    });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    await use(async (line) => {
      child.stdin.write(`${typeof line === "string" ? line : JSON.stringify(line)}\n`);
      return JSON.parse((await lines.next()).value);
    });
    child.kill();
  },
});

const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
const hello = (protocolVersion) =>
  request(0, "initialize", { protocolVersion, capabilities: {}, clientInfo: { name: "test", version: "1" } });
const add = (id, more) => request(id, "tools/call", { name: "add", arguments: { a: id, b: 1, ...more } });
const sum = (id) => ({ id, result: { structuredContent: { sum: id + 1 } } });

for (const [fault, line, expected] of [
  ["bad JSON", '{"jsonrpc": "2.0", "id": 1,', { id: null, error: { code: -32700 } }],
  ["half a surrogate pair", add(1, { note: "\ud83d" }), { id: 1 }],
  ["a batch after 2025-03-26", [add(1)], { id: null, error: { code: -32600 } }],
  [
    "a line over the limit",
    add(1, { note: "x".repeat(16 << 20) }),
    { error: { code: -32600, message: expect.stringContaining("over the limit") } },
  ],
]) {
  test(`${fault} gets one answer, and the next request is served`, async ({ say }) => {
    await say(hello("2025-11-25"));
    expect(await say(line)).toMatchObject(expected);
    expect(await say(add(2))).toMatchObject(sum(2));
  });
}

test("a client that agreed to 2025-03-26 may send a batch", async ({ say }) => {
  await say(hello("2025-03-26"));
  const initialized = { jsonrpc: "2.0", method: "notifications/initialized" };
  expect(await say([initialized, add(1), add(2)])).toMatchObject([sum(1), sum(2)]);
});
