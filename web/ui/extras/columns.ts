// Columns that are known only at run time.
import type { Column, Extent, Holds } from "../layout.ts";

const { dig, extras, isNumber } = mcpaneKit;

function infer(rows: unknown[]): Column[] {
  const names = new Set<string>();
  for (const row of rows) if (typeof row === "object") for (const name in row) names.add(name);
  return [...names].map((name) => {
    const values = rows.map((row) => dig(row, [name])).filter((value) => value != null);
    const kinds = new Set(values.map((value) => typeof value));
    let holds: Holds = "any";
    if (kinds.has("number") && values.every(isNumber))
      holds = values.every((value) => /^-?\d+$/.test(`${value}`)) ? "integer" : "float";
    else if (kinds.size === 1)
      holds = kinds.has("string") ? "text" : kinds.has("boolean") ? "boolean" : "any";
    return { name, keys: [name], label: name, holds, format: { style: "plain" } };
  });
}

export function openColumns(columns: Column[], rows: unknown[], extent?: Extent): Column[] {
  const all = new Map((extent?.columns ?? infer(rows)).map((column) => [column.name, column]));
  for (const own of columns) {
    const holds = own.holds === "any" ? (all.get(own.name)?.holds ?? "any") : own.holds;
    all.set(own.name, { ...own, holds });
  }
  return [...all.values()];
}

extras.openColumns = openColumns;
