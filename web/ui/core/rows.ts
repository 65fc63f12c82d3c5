// The rows that a component shows, whether they are all there are, and their columns.
import type { Column, Extent, Path } from "../layout.ts";
import type { Context } from "../types.ts";
import { dig, get, list } from "./data.ts";
import { extras } from "./extras.ts";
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
  if (rows) {
    const extent = value as Extent;
    const { total, window } = extent;
    const from = window?.offset ? `, from row ${formatCount(window.offset + 1)} on` : "";
    const notes = [
      total > items.length &&
        `Only ${formatCount(items.length)} of ${formatCount(total)} rows are shown${from}.`,
      (window?.search || window?.filters.length) &&
        "A search or a filter has left out the rows that do not match.",
    ];
    return { items, total, note: notes.filter(Boolean).join(" "), extent };
  }
  return extras.growth?.describe(screen, items) ?? { items, total: items.length, note: "" };
}

export function isNumeric({ holds, format }: Column): boolean {
  return countsAsNumber(format) || (!isDate(format) && ["integer", "float", "decimal"].includes(holds));
}

/** If `open`, the columns that `extent` declares or else that `rows` have, adjusted by `columns`. */
export function columnsOf(
  columns: Column[],
  open: boolean | undefined,
  rows: unknown[],
  extent?: Extent,
): Column[] {
  return open ? extras.openColumns(columns, rows, extent) : columns;
}
