// The rows that a component shows, whether they are all there are, and their columns.
import type { Column, Extent, Holds, Path } from "../layout.ts";
import type { Context } from "../types.ts";
import { dig, get, isFilled, list } from "./data.ts";
import { isNumber } from "./decimal.ts";
import { countsAsNumber, formatCount } from "./format.ts";
import { isDate } from "./time.ts";

export interface Found {
  items: unknown[];
  /** How many there are, as far as is known. */
  total: number;
  /** A sentence if `items` are only a part, and else "". */
  note: string;
  /** The value itself, if it is `Rows` and not a list. */
  extent?: Extent;
}

export function rowsAt({ screen, scopes }: Context, path: Path): Found {
  const value = get(scopes(), path);
  const rows = dig(value, ["rows"]);
  const items = list(rows ?? value);
  const count = formatCount(items.length);
  if (rows) {
    const extent = value as Extent;
    const { total, window } = extent;
    const from = window?.offset ? `, from row ${formatCount(window.offset + 1)} on` : "";
    const notes = [
      total > items.length && `Only ${count} of ${formatCount(total)} rows are shown${from}.`,
      (window?.search || window?.filters.length) &&
        "A search or a filter has left out the rows that do not match.",
    ];
    return { items, total, note: notes.filter(Boolean).join(" "), extent };
  }
  const isOwn = ([name]: [string, unknown]): boolean => screen.data[name] === items;
  const cursor = screen.page.cursors.find(isOwn)?.[1];
  const total = items.length + ([...screen.dropped].find(isOwn)?.[1] ?? 0);
  const notes = [
    total > items.length && `Only the latest ${count} of ${formatCount(total)} are kept.`,
    cursor && isFilled(get([screen.data], cursor)) && `Only the first ${count} are loaded; there are more.`,
  ];
  return { items, total, note: notes.filter(Boolean).join(" ") };
}

export function isNumeric({ holds, format }: Column): boolean {
  return countsAsNumber(format) || (!isDate(format) && ["integer", "float", "decimal"].includes(holds));
}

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

/** If `open`, the columns that `extent` declares or else that `rows` have, adjusted by `columns`. */
export function columnsOf(columns: Column[], open: boolean, rows: unknown[], extent?: Extent): Column[] {
  if (!open) return columns;
  const all = new Map((extent?.columns ?? infer(rows)).map((column) => [column.name, column]));
  for (const own of columns) {
    const holds = own.holds === "any" ? (all.get(own.name)?.holds ?? "any") : own.holds;
    all.set(own.name, { ...own, holds });
  }
  return [...all.values()];
}
