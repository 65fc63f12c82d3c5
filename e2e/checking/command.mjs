import { built, execute, root } from "../support/hosting/process.mjs";

/** Runs `mcpane` to its end. */
export function mcpane(args, options = {}) {
  return execute(built("mcpane"), args, { cwd: root, ...options });
}

export async function check(args, options) {
  const { code, stdout, stderr } = await mcpane(["check", "--offline", "--format", "json", ...args], options);
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

export const published = (name) => [
  "node",
  `${root}node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  "--stdio",
];
