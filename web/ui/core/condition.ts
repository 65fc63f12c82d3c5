// Not in the core's bundle: the parts that need it import it.
import type { Condition } from "../layout.ts";

const { compareNumbers, get, isFilled, isNumber, json } = mcpaneKit;

export function holds(condition: Condition | null | undefined, scopes: unknown[]): boolean {
  if (!condition) return true;
  const value = get(scopes, condition.path) ?? null;
  const equals = (other: unknown): boolean =>
    condition.numeric && isNumber(value) && isNumber(other)
      ? !compareNumbers(value, other)
      : json(value) === json(other);
  const isMet = "equals" in condition ? equals(condition.equals) : isFilled(value) && !equals(0);
  return isMet !== condition.negated;
}
