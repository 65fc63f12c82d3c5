// What a chart and a heatmap say about how they got their figures.
import type { Aggregate, Column, Format } from "../layout.ts";

const { exact, format, formatCount } = mcpaneKit;
const NAMES: Record<Aggregate, string> = {
  sum: "Sum",
  mean: "Mean",
  min: "Minimum",
  max: "Maximum",
  count: "Count",
};

export const AGGREGATES = Object.entries(NAMES) as [Aggregate, string][];

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "Sum of revenue". */
export const measureOf = (aggregate: Aggregate, columns: Column[]): string =>
  `${NAMES[aggregate]} of ${columns.map(({ label }) => midSentence(label)).join(", ")}`;

/** With every digit, since two values that round alike are still two. */
export const nameOf = (value: unknown, how: Format): string =>
  exact(value, how) || format(value, how) || "(empty)";

/** The format of what `aggregate` makes of a column. */
export function lookOf({ format: how }: Column, aggregate: Aggregate | null): Format {
  if (aggregate === "count") return { style: "number" };
  return !how.style || how.style === "plain" ? { ...how, style: "number" } : how;
}

export const isShare = (column: Column, aggregate: Aggregate | null): boolean =>
  !aggregate && column.format.style === "percent";

export const refusalOf = ({ label }: Column, what: string): string =>
  `Several rows share a place, and ${midSentence(label)} is a percentage, which cannot be added up. The ${what} needs .aggregate(…).`;

export const skippedOf = (count: number, column: Column): string =>
  count
    ? `Left out: ${counted(count, "row")} with a missing or unreadable ${midSentence(column.label)}.`
    : "";

export const unreadableOf = (count: number, column: Column): string =>
  count ? `Left out: ${counted(count, "row")} whose ${midSentence(column.label)} is not a number.` : "";

/** "Month" as "month", but "CPU" as it is. */
export function midSentence(label: string): string {
  return label.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());
}
