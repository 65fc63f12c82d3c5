// Numbers that a float cannot hold travel as text of digits. Nothing here rounds them.
import type { Format } from "../layout.ts";

export type Numeral = number | string;

/** Whether `value` is a number, or text of digits such as "-10.25". */
export function isNumber(value: unknown): value is Numeral {
  return typeof value === "number" || (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value));
}

/** `value` × 10^`places`, with no exponent. Zeros at the end stay: 1050 and -2 give "10.50". */
export function movePoint(value: Numeral, places: number): string {
  const [, sign, whole = "", fraction = "", exponent = 0] =
    /^(-?)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(`${value}`) ?? [];
  if (!whole && !fraction) return `${value}`;
  const point = whole.length + places + Number(exponent);
  const digits = "0".repeat(Math.max(1 - point, 0)) + (whole + fraction).padEnd(point, "0");
  const at = Math.max(point, 1);
  return (
    sign + digits.slice(0, at).replace(/^0+(?=\d)/, "") + (at < digits.length ? `.${digits.slice(at)}` : "")
  );
}

/** How far the point moves from a value's own units to those that the user sees and types. */
export const scaleOf = ({ style, shift = 0 }: Format): number => (style === "percent" ? 2 : 0) - shift;

/**
 * A typed number with "." for its decimal mark, where the locale's is `point`. Marks for thousands are
 * refused, and so is a point that may be one.
 */
export function typedNumber(text: string, point: string): string | undefined {
  if (point === "," && /^\D*[1-9]\d?\d?\.\d{3}\s*$/.test(text)) return;
  return /^\s*\+?(-?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?)\s*$/i.exec(text.replace(point, "."))?.[1];
}

/** Negative, zero or positive, as for `sort`. */
export function compareNumbers(a: Numeral, b: Numeral): number {
  // Rounding to floats never reverses an order, so only a tie needs the digits.
  const rough = Number(a) - Number(b);
  if (rough || a === b) return rough || 0;
  const places = Math.max(movePoint(a, 0).length, movePoint(b, 0).length);
  return Math.sign(Number(BigInt(movePoint(a, places)) - BigInt(movePoint(b, places))));
}

const usualDecimals = new Map<string, number>();

export function decimalsOf(currency: string): number {
  const decimals =
    usualDecimals.get(currency) ??
    new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ??
    2;
  usualDecimals.set(currency, decimals);
  return decimals;
}

function withoutNoise(value: number, how: Format): number {
  const { currency, digits } = how;
  // Four zeros or nines in a row at the end of a float's precision are hardly ever data, if few decimals are left.
  const short = +value.toPrecision(15);
  if (short === +value.toPrecision(11) && short === +value.toFixed(4)) return short;
  const decimals = digits ?? (currency ? decimalsOf(currency) : undefined);
  if (decimals === undefined) return value;
  const places = decimals + scaleOf(how);
  const rounded = Number(value.toFixed(Math.min(Math.max(places, 0), 100)));
  return Math.abs(rounded - value) < Math.abs(value) * 1e-12 ? rounded : value;
}

/** The exact text of a number, without what adding floats leaves behind. Minor units become major ones. */
export function figure(value: Numeral, how: Format = {}): string {
  const clean =
    typeof value === "number" && value % 1 && how.style !== "plain" ? withoutNoise(value, how) : value;
  return how.shift ? movePoint(clean, -how.shift) : `${clean}`;
}
