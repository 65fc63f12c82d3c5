import { test as base, expect } from "../support/serving/host.mjs";

const test = base.extend({
  styled: async ({ host, serve }, use) => {
    const url = await serve("examples/proving-ground");
    await use((css) => {
      const append = `<style>${css}</style><main></main><script>new mcpane.App().connect()</script>`;
      return host.show({ url, tool: "add", call: false, append });
    });
  },
});

const height = (view) => expect.poll(() => view.evaluate(() => innerHeight));
const resize = (view, css) =>
  view.evaluate((css) => document.querySelector("main").setAttribute("style", css), css);

for (const [name, css] of [
  ["ordinary content", "body { margin: 0 }"],
  ["html and body at 100%", "html, body { height: 100%; margin: 0 }"],
]) {
  test(`the frame grows and shrinks with ${name}`, async ({ styled }) => {
    const view = await styled(css);
    for (const pixels of [500, 90]) {
      await resize(view, `height: ${pixels}px`);
      await height(view).toBe(pixels);
    }
  });
}

test("the frame ends at the height that an animation ends at", async ({ styled }) => {
  const view = await styled("body { margin: 0 } main { height: 50px; transition: height 0.6s linear }");
  await height(view).toBe(50);
  await resize(view, "height: 410px");
  await height(view).toBe(410);
});

for (const [name, css, least, most] of [
  ["one viewport tall plus a margin", "main { min-height: 100vh }", 200, 260],
  ["taller than the viewport in proportion", "main { height: 120vh }", 200, 400],
  ["shorter than the viewport in proportion", "body { margin: 0 } main { height: 80vh }", 100, 200],
  ["empty and at 100% of its parents", "html, body, main { height: 100%; margin: 0 }", 200, 200],
]) {
  test(`the size settles with a root element that is ${name}`, async ({ styled, host }) => {
    const view = await styled(css);
    let before;
    const isStill = async () => {
      const earlier = before;
      before = (await host.sent("ui/notifications/size-changed")).length;
      return before > 0 && before === earlier;
    };
    await expect.poll(isStill, { intervals: [700] }).toBe(true);
    const settled = await view.evaluate(() => innerHeight);
    expect(settled).toBeGreaterThanOrEqual(least);
    expect(settled).toBeLessThanOrEqual(most);

    await resize(view, "height: 700px");
    await height(view).toBeGreaterThanOrEqual(700);
  });
}
