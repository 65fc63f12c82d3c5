import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../hosting/process.mjs";
import { succeed } from "./scaffold.mjs";

/** Compiles `files` against the package that scaffolds get. */
export async function tsc(folder, files) {
  cpSync(`${root}crates/mcpane-cli/dist/view`, join(folder, "node_modules/@mcpane/view"), {
    recursive: true,
  });
  symlinkSync(`${root}node_modules/@types`, join(folder, "node_modules/@types"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const flags = [
    "--strict",
    "--noEmit",
    "--jsx",
    "react-jsx",
    "--module",
    "preserve",
    "--moduleResolution",
    "bundler",
  ];
  await succeed(`${root}node_modules/.bin/tsc`, [...flags, ...Object.keys(files)], { cwd: folder });
}
