// The components that nearly every page has.
import { canDo, Runner } from "./actions.ts";
import { badgeClass } from "./cell.ts";
import { get, holds } from "./data.ts";
import { button, h, heading, write } from "./dom.ts";
import { fill, format } from "./format.ts";
import { isFullscreen } from "./host.ts";
import { define, mountAll, title } from "./registry.ts";

export const group = define("group", (node, context) => {
  const own = title(node.title, context);
  const element = h("div", node.kind, !!node.title && own.element);
  const children = mountAll(element, node.children, {
    ...context,
    level: context.level + (node.title ? 1 : 0),
  });
  return {
    element,
    update() {
      element.hidden = !holds(node.condition, context.scopes());
      if (element.hidden) return;
      own.update();
      children.update();
    },
  };
});

export const words = define("words", (node, context) => {
  const element = node.kind === "heading" ? heading(context.level) : h("p", node.kind);
  return {
    element,
    update() {
      write(element, fill(node.text, context.scopes()));
      element.hidden = !element.textContent;
    },
  };
});

export const badge = define("badge", (node, context) => {
  const element = h("span");
  return {
    element,
    update() {
      const value = get(context.scopes(), node.path);
      element.className = badgeClass(node.tones, value);
      element.hidden = value == null || value === "";
      write(element, format(value, node.format));
    },
  };
});

export const actionButton = define("button", (node, context) => {
  const control = button("", () => runner.run(node.action, context.scopes()), node.style ?? "");
  const runner = new Runner(control, context);
  const element = h("div", "action", control);
  return {
    element,
    update() {
      element.hidden = !canDo(node.action, context, context.scopes());
      const isExit = node.action.do === "fullscreen" && isFullscreen();
      write(control, isExit ? "Exit fullscreen" : fill(node.label, context.scopes()));
    },
  };
});
