/** Gives the text of a value that is a number in its column, and which needs no guard. */
export type Figures = (value: unknown, column: number) => string | false;

function field(value: unknown): string {
  if (value == null || typeof value === "number") return `${value ?? ""}`;
  const text = Array.isArray(value)
    ? value.join(", ")
    : typeof value === "object"
      ? JSON.stringify(value)
      : `${value}`;
  // A spreadsheet runs text that starts like a formula, even in quotes. Where its list separator is
  // a semicolon or a tab, a cell can also start after one of those, or after a line break.
  const inert = text.replace(/(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\r\n])/g, "$1'");
  // Quotes tell empty text from null.
  return /[",;\t\r\n]|^$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** RFC 4180 text in which no cell is a formula. */
export function csv(rows: unknown[][], figures?: Figures): string {
  const cell = (value: unknown, column: number): string =>
    figures?.(value, column) ||
    field(
      Array.isArray(value)
        ? value.map(
            (item) =>
              figures?.(item, column) || (item && typeof item === "object" ? JSON.stringify(item) : item),
          )
        : value,
    );
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}
