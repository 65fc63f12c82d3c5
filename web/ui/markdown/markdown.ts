import { lex } from "./lexer.ts";
import { type Tree, treesOf } from "./tree.ts";

const { define, extras, get, h, hostHas, onClick, Runner } = mcpaneKit;
const characters = new Map<string, string>();

/**
 * The browser has the table of entities. It is given one entity's letters and digits, in a document that
 * runs nothing, and in an attribute, where `&notice;` is not taken for `&not`.
 */
function character(entity: string): string {
  if (entity[1] === "#") {
    const code = Number(`0${entity.slice(2, -1)}`);
    const isSurrogate = code >= 0xd800 && code <= 0xdfff;
    return code && code <= 0x10ffff && !isSurrogate ? String.fromCodePoint(code) : "\ufffd";
  }
  // There are about 2,200 names, so a text with more is not worth a document for each.
  if (!characters.has(entity) && characters.size < 3000)
    characters.set(
      entity,
      new DOMParser().parseFromString(`<body title="${entity}">`, "text/html").body.title,
    );
  return characters.get(entity) ?? entity;
}

export const markdown = define("markdown", (node, context) => {
  const body = h("div", "markdown");
  const runner = new Runner(body, context);
  let shown: string | undefined;

  function link(url: string, label: DocumentFragment): HTMLElement {
    if (!extras.links.isWebAddress(url) || !hostHas("openLinks")) {
      const address = url.replace(/^mailto:/i, "");
      const isSaid = ["", label.textContent, `http://${label.textContent}`].includes(address);
      return h(
        "span",
        {},
        label,
        !isSaid && ` (${address.length > 200 ? `${address.slice(0, 200)}…` : address})`,
      );
    }
    // With no `href`, no kind of click can go round the host.
    const element = h("a", { role: "link", tabindex: 0, title: url }, label.textContent ? label : url);
    onClick(element, () => runner.guard(() => extras.links.openLink(url)));
    element.onkeydown = ({ key }) => {
      if (key === "Enter") element.click();
    };
    return element;
  }

  function draw(trees: Tree[]): DocumentFragment {
    const fragment = new DocumentFragment();
    for (const tree of trees) {
      if (typeof tree === "string") {
        fragment.append(tree);
        continue;
      }
      const { tag, children, url, attributes } = tree;
      const element = url === undefined ? h(tag, attributes, draw(children)) : link(url, draw(children));
      const scrolls = tag === "table" || tag === "pre";
      fragment.append(scrolls ? h("div", { class: "scroll", tabindex: 0 }, element) : element);
    }
    return fragment;
  }

  return {
    element: h("div", "block", body),
    update() {
      const text = `${get(context.scopes(), node.path) ?? ""}`;
      if (text === shown) return;
      shown = text;
      const tokens = lex(text);
      if (typeof tokens !== "string")
        return body.replaceChildren(draw(treesOf(tokens, context.level, character)));
      const why = h("p", "note", `This is shown as plain text, because its Markdown ${tokens}.`);
      body.replaceChildren(why, h("p", "plain", text));
    },
  };
});
