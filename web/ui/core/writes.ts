// The calls that change data. One whose reply was never seen may have run, and the user is told so.
import type { ToolCall } from "../../view/index.ts";
import { json } from "./data.ts";
import { button, h } from "./dom.ts";
import { recall, remember, saveState, tell } from "./memory.ts";

const KEY = "sent";
const MAX_TOLD = 10;
const MAX_WORDS = 160;

/** How many calls have changed data, or may have. Data from before the latest is stale. */
export let changes = 0;

export const warnings = h("div", { class: "block warnings", role: "alert", hidden: true });

/** Only tools' names are stored: arguments may be private, or whole files. */
const underWay: string[] = [];
let doubted: string[] = [];
const history: string[] = [];

export const isDoubted = (tool: string): boolean => doubted.includes(tool);

export const doubtOf = (tool: string): string =>
  `The action "${tool}" was sent, but its reply was not seen. It may have run.`;

function setDoubted(tools: string[]): void {
  doubted = [...new Set(tools)];
  remember(KEY, doubted.length + underWay.length ? [...doubted, ...underWay] : undefined);
  const notices = doubted.map((tool) =>
    h(
      "div",
      "question warning",
      h("p", {}, doubtOf(tool)),
      button("Dismiss", () => trust(tool)),
    ),
  );
  warnings.replaceChildren(...notices);
  warnings.hidden = !doubted.length;
  tell(warnings, doubted.map(doubtOf).join(" "));
}

const trust = (tool: string): void => setDoubted(doubted.filter((own) => own !== tool));

/** Takes over what an earlier mount of this view had sent. */
export function restoreWrites(): void {
  setDoubted(recall<string[]>(KEY) ?? []);
  if (doubted.length) changes++;
}

/** Resolves once a reload would know of the call. */
export function beginWrite(tool: string): Promise<unknown> {
  underWay.push(tool);
  trust(tool);
  return saveState();
}

export function noteLost(tool: string): void {
  changes++;
  setDoubted([...doubted, tool]);
}

export function noteDone(call: ToolCall, isPrivate: boolean): void {
  changes++;
  const words = isPrivate ? call.name : `${call.name} ${json(call.arguments)}`;
  history.unshift(words.length > MAX_WORDS ? `${words.slice(0, MAX_WORDS)}…` : words);
  const earlier = history.length > MAX_TOLD ? `; and ${history.length - MAX_TOLD} before those` : "";
  tell(
    document.body,
    `The user ran, in the view, latest first: ${history.slice(0, MAX_TOLD).join("; ")}${earlier}.`,
  );
}

export function endWrite(tool: string): void {
  underWay.splice(underWay.indexOf(tool), 1);
  setDoubted(doubted);
  // A moment later, so that the same state has the form emptied.
  setTimeout(saveState);
}
