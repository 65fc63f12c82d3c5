// Checks what the host sends to views against the official package's schema.
import { createRequire } from "node:module";
import Ajv from "ajv/dist/2020.js";

const official = createRequire(import.meta.url)("@modelcontextprotocol/ext-apps/schema.json");

// The schema joins a closed object for the height to a closed object for the width, which nothing satisfies.
const relaxed = JSON.parse(JSON.stringify(official), (key, value) => {
  if (key !== "containerDimensions") return value;
  const properties = Object.fromEntries(
    ["width", "maxWidth", "height", "maxHeight"].map((name) => [name, { type: "number" }]),
  );
  const not = { anyOf: [{ required: ["width", "maxWidth"] }, { required: ["height", "maxHeight"] }] };
  return { type: "object", properties, additionalProperties: false, not };
});

const RESULTS = {
  "ui/initialize": "McpUiInitializeResult",
  "ui/open-link": "McpUiOpenLinkResult",
  "ui/download-file": "McpUiDownloadFileResult",
  "ui/message": "McpUiMessageResult",
  "ui/request-display-mode": "McpUiRequestDisplayModeResult",
  "ui/set-view-state": "McpUiSetViewStateResult",
};

const ajv = new Ajv({ strict: false, validateFormats: false });
const definitions = Object.entries(relaxed.$defs);

/** Watches a page's sockets. `checked` names each definition that was used, and `faults` each failure. */
export function watchSchema(page) {
  const report = { checked: new Set(), faults: [] };
  const check = (name, value) => {
    report.checked.add(name);
    if (!ajv.validate(relaxed.$defs[name], value)) report.faults.push(`${name}: ${ajv.errorsText()}`);
  };
  page.on("websocket", (socket) => {
    const asked = new Map();
    socket.on("framesent", ({ payload }) => {
      const { message } = JSON.parse(payload);
      if (message?.method && message.id !== undefined) asked.set(message.id, message.method);
    });
    socket.on("framereceived", ({ payload }) => {
      const { type, message } = JSON.parse(payload);
      if (type !== "message") return;
      const { id, method, params, result } = message;
      if (result && RESULTS[asked.get(id)]) check(RESULTS[asked.get(id)], result);
      if (!method?.startsWith("ui/")) return;
      const [name] = definitions.find(([, { properties }]) => properties?.method?.const === method) ?? [];
      if (name) check(name, { method, params });
      else report.faults.push(`The schema has no ${method}`);
    });
  });
  return report;
}
