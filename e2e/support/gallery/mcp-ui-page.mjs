// A host page of @mcp-ui/client's, with the version 1 client that it is written for.
import { AppRenderer } from "@mcp-ui/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

window.show = async ({ sandbox, url, toolName }) => {
  const client = new Client({ name: "mcp-ui-host", version: "1.0.0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const toolResult = await client.callTool({ name: toolName, arguments: {} });
  const properties = { client, toolName, toolInput: {}, toolResult, sandbox: { url: new URL(sandbox) } };
  createRoot(document.body.appendChild(document.createElement("div"))).render(
    createElement(AppRenderer, { ...properties, onError: reportError }),
  );
};
