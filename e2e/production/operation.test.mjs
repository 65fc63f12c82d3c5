import { once } from "node:events";
import { request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { expect, test } from "../support/serving/host.mjs";

const DESK = "examples/help-desk";
const INFO = { name: "test", version: "1.0.0" };
const MODERN = { mode: { pin: "2026-07-28" } };

test("the official client follows a task to its result", async ({ serve }) => {
  const tasks = new TasksClientExtension();
  const client = new Client(INFO, { versionNegotiation: MODERN, extensions: [tasks] });
  await client.connect(new StreamableHTTPClientTransport(new URL(await serve(DESK))));
  const { task } = await tasks.callTool({ name: "export" });
  expect(await tasks.waitFor(task.taskId, { pollIntervalMs: 50 })).toMatchObject({
    status: "completed",
    result: { content: [{ text: "Exported." }] },
  });
  await client.close();
});

test("the official client reads progress and a result between keep-alives", async ({ serve }) => {
  const url = new URL(await serve(DESK));
  for (const versionNegotiation of [{ mode: "legacy" }, MODERN]) {
    const client = new Client(INFO, { versionNegotiation });
    await client.connect(new StreamableHTTPClientTransport(url));
    const reports = [];
    const result = await client.callTool({ name: "export" }, { onprogress: (each) => reports.push(each) });
    expect([reports, result.content[0].text]).toMatchObject([[{ progress: 1, total: 2 }], "Exported."]);
    await client.close();
  }
});

test("the address and the public names come from flags and the environment", async ({ serve }) => {
  const url = await serve(DESK, {
    args: ["--its-own", "--bind", "127.0.0.1", "--port=0", "--allow-host", "c.example"],
    env: {
      PORT: "overridden",
      MCPANE_BIND: "overridden",
      MCPANE_ALLOWED_HOSTS: "a.example, b.example",
      MCPANE_ALLOWED_ORIGINS: "https://chat.example",
    },
  });
  for (const [headers, expected] of [
    [{ host: "a.example" }, 204],
    [{ host: "b.example" }, 204],
    [{ host: "c.example", origin: "https://chat.example" }, 204],
    [{ host: "d.example" }, 403],
    [{ origin: "https://a.example" }, 403],
  ]) {
    const [response] = await once(
      request(url, { method: "OPTIONS", headers, agent: false }).end(),
      "response",
    );
    expect([headers, response.resume().statusCode]).toEqual([headers, expected]);
  }
});

test("a wrong setting stops start-up and is named", async ({ serve }) => {
  for (const [options, expected] of [
    [{ env: { MCPANE_BIND: "here" } }, "MCPANE_BIND is `here`; set it to an IP address"],
    [
      { env: { MCPANE_ALLOWED_HOSTS: "https://a.example" } },
      "MCPANE_ALLOWED_HOSTS: `https://a.example` is no",
    ],
    [{ args: ["--port"] }, "--port is ``; set it to a number"],
  ]) {
    await expect(serve(DESK, options)).rejects.toThrow(expected);
  }
});
