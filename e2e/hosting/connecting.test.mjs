// The client against the official SDK's transport of 2024, and a process that outlives its input.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "@playwright/test";
import { built, execute, isRunning } from "../support/hosting/process.mjs";

test("a server on the transport of 2024 is reached by its URL alone", async () => {
  let transport;
  const http = createServer(async (request, response) => {
    if (request.url.startsWith("/messages")) return transport.handlePostMessage(request, response);
    if (request.method !== "GET") return response.writeHead(404).end();
    const server = new Server({ name: "old", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: [{ name: "from-2024", inputSchema: { type: "object" } }],
    }));
    transport = new SSEServerTransport("/messages", response);
    await server.connect(transport);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  const typed = await execute(built("mcpane"), ["types", `http://127.0.0.1:${http.address().port}/sse`], {});
  http.close();
  expect(typed.stdout, typed.stderr).toContain("from-2024");
});

test("a server's process ends when mcpane is killed", async () => {
  const file = test.info().outputPath("pid");
  mkdirSync(test.info().outputPath(), { recursive: true });
  const mcpane = spawn(built("mcpane"), [
    "types",
    "--",
    "sh",
    "-c",
    'sleep 1; echo $$ > "$0"; exec sleep 60',
    file,
  ]);
  const pid = () => (existsSync(file) ? Number(readFileSync(file, "utf8")) : 0);
  await expect.poll(pid).toBeGreaterThan(0);
  mcpane.kill("SIGKILL");
  await expect.poll(() => isRunning(pid())).toBe(false);
});
