// What a component is given, and what it gives back. The layout's own types are in layout.ts.
import type * as Runtime from "../view/index.ts";
import type { Node, Page } from "./layout.ts";

declare global {
  var mcpane: typeof Runtime;
}

export type Fields = Runtime.Fields;

/** What a component may know of the page that it is on. */
export interface Surface {
  readonly element: HTMLElement;
  readonly depth: number;
  readonly page: Page;
  data: Fields;
  /** The call that gave the data. */
  readonly call?: Runtime.ToolCall;
  /** Counts the calls whose results are for this screen; only the latest is shown. */
  readonly turn: number;
  /** How many of the user's calls are under way. */
  readonly pending: number;
  /** Differs once the data includes another of the user's changes. */
  readonly asOf: number;
  readonly canRefresh: boolean;
  /** How many items each list that grows has lost from its start. */
  readonly dropped: Map<string, number>;
  refresh(): Promise<void>;
  update(): void;
}

/** Where a component stands. */
export interface Context {
  screen: Surface;
  /** The screen's data, then each item around the component. */
  scopes(): unknown[];
  /** With a node's id, this names its state. */
  prefix: string;
  /** The level of a heading here. */
  level: number;
}

export interface Widget {
  element: HTMLElement;
  /** Called once it is mounted, and whenever the data or the host's context changes. */
  update(): void;
}

export type Component<Type extends Node["type"]> = (
  node: Extract<Node, { type: Type }>,
  context: Context,
) => Widget;

/** Proof that a type of node has a component. Each part exports its own, for renderers.ts to count. */
export interface Renderer<Type> {
  draws: Type;
}
