import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test("each browser test that docs/conformance.md names exists", () => {
  const cells = [...read("../../docs/conformance.md").matchAll(/\| ([a-z]+: [^|]+) \|$/gm)];
  expect(cells).not.toEqual([]);
  const missing = cells.flatMap(([, cell]) =>
    cell.split(/; (?=[a-z]+: )/).flatMap((group) => {
      const [file, titles] = group.split(": ");
      const lines = read(`${file}.test.mjs`).match(/^\s*test\(.*/gm);
      return titles.split("; ").filter((words) => !lines.some((line) => line.includes(words)));
    }),
  );
  expect(missing).toEqual([]);
});
