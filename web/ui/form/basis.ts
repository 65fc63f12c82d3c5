// What a form's edits are based on. A call that changes data names the version that the user saw, not a
// later one, so that the server can refuse an edit that is stale.
import type { Call, Path } from "../layout.ts";
import type { Control } from "./control.ts";
import { isSame } from "./entry.ts";
import { columnStart, type Start } from "./start.ts";

const { get } = mcpaneKit;
/** A column's starting value is only shown, so a long one is not worth its room in the view state. */
const MAX_SAVED_CELL = 2000;

export interface Basis {
  /** The values that the call's arguments take from the page. */
  fields: unknown[];
  /** Those that its question takes. */
  words: unknown[];
}

/** A starting value in the view state. */
export type SavedStart = Omit<Start, "field" | "column">;

const isOfPage = (path: Path, scopes: unknown[]): boolean => !path.scopes.includes(scopes.length);

/** `scopes` are those around the form. */
export function basisOf(call: Call, scopes: unknown[]): Basis {
  const read = (path: Path): unknown =>
    (isOfPage(path, scopes) && call.changes ? get(scopes, path) : null) ?? null;
  return {
    fields: call.fields.map(([, path]) => read(path)),
    words: call.confirm?.map((piece) => (typeof piece === "string" ? null : read(piece.path))) ?? [],
  };
}

export const hasMoved = (before: Basis, now: Basis): boolean => !isSame(before.fields, now.fields);

/** `call`, reading the page's values from a basis that is the next scope after the form's own. */
export function pinned(call: Call, scopes: unknown[]): Call {
  if (!call.changes) return call;
  const pin = (path: Path, part: keyof Basis, index: number): Path =>
    isOfPage(path, scopes) ? { scopes: [scopes.length + 1], keys: [part, `${index}`] } : path;
  return {
    ...call,
    fields: call.fields.map(([name, path], index) => [name, pin(path, "fields", index)]),
    confirm: call.confirm?.map((piece, index) =>
      typeof piece === "string" ? piece : { ...piece, path: pin(piece.path, "words", index) },
    ),
  };
}

export function saveStarts(controls: Control[]): SavedStart[] {
  return controls.flatMap(({ start: { field: _, column, ...rest }, isPrivate }) =>
    isPrivate || (column && JSON.stringify(rest).length > MAX_SAVED_CELL) ? [] : rest,
  );
}

/** The present fields, with the values that an earlier mount started from. */
export function restoreStarts(starts: Start[], saved: SavedStart[]): Start[] {
  return starts.map((start) => {
    const { field, column } = start;
    const own = saved.find(({ id }) => id === start.id);
    return own
      ? { ...(column ? columnStart(field.keys[0] ?? "", column, own.value) : { field }), ...own }
      : start;
  });
}
