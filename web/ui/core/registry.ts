import type { Node, Piece } from "../layout.ts";
import type { Component, Context, Renderer, Widget } from "../types.ts";
import { heading, write } from "./dom.ts";
import { fill } from "./format.ts";

const components = new Map<string, (node: never, context: Context) => Widget>();

export function define<Type extends Node["type"]>(type: Type, component: Component<Type>): Renderer<Type> {
  components.set(type, component);
  return { draws: type };
}

export function mount(node: Node, context: Context): Widget {
  const component = components.get(node.type);
  if (!component) throw new Error(`The view lacks the component ${node.type}.`);
  return component(node as never, context);
}

/** Mounts `nodes` at the end of `element`. */
export function mountAll(element: HTMLElement, nodes: Node[], context: Context): Widget {
  const widgets = nodes.map((node) => mount(node, context));
  element.append(...widgets.map((widget) => widget.element));
  return {
    element,
    update() {
      for (const widget of widgets) widget.update();
    },
  };
}

/** A component's heading, hidden if it has none. */
export function title(template: Piece[] | null | undefined, context: Context): Widget {
  const element = heading(context.level);
  return {
    element,
    update() {
      write(element, fill(template, context.scopes()));
      element.hidden = !element.textContent;
    },
  };
}
