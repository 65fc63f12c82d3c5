const { define, get, h } = mcpaneKit;

/** `--- a/file` is a header only outside a hunk; inside one it is the removed line `-- a/file`. */
function colourDiff(text: string): DocumentFragment {
  const lines = new DocumentFragment();
  let left = 0;
  for (const line of text.split("\n")) {
    const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
    const isHeader = left <= 0 && /^(--- |\+\+\+ |diff |index )/.test(line);
    const tone = hunk || isHeader ? "context" : { "+": "success", "-": "danger" }[line[0] ?? ""];
    if (hunk) left = Number(hunk[1] ?? 1) + Number(hunk[2] ?? 1);
    else if (!line.startsWith("\\")) left -= tone ? 1 : 2;
    lines.append(h("span", tone ?? "", `${line}\n`));
  }
  return lines;
}

export const code = define("code", (node, context) => {
  const content = h("code");
  const element = h(
    "pre",
    { class: "scroll code", tabindex: 0, role: "group", "aria-label": node.label },
    content,
  );
  let shown: string | undefined;
  return {
    element,
    update() {
      const text = `${get(context.scopes(), node.path) ?? ""}`.trimEnd();
      element.hidden = !text;
      if (text !== shown)
        content.replaceChildren(node.language === "diff" ? colourDiff(text) : h("span", {}, text));
      shown = text;
    },
  };
});
