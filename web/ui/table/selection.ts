// The keys of the selected rows, and what the user, the view state and the model are told of them.
import { formatCount, json } from "./kit.ts";

const MAX_TOLD = 50;
const MAX_SAVED = 1000;

/** The keys, or only their number if they are too many to keep. */
export type SavedSelection = unknown[] | number;

export const toSaved = (keys: Set<unknown>): SavedSelection =>
  keys.size > MAX_SAVED ? keys.size : [...keys];

export function lossOf(saved?: SavedSelection): string {
  return typeof saved === "number"
    ? `The selection of ${formatCount(saved)} rows was too large to keep.`
    : "";
}

export function forModel(keys: Set<unknown>, name: string): string {
  const part = keys.size > MAX_TOLD ? `the first ${MAX_TOLD} with ` : "";
  return `${keys.size} selected, ${part}${name} ${json([...keys].slice(0, MAX_TOLD))}`;
}
