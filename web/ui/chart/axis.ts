// Rows as places along the horizontal axis.
import type { Numeral } from "../core/decimal.ts";
import type { ChartKind, Column } from "../layout.ts";
import { asDates, type Clock, clockOf } from "./clock.ts";
import { DAY, type Periods, periodsOf } from "./periods.ts";
import { nameOf } from "./words.ts";

const { dig, isNumber, isNumeric, timeOf } = mcpaneKit;

/** What one series has at one place. */
export interface Cell {
  /** With none, its rows have no value, and a line breaks here. */
  value?: Numeral;
  /** What a click passes on. The series that stands for many has none. */
  row?: unknown;
}

export interface Stop {
  /** A number, a time, or the number of a slot. */
  at: number;
  raw: unknown;
  rows: unknown[];
  /** The number of its period, if the data has a step. */
  slot?: number;
  /** By the index of their series. */
  cells: Map<number, Cell>;
}

export interface Axis {
  /** Slots are of equal width: one for each category, or for each period under bars. */
  scale: "slots" | "number" | "time";
  stops: Stop[];
  /** How many rows have no place. */
  skipped: number;
  label(stop: Stop): string;
  clock?: Clock;
  periods?: Periods;
  /** For dates in slots, what the clocks show when one begins, even an empty one. */
  wallOf?(slot: number): number;
}

function timeAxis(axis: Axis, x: Column, hasSlots: boolean): Axis {
  const { stops } = axis;
  const times = stops.map(({ at }) => at);
  const clock = clockOf(
    stops.map(({ at, raw }) => [at, raw]),
    x.format,
  );
  const walls = times.map((time) => time + clock.offset(time));
  // Days and months are even on the wall's clock, and hours are even in UTC.
  const areDaysApart = walls.every((wall, index) => !index || (wall - (walls[0] ?? 0)) % DAY === 0);
  const periods = periodsOf(areDaysApart ? walls : times);
  for (const [index, stop] of stops.entries()) {
    stop.slot = periods?.slots[index];
    if (hasSlots) stop.at = stop.slot ?? index;
  }
  const wallOf = (slot: number): number => {
    const start = periods?.startOf(slot);
    return start === undefined ? (walls[slot] ?? 0) : start + (areDaysApart ? 0 : clock.offset(start));
  };
  return {
    ...axis,
    scale: hasSlots ? "slots" : "time",
    label: ({ raw }) => clock.label(raw),
    clock,
    periods,
    wallOf,
  };
}

export function axisOf(kind: ChartKind, column: Column, rows: unknown[]): Axis {
  const dates = column.format.style === "plain" ? undefined : asDates(column, rows);
  const x = dates ?? column;
  const isNumbers = !dates && (kind === "scatter" || (kind !== "bar" && isNumeric(x)));
  const places = new Map<unknown, Stop>();
  let skipped = 0;
  for (const [index, row] of rows.entries()) {
    const raw = dig(row, x.keys) ?? null;
    const at = dates
      ? timeOf(raw, x.format)
      : !isNumbers
        ? places.size
        : isNumber(raw)
          ? Number(raw)
          : Number.NaN;
    if (!Number.isFinite(at)) {
      skipped++;
      continue;
    }
    const isExact = dates || (isNumbers && Math.abs(at) <= Number.MAX_SAFE_INTEGER);
    const key = kind === "scatter" ? index : isExact ? at : JSON.stringify(raw);
    const stop: Stop = places.get(key) ?? { at, raw, rows: [], cells: new Map() };
    places.set(key, stop);
    stop.rows.push(row);
  }
  const stops = [...places.values()].sort((a, b) => a.at - b.at);
  const axis: Axis = {
    scale: isNumbers ? "number" : "slots",
    stops,
    skipped,
    label: ({ raw }) => nameOf(raw, x.format),
  };
  return dates ? timeAxis(axis, x, kind === "bar") : axis;
}
