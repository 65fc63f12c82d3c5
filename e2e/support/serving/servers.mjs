// Starts the binaries that `cargo build --workspace --bins --examples` makes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { built as binary, root } from "../hosting/process.mjs";

export { binary, root };

/** Serves HTTP on a free port. Resolves with `{ url, stop, pid }`, or rejects with what the program said. */
export async function startServer(name, { args = [], env = {} } = {}) {
  const child = spawn(binary(name), args, { env: { ...process.env, PORT: "0", ...env } });
  let complaint = "";
  child.stderr.on("data", (chunk) => {
    complaint += chunk;
  });
  const ended = once(child, "close");
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    ended.then(([code]) => Promise.reject(new Error(`${name} exited with ${code}: ${complaint}`))),
  ]);
  return { url, pid: child.pid, stop: (signal = "SIGKILL") => child.kill(signal) && ended };
}
