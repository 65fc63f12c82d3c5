import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { expect, test } from "@playwright/test";
import { binary, root } from "../support/serving/servers.mjs";

/** What the official client's validator prints as it compiles `schema`. */
function warnings(schema) {
  const [{ warn }, printed] = [console, []];
  console.warn = (line) => printed.push(line);
  try {
    new AjvJsonSchemaValidator().getValidator(schema);
  } finally {
    console.warn = warn;
  }
  return printed;
}

test("the official client warns of no format in any example's schemas", async () => {
  expect(warnings({ type: "integer", format: "uint8" })).not.toEqual([]);
  const isApp = (name) => existsSync(join(root, "examples", name, "src/main.rs"));
  for (const name of readdirSync(join(root, "examples")).filter(isApp)) {
    const client = new Client({ name: "test", version: "1.0.0" });
    const command = binary(`example-${name}`);
    await client.connect(new StdioClientTransport({ command, args: ["--stdio"], stderr: "ignore" }));
    const { tools } = await client.listTools();
    await client.close();
    const schemas = tools.flatMap(({ inputSchema, outputSchema = {} }) => [inputSchema, outputSchema]);
    expect(schemas.flatMap(warnings), name).toEqual([]);
  }
});
