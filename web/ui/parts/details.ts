const { columnsOf, define, dig, get, h, rowsAt, writeCell } = mcpaneKit;

export const details = define("details", (node, context) => {
  const element = h("dl", "details");
  let shown = "";
  return {
    element,
    update() {
      const value = get(context.scopes(), node.path);
      // Run-time columns may come as `Rows`, but a map may also have a key named "rows".
      const isRows = node.open && Array.isArray(dig(value, ["rows"])) && dig(value, ["total"]) !== undefined;
      const found = isRows ? rowsAt(context, node.path) : undefined;
      const object = found ? found.items[0] : value;
      const columns = columnsOf(node.columns, node.open, [object], found?.extent);
      const wanted = JSON.stringify(columns);
      if (wanted !== shown)
        element.replaceChildren(...columns.flatMap(({ label }) => [h("dt", {}, label), h("dd")]));
      shown = wanted;
      for (const [index, column] of columns.entries())
        writeCell(element.children[index * 2 + 1] as Element, object, column);
    },
  };
});
