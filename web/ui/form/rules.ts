// The schema's limits, checked before a call. The server checks them again.
import { compareNumbers, isNumber, movePoint, type Numeral, scaleOf } from "../core/decimal.ts";
import type { Field } from "../layout.ts";
import { holdsNumber, Unreadable } from "./entry.ts";

function matches(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern, "u").test(text);
  } catch {
    // Rust's syntax has forms that JavaScript's lacks. The server will judge.
    return true;
  }
}

function sizeFault(size: number, unit: string, low = 0, high = Infinity): string | undefined {
  if (size < low) return `must have at least ${low} ${unit}`;
  if (size > high) return `must have at most ${high} ${unit}`;
}

function numberFault(field: Field, value: Numeral): string | undefined {
  const limits: [limit: number | undefined, words: string, passes: (order: number) => boolean][] = [
    [field.exclusiveMinimum, "above", (order) => order > 0],
    [field.exclusiveMaximum, "below", (order) => order < 0],
    [field.minimum, "at least", (order) => order >= 0],
    [field.maximum, "at most", (order) => order <= 0],
  ];
  for (const [limit, words, passes] of limits) {
    if (limit !== undefined && !passes(compareNumbers(value, limit)))
      return `must be ${words} ${movePoint(limit, scaleOf(field.format))}`;
  }
}

export function faultOf(field: Field, value: unknown): string | undefined {
  if (value instanceof Unreadable) return value.fault;
  if (value == null) return field.required || (value === null && !field.nullable) ? "is required" : undefined;
  if (Array.isArray(value)) return sizeFault(value.length, "items", field.minItems, field.maxItems);
  if (holdsNumber(field) && isNumber(value)) return numberFault(field, value);
  if (typeof value !== "string") return;
  if (field.control === "email" && !/^[^@\s]+@[^@\s]+$/.test(value)) return "must be an email address";
  if (field.control === "url" && !URL.canParse(value)) return "must be a URL";
  if (field.pattern && !matches(field.pattern, value)) return `must match the pattern ${field.pattern}`;
  return sizeFault([...value].length, "characters", field.minLength, field.maxLength);
}
