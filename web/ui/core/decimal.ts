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

function withoutNoise(value: number, { style, currency, digits, shift = 0 }: Format): number {
  // Four zeros or nines in a row at the end of a float's precision are hardly ever data.
  const short = Number(value.toPrecision(15));
  if (short === Number(value.toPrecision(11))) return short;
  const decimals = digits ?? (currency ? decimalsOf(currency) : undefined);
  if (decimals === undefined) return value;
  const places = decimals - shift + (style === "percent" ? 2 : 0);
  const rounded = Number(value.toFixed(Math.min(Math.max(places, 0), 100)));
  return Math.abs(rounded - value) < Math.abs(value) * 1e-12 ? rounded : value;
}

/** The exact text of a number, without what adding floats leaves behind. Minor units become major ones. */
export function figure(value: Numeral, how: Format = {}): string {
  const clean = typeof value === "number" && !Number.isInteger(value) ? withoutNoise(value, how) : value;
  return how.shift ? movePoint(clean, -how.shift) : `${clean}`;
}
