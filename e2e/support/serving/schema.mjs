// Judges a view's messages by the official schemas.
import { readFileSync } from "node:fs";
import { specTypeSchemas } from "@modelcontextprotocol/client";
import Ajv from "ajv/dist/2020.js";

const { $defs } = JSON.parse(
  readFileSync(new URL(import.meta.resolve("@modelcontextprotocol/ext-apps/schema.json")), "utf8"),
);
const ajv = new Ajv({ strict: false, validateFormats: false });

/** schema.json has the `ui/` methods. These are core MCP's, which the official client has schemas for. */
const CORE = {
  "tools/call": "CallToolRequest",
  "resources/read": "ReadResourceRequest",
  "resources/list": "ListResourcesRequest",
  "sampling/createMessage": "CreateMessageRequest",
  "notifications/message": "LoggingMessageNotification",
  "notifications/cancelled": "CancelledNotification",
  "notifications/tools/list_changed": "ToolListChangedNotification",
};

const coreFaults = (name, value) => specTypeSchemas[name]["~standard"].validate(value).issues ?? [];

/** What is wrong with one message. */
export function faults(message) {
  const { method, params } = message;
  const envelope = coreFaults("JSONRPCMessage", message);
  if (envelope.length || !method) return envelope;
  if (CORE[method]) return coreFaults(CORE[method], { method, params });
  const schema = Object.values($defs).find((each) => each.properties?.method?.const === method);
  if (!schema) return [`no schema has the method ${method}`];
  return ajv.validate(schema, { method, params }) ? [] : ajv.errors;
}
