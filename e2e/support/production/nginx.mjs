// nginx on loopback, with the configuration that the deployment guide prints.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "../serving/servers.mjs";
import { freePort } from "./port.mjs";

export async function startNginx([first, second]) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "mcpane-nginx-"));
  const guide = readFileSync(join(root, "docs/deploying.md"), "utf8");
  const site = /```nginx\n(.*?)```/s
    .exec(guide)[1]
    .replace("10.0.0.1:3001", `127.0.0.1:${first}`)
    .replace("10.0.0.2:3001", `127.0.0.1:${second}`)
    .replace("listen 443 ssl", `listen 127.0.0.1:${port}`)
    .replace(/^ *ssl_.*\n/gm, "");
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path .;`,
  );
  const main = "daemon off; master_process off; pid nginx.pid; events {}";
  writeFileSync(
    join(folder, "nginx.conf"),
    `${main} http { access_log off; ${temporary.join(" ")} ${site} }`,
  );
  const child = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], {
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: "inherit",
  });
  const ended = once(child, "exit");
  const origin = `http://127.0.0.1:${port}`;
  await expect(async () => expect((await fetch(`${origin}/health`)).status).toBe(200)).toPass({
    timeout: 20_000,
  });
  return {
    url: `${origin}/mcp`,
    async stop() {
      child.kill();
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}
