// The test host's page: the official client and the official AppBridge, and nothing of mcpane's.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  AppBridge,
  getToolUiResourceUri,
  PostMessageTransport,
} from "@modelcontextprotocol/ext-apps/app-bridge";

const INFO = { name: "test-host", version: "1.0.0" };
const CAPABILITIES = {
  serverTools: {},
  serverResources: {},
  openLinks: {},
  downloadFile: {},
  logging: {},
  sampling: {},
  message: { text: {} },
  updateModelContext: { text: {} },
  viewState: { maxBytes: 65536 },
};

/** Every message from the view, in order. */
window.sent = [];

window.show = async (sandbox, options) => {
  const { url, tool, input = {}, context, capabilities = CAPABILITIES, handshake, call = true } = options;
  const client = new Client(INFO);
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const uri = getToolUiResourceUri((await client.listTools()).tools.find(({ name }) => name === tool));
  const [resource] = (await client.readResource({ uri })).contents;

  // The bridge offers view state only if the context has the key.
  const hostContext = {
    theme: "light",
    locale: "en-GB",
    timeZone: "UTC",
    displayMode: "inline",
    viewState: null,
    ...context,
  };
  document.documentElement.style.colorScheme = hostContext.theme;
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts allow-same-origin allow-forms";
  const target = frame.contentWindow;
  const ready = new Promise((resolve) => {
    addEventListener("message", (event) => {
      const { source, data } = event;
      if (source !== target) return;
      if (data.method === "ui/notifications/sandbox-proxy-ready") return resolve();
      window.sent.push(data);
      if (data.method !== "ui/initialize" || !handshake) return;
      event.stopImmediatePropagation();
      const error = { code: -32602, message: "This host wants another version." };
      if (handshake === "refuse") target.postMessage({ jsonrpc: "2.0", id: data.id, error }, "*");
    });
  });

  const bridge = new AppBridge(client, INFO, capabilities, { hostContext });
  window.bridge = bridge;
  for (const name of [
    "onmessage",
    "onopenlink",
    "ondownloadfile",
    "onupdatemodelcontext",
    "onsetviewstate",
  ]) {
    bridge[name] = async () => ({});
  }
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode });
  bridge.oncreatesamplingmessage = async ({ messages }) => ({
    role: "assistant",
    model: "echo",
    content: messages[0].content,
  });
  bridge.onsizechange = ({ height }) => {
    if (height !== undefined) frame.style.height = `${height}px`;
  };
  bridge.oninitialized = async () => {
    if (!call) return;
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(await client.callTool({ name: tool, arguments: input }));
  };
  await bridge.connect(new PostMessageTransport(target, target));

  frame.src = `${sandbox}?${new URLSearchParams({ csp: JSON.stringify(resource._meta?.ui?.csp ?? {}) })}`;
  await ready;
  await bridge.sendSandboxResourceReady({ html: resource.text + (options.append ?? "") });
};
