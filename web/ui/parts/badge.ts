const { badgeClass, define, format, get, h, write } = mcpaneKit;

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
