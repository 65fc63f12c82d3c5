// Where scripts/setup puts other people's programs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/hosting/process.mjs";

export function installed(path) {
  const full = join(root, "target/tools", path);
  if (!existsSync(full)) throw new Error(`${full} is missing. Run scripts/setup.`);
  return full;
}

export const node22 = () => installed("conda/bin/node");

/** An environment with nothing of the user's in it, in which `node` is Node 22. */
export const bareEnvironment = (HOME) => ({
  HOME,
  PATH: `${installed("conda/bin")}:/usr/bin:/bin:/usr/sbin`,
  DO_NOT_TRACK: "1",
});
