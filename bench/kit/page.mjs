// What runs in the browser. Each function is sent there alone, so none can use another.

/** The least of hosts. Its frame is same-origin, so that one clock times the click and the layout. */
export function mount(html) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style = "width: 720px; height: 640px";
  frame.srcdoc = html;
  return new Promise((resolve) => {
    addEventListener("message", async ({ data: { id, method, params }, source }) => {
      if (method === "ui/notifications/initialized") resolve();
      const hello = { hostCapabilities: { serverTools: {} }, hostContext: { locale: "en-US" } };
      const result = method === "tools/call" ? JSON.parse(await window.callTool(params)) : hello;
      if (id !== undefined) source.postMessage({ jsonrpc: "2.0", id, result }, "*");
    });
  });
}

/** Each action is the first of its kind, and is timed until its rows are laid out. */
export async function timeKit(result) {
  const view = frames[0];
  const { document } = view;
  // biome-ignore lint/performance/useDomNodeTextContent: it forces the layout, which is part of the time
  const table = () => document.querySelector("table")?.innerText;
  const params = JSON.parse(result);
  const time = async (act) => {
    const before = table();
    const changed = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (table() === before) return;
        observer.disconnect();
        resolve(performance.now());
      });
      observer.observe(document.body, { subtree: true, childList: true });
    });
    const start = performance.now();
    act();
    const taken = (await changed) - start;
    await new Promise((resolve) => setTimeout(resolve, 100));
    return taken;
  };
  const sort = (label) =>
    [...document.querySelectorAll("th button")].find((own) => own.textContent === label).click();
  const enter = (selector, value, event) => {
    const control = document.querySelector(selector);
    control.value = value;
    control.dispatchEvent(event);
  };
  return {
    "first draw, ms": await time(() =>
      view.postMessage({ jsonrpc: "2.0", method: "ui/notifications/tool-result", params }, "*"),
    ),
    "sort numbers, ms": await time(() => sort("Amount")),
    "sort distinct text, ms": await time(() => sort("Item")),
    "filter, ms": await time(() => enter("select", "1", new Event("change"))),
    // Enter skips the pause that typing waits for.
    "search, ms": await time(() => {
      enter("[type=search]", "abc", new Event("input"));
      enter("[type=search]", "abc", new KeyboardEvent("keydown", { key: "Enter" }));
    }),
    elements: document.querySelectorAll("*").length,
  };
}

/** From the call of the tool until the first rows of its server table are laid out. */
export async function timeFirstScreen(call) {
  const view = frames[0];
  const send = (name, params) =>
    view.postMessage({ jsonrpc: "2.0", method: `ui/notifications/${name}`, params }, "*");
  const drawn = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!view.document.querySelector("tr[aria-rowindex='2']")?.offsetHeight) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(view.document.body, { subtree: true, childList: true });
  });
  const start = performance.now();
  send("tool-input", { arguments: call.arguments });
  send("tool-result", JSON.parse(await window.callTool(call)));
  return (await drawn) - start;
}

/** Scrolls to each of these fractions of the table, and waits there for its rows. */
export async function scrollThrough(fractions) {
  const scroll = frames[0].document.querySelector(".table");
  for (const fraction of fractions) {
    scroll.scrollTop = fraction * scroll.scrollHeight;
    do await new Promise((resolve) => requestAnimationFrame(resolve));
    while (scroll.querySelector(".waiting"));
  }
}

/** The same work written the obvious way, with nothing drawn. */
export function timePlain(result) {
  const { orders } = JSON.parse(result).structuredContent;
  const time = (work) => {
    const start = performance.now();
    window.kept = work();
    return performance.now() - start;
  };
  const { compare } = new Intl.Collator("en-US");
  return {
    "sort numbers, ms": time(() => orders.toSorted((a, b) => a.amount - b.amount)),
    "sort distinct text, ms": time(() => orders.toSorted((a, b) => compare(a.item, b.item))),
    "filter, ms": time(() => orders.filter(({ state }) => state === "late")),
    "search, ms": time(() =>
      orders.filter((order) => Object.values(order).join("\n").toLowerCase().includes("abc")),
    ),
  };
}
