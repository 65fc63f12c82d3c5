// What outlives a moment: the view state that the host keeps, and the context that the model is given.
import type { Fields } from "../types.ts";
import { json } from "./data.ts";
import { debounce } from "./dom.ts";
import { app, hostHas, source } from "./host.ts";

const PAUSE_MS = 300;
const PATIENCE_MS = 2000;
const MAX_NOTE = 2000;

// State is filed by the components' numbers, which mean something else in another layout.
let version = 0;
for (let index = 0; index < source.length; index++) version = (version * 31 + source.charCodeAt(index)) | 0;

let state: Fields = {};
const sent = { state: "{}", context: "" };
let saving: Promise<unknown> = Promise.resolve();
const notes = new Map<Element, string>();

/** Sends the state now. A host that refuses it, or is slow to answer, leaves the view working. */
export function saveState(): Promise<unknown> {
  const text = json(state);
  if (text !== sent.state) {
    saving = new Promise((resolve) => {
      app.setViewState({ version, state }).then(resolve, resolve);
      setTimeout(resolve, PATIENCE_MS);
    });
  }
  sent.state = text;
  return saving;
}

export async function flush(): Promise<void> {
  for (const element of notes.keys()) if (!element.isConnected) notes.delete(element);
  const before = sent.context;
  sent.context = [...notes.values()].filter(Boolean).join("\n");
  const text = sent.context || "The user has nothing filtered, selected or entered in the view.";
  await Promise.allSettled([
    saveState(),
    sent.context !== before &&
      hostHas("updateModelContext") &&
      app.updateModelContext({ content: [{ type: "text", text }] }),
  ]);
}

const flushSoon = debounce(flush, PAUSE_MS);

export function restore(): void {
  const saved = app.getHostContext()?.viewState;
  if (saved?.version === version && saved.state) state = { ...saved.state };
  sent.state = json(state);
}

export function recall<Value>(key: string): Value | undefined {
  return state[key] as Value | undefined;
}

export function remember(key: string, value: unknown): void {
  // A poll redraws with the same values, which must not keep putting off the flush.
  const text: string | undefined = json(value);
  if (text === json(state[key])) return;
  if (text) state[key] = JSON.parse(text);
  else delete state[key];
  flushSoon();
}

export function forget(prefix: string): void {
  for (const key of Object.keys(state)) if (key.startsWith(prefix)) remember(key, undefined);
}

/** Sets what the model hears of `element`, for as long as that is in the document. */
export function tell(element: Element, note: string): void {
  const text = note.length > MAX_NOTE ? `${note.slice(0, MAX_NOTE)}… (shortened)` : note;
  if ((notes.get(element) ?? "") === text) return;
  notes.set(element, text);
  flushSoon();
}
