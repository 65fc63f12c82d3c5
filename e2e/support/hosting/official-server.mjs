// A server on the official TypeScript SDK. Run as a program, it serves stdio: `official-server.mjs ERA`.
import { fileURLToPath } from "node:url";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  inputResponse,
  legacyStatelessFallback,
  McpServer,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { listen } from "./loopback.mjs";
import { probe } from "./probe.mjs";
import { MIME, text, URI } from "./scripted-server.mjs";

const program = fileURLToPath(import.meta.url);
const annotations = { readOnlyHint: true };

function create(state, announce) {
  const server = new McpServer({ name: "official", version: "1.0.0" });
  const addGrown = () => server.registerTool("grown", { annotations }, () => text("grown ran"));
  server.registerResource("probe", URI, { mimeType: MIME }, () => ({
    contents: [{ uri: URI, mimeType: MIME, text: probe() }],
  }));
  server.registerTool(
    "add",
    {
      annotations,
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      _meta: { ui: { resourceUri: URI } },
    },
    ({ a, b }) => ({ ...text(`${a + b}`), structuredContent: { sum: a + b } }),
  );
  server.registerTool("grow", { annotations }, () => {
    state.grown = true;
    (announce ?? addGrown)();
    return text("grew");
  });
  server.registerTool("book", { annotations }, ({ mcpReq: { inputResponses } }) => {
    const requestedSchema = z.object({ guest: z.string(), nights: z.number().int() });
    const stay = acceptedContent(inputResponses, "stay", requestedSchema);
    if (stay) return text(`Booked ${stay.nights} nights for ${stay.guest}`);
    if (inputResponse(inputResponses, "stay").kind === "elicit") return text("Nothing was booked");
    return inputRequired({
      inputRequests: { stay: inputRequired.elicit({ message: "Who is staying?", requestedSchema }) },
    });
  });
  if (state.grown) addGrown();
  return server;
}

/** A config entry for a server that speaks only `era`, over `stdio` or `http`. */
export async function officialServer(era, transport) {
  if (transport === "stdio") {
    return { name: "official", entry: { command: process.execPath, args: [program, era] }, close() {} };
  }
  const state = {};
  const factory = () => create(state, () => handler.notify?.toolsChanged());
  const handler =
    era === "2026-07-28"
      ? createMcpHandler(factory, { legacy: "reject" })
      : { fetch: legacyStatelessFallback(factory) };
  const { origin, close } = await listen(toNodeHandler(handler));
  return { name: "official", entry: { url: `${origin}/mcp` }, close };
}

if (process.argv[1] === program) {
  if (process.argv[2] === "2026-07-28") serveStdio(() => create({}), { legacy: "reject" });
  else await create({}).connect(new StdioServerTransport());
}
