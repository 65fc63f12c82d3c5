// The official conformance suite, for either side.
//
//   await runSuite("server", "2026-07-28", ["--url", url]);
//   await runSuite("client", "2026-07-28", ["--command", command]);
import { mkdirSync, readFileSync } from "node:fs";
import { test } from "@playwright/test";
import { bareEnvironment, installed, node22 } from "../../peers/installed.mjs";
import { execute } from "../hosting/process.mjs";

function requiredScenarios(side, revision) {
  const path = installed(`node_modules/@modelcontextprotocol/conformance/requirements/${revision}.yaml`);
  const [, list] = readFileSync(path, "utf8").split(new RegExp(`^${side}:$`, "m"));
  return [...list.split(/^\w/m)[0].matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name);
}

/**
 * Runs what `revision` requires of `side`. Gives the names of the `required` scenarios, those of them that
 * `failed` or did not run, the suite's exit `code` and its `output`. Each check is in the test's output folder.
 */
export async function runSuite(side, revision, args) {
  const cwd = test.info().outputPath("suite");
  mkdirSync(cwd, { recursive: true });
  const words = [side, "--requirements", revision, "--output-dir", cwd, ...args];
  const program = installed("node_modules/.bin/conformance");
  const options = { cwd, env: bareEnvironment(cwd) };
  const { code, stdout, stderr } = await execute(node22(), [program, ...words], options);
  const required = requiredScenarios(side, revision);
  const failed = required.filter((name) => !stdout.includes(`✓ ${name}: `));
  return { required, failed, code, output: stdout + stderr };
}
