// Several values as one. Sums are made of digits, so integers and decimals stay exact and floats gain no noise.
import { compareNumbers, figure, movePoint, type Numeral } from "../core/decimal.ts";
import type { Aggregate } from "../layout.ts";

const isFloat = (value: Numeral): boolean => typeof value === "number" && !Number.isInteger(value);

function sum(values: Numeral[]): Numeral {
  let whole = 0;
  const isEasy = values.every((value) => {
    whole += value as number;
    return Number.isSafeInteger(value) && Number.isSafeInteger(whole);
  });
  if (isEasy) return whole;
  let [total, places] = [0n, 0];
  for (const value of values) {
    const [before, after = ""] = movePoint(figure(value), 0).split(".");
    if (after.length > places) [total, places] = [total * 10n ** BigInt(after.length - places), after.length];
    total += BigInt(before + after.padEnd(places, "0"));
  }
  const text = movePoint(`${total}`, -places);
  return values.some(isFloat) ? Number(text) : text;
}

function mean(values: Numeral[]): Numeral {
  const total = sum(values);
  if (typeof total === "number" || total.length < 15)
    return Number((Number(total) / values.length).toPrecision(15));
  const places = (total.split(".")[1]?.length ?? 0) + 6;
  return movePoint(`${BigInt(movePoint(total, places)) / BigInt(values.length)}`, -places).replace(
    /\.?0+$/,
    "",
  );
}

/** `values` has at least one. */
export function combine(values: Numeral[], aggregate: Aggregate): Numeral {
  if (aggregate === "count") return values.length;
  if (values.length === 1) return values[0] as Numeral;
  if (aggregate === "sum") return sum(values);
  if (aggregate === "mean") return mean(values);
  const sign = aggregate === "max" ? 1 : -1;
  return values.reduce((best, value) => (compareNumbers(value, best) * sign > 0 ? value : best));
}
