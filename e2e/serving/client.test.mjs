import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { test as base, expect } from "../support/serving/host.mjs";
import { binary } from "../support/serving/servers.mjs";

const GROUND = "examples/proving-ground";
const WATCHED = "test://watched-resource";

/** Calls the proving ground's app-only counter as a script does. */
async function cancellations(client) {
  const call = { name: "cancellations", _meta: { "mcpane/view": true } };
  return (await client.callTool(call)).structuredContent.result;
}

for (const [version, mode] of [
  ["2025-11-25", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
]) {
  for (const transport of ["stdio", "HTTP"]) {
    const test = base.extend({
      connect: async ({ serve }, use) => {
        const options = { versionNegotiation: { mode }, capabilities: { elicitation: { form: {} } } };
        const client = new Client({ name: "test", version: "1.0.0" }, options);
        await use(async (name) => {
          await client.connect(
            transport === "stdio"
              ? new StdioClientTransport({ command: binary(name), args: ["--stdio"], stderr: "ignore" })
              : new StreamableHTTPClientTransport(new URL(await serve(name))),
          );
          expect(client.getNegotiatedProtocolVersion()).toBe(version);
          return client;
        });
        await client.close();
      },
    });

    test.describe(`the official client, ${version} over ${transport},`, () => {
      test("lists, calls and reads the clock, whose view is within 16 KB", async ({ connect }) => {
        const client = await connect("example-clock");
        const [tool] = (await client.listTools()).tools;
        const uri = tool._meta.ui.resourceUri;
        expect((await client.listResources()).resources).toMatchObject([{ uri }]);
        const { structuredContent } = await client.callTool({ name: "get-time" });
        expect(new Date(structuredContent.time).toISOString()).toBe(structuredContent.time);
        const [view] = (await client.readResource({ uri })).contents;
        expect(view).toMatchObject({
          mimeType: "text/html;profile=mcp-app",
          text: expect.stringContaining("<time"),
        });
        expect(Buffer.byteLength(view.text)).toBeLessThanOrEqual(16_000);
      });

      test("gets whole results, named faults and resources, and outlives a panic", async ({ connect }) => {
        const client = await connect(GROUND);
        await client.listTools();
        expect((await client.callTool({ name: "crash" })).isError).toBe(true);
        expect(await client.callTool({ name: "add", arguments: { a: 2, b: 3 } })).toMatchObject({
          content: [{ text: '{"sum":5}' }, { type: "resource_link" }, { type: "image", data: "AQID" }],
          structuredContent: { sum: 5 },
          _meta: { terms: [2, 3] },
        });
        expect(await client.callTool({ name: "add", arguments: { a: 101 } })).toMatchObject({
          isError: true,
          content: [{ text: "Invalid arguments: `b` is required; `a` must be at most 100." }],
        });
        const read = async (uri) => (await client.readResource({ uri })).contents[0];
        expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(1);
        expect((await read("ground://terms/4/5")).text).toBe("4 and 5");
        expect((await read("ground://bytes")).blob).toBe("AP8=");
      });

      test("hears of progress", async ({ connect }) => {
        const client = await connect(GROUND);
        const report = await new Promise((onprogress, reject) => {
          client.callTool({ name: "wait" }, { onprogress }).catch(reject);
        });
        expect(report).toMatchObject({ progress: 1, total: 2, message: "waiting" });
      });

      test("answers a handler's questions in turn", async ({ connect }) => {
        const client = await connect("examples/conformance");
        client.setRequestHandler("elicitation/create", ({ params }) => ({
          action: "accept",
          content: params.message.startsWith("Step 1") ? { name: "Ada" } : { color: "green" },
        }));
        const { content } = await client.callTool({ name: "test_input_required_result_multi_round" });
        expect(content).toEqual([{ type: "text", text: "Ada likes green." }]);
      });

      test("hears that a resource and the list of tools have changed", async ({ connect }) => {
        const client = await connect("examples/conformance");
        const heard = new Set();
        client.setNotificationHandler("notifications/resources/updated", ({ params }) =>
          heard.add(params.uri),
        );
        client.setNotificationHandler("notifications/tools/list_changed", () => heard.add("tools"));
        if (mode === "legacy") await client.subscribeResource({ uri: WATCHED });
        else await client.listen({ resourceSubscriptions: [WATCHED], toolsListChanged: true });
        // An older client opens its stream in the background, and says nothing when it has.
        await expect(async () => {
          await client.callTool({ name: "test_trigger_resource_change" });
          await client.callTool({ name: "test_trigger_tool_change" });
          expect(heard).toEqual(new Set([WATCHED, "tools"]));
        }).toPass({ timeout: 20_000 });
      });

      test("cancels a call, and the handler learns of it", async ({ connect }) => {
        const client = await connect(GROUND);
        const stop = new AbortController();
        const call = client.callTool(
          { name: "wait" },
          { signal: stop.signal, onprogress: () => stop.abort() },
        );
        await expect(call).rejects.toThrow();
        await expect.poll(() => cancellations(client)).toBe(1);
      });
    });
  }
}

base("closing an older client's HTTP connection cancels its call", async ({ serve }) => {
  const url = new URL(await serve(GROUND));
  const [leaving, staying] = [0, 1].map(() => new Client({ name: "test", version: "1.0.0" }));
  for (const client of [leaving, staying]) await client.connect(new StreamableHTTPClientTransport(url));
  await expect(leaving.callTool({ name: "wait" }, { onprogress: () => leaving.close() })).rejects.toThrow();
  await expect.poll(() => cancellations(staying)).toBe(1);
  await staying.close();
});
