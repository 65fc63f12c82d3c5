const { define, fill, h, heading, write } = mcpaneKit;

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
