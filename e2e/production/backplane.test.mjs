// Two replicas that share a Redis. A test names the replica where that matters, and otherwise uses nginx.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { test as base, expect } from "@playwright/test";
import { startNginx } from "../support/production/nginx.mjs";
import { startRedis } from "../support/production/redis.mjs";
import { startServer } from "../support/serving/servers.mjs";

const WATCHED = "test://watched-resource";
const YES = { action: "accept", content: {} };
const INFO = { name: "test", version: "1.0.0" };

const test = base.extend({
  site: async ({ playwright: _ }, use, info) => {
    const redis = await startRedis(info.outputPath("redis"));
    const start = () => startServer("examples/conformance", { env: { REDIS_URL: redis.url } });
    const [a, b] = [await start(), await start()];
    const nginx = await startNginx([a, b].map(({ url }) => new URL(url).port));
    await use({ a, b, nginx, redis });
    await Promise.all([nginx, a, b, redis].map((each) => each.stop()));
  },

  /** The official client. `route` gives the server for each message, and has none for the stream of a GET. */
  connect: async ({ site }, use) => {
    const clients = [];
    await use(async (mode, route) => {
      const client = new Client(INFO, { versionNegotiation: { mode }, capabilities: { elicitation: {} } });
      const routed = (_, init) => fetch(route(JSON.parse(init.body ?? "{}")).url, init);
      clients.push(client);
      await client.connect(new StreamableHTTPClientTransport(new URL(site.nginx.url), { fetch: routed }));
      return client;
    });
    await Promise.all(clients.map((client) => client.close()));
  },
});

/** The result or error of one request of 2026-07-28. It is written by hand, so that a test can pick the replica. */
async function send({ url }, method, params) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": INFO,
    "io.modelcontextprotocol/clientCapabilities": {
      elicitation: {},
      extensions: { "io.modelcontextprotocol/tasks": {} },
    },
  };
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": method,
    "mcp-name": params.name ?? params.taskId,
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
  const { result, error } = await (await fetch(url, { method: "POST", headers, body })).json();
  return result ?? error;
}

const compute = (server, seconds) =>
  send(server, "tools/call", { name: "slow_compute", arguments: { seconds } });
const get = (server, { taskId }) => send(server, "tasks/get", { taskId });
const said = (text) => ({ content: [{ text }] });

async function answer(server, task) {
  await expect.poll(() => get(server, task)).toMatchObject({ status: "input_required" });
  const [key] = Object.keys((await get(server, task)).inputRequests);
  await send(server, "tasks/update", { taskId: task.taskId, inputResponses: { [key]: YES } });
}

test("a task that one replica runs is polled and answered on the other", async ({
  site: { a, b, nginx },
}) => {
  const task = await send(a, "tools/call", { name: "confirm_delete" });
  await answer(b, task);
  await expect.poll(() => get(b, task)).toMatchObject({ status: "completed", result: said("state-ok") });
  expect(await get(nginx, task)).toEqual(await get(nginx, task));
});

test("a task is cancelled on the other replica, and its handler stops", async ({ site: { a, b, redis } }) => {
  const task = await compute(a, 600);
  await expect.poll(() => get(b, task)).toMatchObject({ statusMessage: `Running in process ${a.pid}` });
  await send(b, "tasks/cancel", { taskId: task.taskId });
  expect(await get(a, task)).toMatchObject({ status: "cancelled" });
  // Only a running handler's replica renews this key.
  await expect.poll(() => redis.command("keys", "*:live"), { intervals: [500] }).toBe("");
  expect(await get(b, task)).toMatchObject({ status: "cancelled" });
});

test("the task of a killed replica fails, and the other's goes on", async ({ site: { a, b, nginx } }) => {
  const [kept, lost] = [await compute(b, 600), await compute(a, 600)];
  await a.stop("SIGKILL");
  const error = { message: expect.stringContaining("has stopped") };
  await expect.poll(() => get(nginx, lost)).toMatchObject({ status: "failed", error });
  expect(await get(nginx, kept)).toMatchObject({ status: "working" });
});

test("the state of a question from one replica is good on the other", async ({ site: { a, b }, connect }) => {
  const turns = [];
  const client = await connect({ pin: "2026-07-28" }, ({ method }) =>
    method === "tools/call" && turns.push(method) % 2 ? a : b,
  );
  client.setRequestHandler("elicitation/create", () => ({
    ...YES,
    content: { name: "Ada", color: "green" },
  }));
  const result = await client.callTool({ name: "test_input_required_result_multi_round" });
  expect(result).toMatchObject(said("Ada likes green."));
  expect(turns).toHaveLength(3);
});

test("an older client's answer and cancellation reach the replica that has the call", async ({
  site: { a, b },
  connect,
}) => {
  const client = await connect("legacy", ({ method }) => (method === "tools/call" ? a : b));
  client.setRequestHandler("elicitation/create", () => YES);
  expect(await client.callTool({ name: "confirm_delete" })).toMatchObject(said("state-ok"));

  // By hand, since the official client would also close the call's connection, which cancels too.
  const heard = [];
  const post = (message) => client.transport.send({ jsonrpc: "2.0", ...message });
  client.transport.onmessage = (message) => heard.push(message);
  const params = { name: "slow_compute", arguments: { seconds: 600 }, _meta: { progressToken: 1 } };
  await post({ id: "slow", method: "tools/call", params });
  await expect.poll(() => heard[0]).toMatchObject({ method: "notifications/progress" });
  await post({ method: "notifications/cancelled", params: { requestId: "slow" } });
  await expect.poll(() => heard[1]).toMatchObject({ id: "slow", result: said("Cancelled.") });
});

/** Has a client of each era subscribe on `server`, and gives the set of those that have heard of a change. */
async function subscribe(connect, server) {
  const heard = new Set();
  const clients = {
    older: await connect("legacy", () => server),
    modern: await connect({ pin: "2026-07-28" }, () => server),
  };
  for (const [era, client] of Object.entries(clients)) {
    client.setNotificationHandler("notifications/resources/updated", () => heard.add(era));
  }
  await clients.older.subscribeResource({ uri: WATCHED });
  await clients.modern.listen({ resourceSubscriptions: [WATCHED] });
  return heard;
}

async function expectChangeHeard(server, heard) {
  heard.clear();
  await expect(async () => {
    await send(server, "tools/call", { name: "test_trigger_resource_change" });
    expect(heard).toEqual(new Set(["older", "modern"]));
  }).toPass({ timeout: 20_000 });
}

test("a change crosses replicas, and all goes on after Redis restarts", async ({ site, connect }) => {
  const { a, b, redis } = site;
  const heard = await subscribe(connect, b);
  await expectChangeHeard(a, heard);
  const task = await send(a, "tools/call", { name: "confirm_delete" });
  await redis.command("save");

  await redis.stop();
  expect(await get(b, task)).toMatchObject({ message: expect.stringContaining("shared store") });
  expect(await send(b, "tools/call", { name: "greet", arguments: { name: "Ada" } })).toMatchObject(
    said("Hello, Ada!"),
  );

  await redis.start();
  await answer(b, task);
  await expect.poll(() => get(b, task)).toMatchObject({ status: "completed" });
  await expectChangeHeard(a, heard);
});

test("after Redis loses its data, old tasks are unknown and new ones work", async ({ site }) => {
  const { a, b, redis } = site;
  const old = await compute(a, 600);
  expect(await get(b, old)).toMatchObject({ status: "working" });
  await redis.stop();
  await redis.start();
  expect(await get(b, old)).toMatchObject({ message: expect.stringContaining("call the tool again") });
  const task = await compute(a, 0);
  await expect.poll(() => get(b, task)).toMatchObject({ status: "completed", result: said("Finished.") });
});
