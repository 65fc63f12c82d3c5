// What the host adds to a view's call, and to its servers' start.
// Run `cargo build --release -p mcpane-cli -p example-clock` first.
import { Agent, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { chromium } from "@playwright/test";
import config from "../../e2e/playwright.config.mjs";
import { Studio } from "../../e2e/support/hosting/studio.mjs";
import { median, openPage, release, scratch, start, startHost } from "./driver.mjs";

const CALLS = 500;
const clock = await start(release("example-clock"), [], { env: { PORT: "0" } });

async function timed(call, count) {
  const times = [];
  for (let turn = 0; turn < count; turn++) {
    const began = performance.now();
    await call();
    times.push(performance.now() - began);
  }
  return times;
}

const agent = new Agent({ keepAlive: true });
const version = "2026-07-28";
const _meta = {
  "io.modelcontextprotocol/protocolVersion": version,
  "io.modelcontextprotocol/clientCapabilities": {},
};
const headers = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
  "mcp-protocol-version": version,
  "mcp-method": "tools/call",
  "mcp-name": "get-time",
};
const body = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "get-time", _meta },
});
const direct = async () => {
  const reply = await new Promise((resolve) =>
    request(clock.url, { method: "POST", agent, headers }, resolve).end(body),
  );
  return (await json(reply)).result.structuredContent.time;
};

const bare = await startHost(join(scratch, "bare"), [clock.url]);
const socket = await (await openPage(bare.url)).show("get-time");
const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage();
await page.goto(`${(await startHost(join(scratch, "page"), [clock.url])).url}&call=get-time`);
const { frame } = await new Studio(page).view();

const times = { direct: [], socket: [], view: [] };
for (let round = 0; round < 5; round++) {
  times.direct.push(...(await timed(direct, CALLS)));
  times.socket.push(...(await timed(async () => (await socket.call("get-time")).result.content, CALLS)));
  times.view.push(
    ...(await frame.evaluate(`(${timed})(() => app.callServerTool({ name: "get-time" }), ${CALLS})`)),
  );
}
await browser.close();
const base = median(times.direct);
const more = (kind) => `${(median(times[kind]) - base).toFixed(2)} ms more`;
console.log(
  `a call: direct ${base.toFixed(2)} ms; from a view in Chromium ${more("view")}; at the view's socket ${more("socket")}`,
);

let run = 0;
const hosts = [];
const starts = await timed(
  async () => hosts.push(await startHost(join(scratch, `${run++}`), [clock.url])),
  11,
);
console.log(
  `from starting the host to its URL, with a new database and a running server: ${median(starts).toFixed(0)} ms`,
);
process.exit();
