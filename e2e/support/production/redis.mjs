// Debian's redis-server on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { execute } from "../hosting/process.mjs";
import { freePort } from "./port.mjs";

/** It saves nothing by itself: what a later `start` finds is what the last `command("save")` wrote. */
export async function startRedis(folder) {
  mkdirSync(folder, { recursive: true });
  const port = String(await freePort());
  let child, ended;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    command: async (...words) => (await execute("redis-cli", ["-p", port, ...words])).stdout.trim(),
    async start() {
      const args = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""];
      child = spawn("redis-server", args, { stdio: "ignore" });
      ended = once(child, "exit");
      await expect.poll(() => redis.command("ping")).toBe("PONG");
    },
    stop: () => child.kill("SIGKILL") && ended,
  };
  await redis.start();
  return redis;
}
