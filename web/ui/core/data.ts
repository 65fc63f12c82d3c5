import type { Path, Shape } from "../layout.ts";
import type { Fields } from "../types.ts";
import { isNumber } from "./decimal.ts";

export const json = JSON.stringify;

const has = (value: unknown, key: string): value is Fields =>
  !!value && typeof value === "object" && Object.hasOwn(value, key);

/** The value under `keys`. A key with dots that its object lacks is split at them. */
export function dig(value: unknown, keys: string[]): unknown {
  let found = value;
  for (const key of keys) {
    found = has(found, key) ? found[key] : key.includes(".") ? dig(found, key.split(".")) : undefined;
  }
  return found;
}

export function get(all: unknown[], { scopes, keys }: Path): unknown {
  const level = scopes.find((own) => dig(all[own], keys.slice(0, 1)) !== undefined) ?? scopes.at(-1);
  return dig(all[level ?? 0], keys);
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function isFilled(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : !!value;
}

/** The first way in which `value` is not of `shape`, starting with the path to it. */
export function fault(value: unknown, shape: Shape): string | undefined {
  if (value == null || !shape.kind || (shape.kind === "number" && isNumber(value))) return;
  const kind = Array.isArray(value) ? "list" : typeof value;
  if (kind !== shape.kind) return ` has the type ${kind}, not ${shape.kind}`;
  for (const [name, needed, own] of shape.members ?? []) {
    const member = has(value, name) ? value[name] : undefined;
    const found = needed && member == null ? " is missing" : fault(member, own);
    if (found) return `.${name}${found}`;
  }
  const items = list(value);
  for (let index = 0; shape.item && index < items.length; index++) {
    const found = fault(items[index], shape.item);
    if (found) return `[${index}]${found}`;
  }
}
