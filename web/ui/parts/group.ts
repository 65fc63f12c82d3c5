import { holds } from "../core/condition.ts";

const { define, h, mountAll, title } = mcpaneKit;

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
