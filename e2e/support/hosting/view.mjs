import { expect } from "@playwright/test";

/** A `<mcpane-view>` and the document inside its three frames. All but `frame` need the probe view. */
export class View {
  static async of(element, state = "ready") {
    // An assertion alone polls ever more slowly, which adds up over hundreds of views.
    await element.evaluate(
      (view, wanted) =>
        new Promise((resolve) => {
          const check = () => [wanted, "failed"].includes(view.state) && resolve();
          view.addEventListener("statechange", check);
          check();
          // The page may put another element in this one's place, which the assertion then finds.
          setTimeout(resolve, 5000);
        }),
      state,
    );
    await expect(element).toHaveAttribute("state", state);
    const inner = element.frameLocator("iframe").frameLocator("iframe").locator("iframe");
    return new View(element, await (await inner.elementHandle()).contentFrame());
  }

  constructor(element, frame) {
    this.element = element;
    this.frame = frame;
  }

  request(method, params) {
    return this.frame.evaluate(([method, params]) => probe.request(method, params), [method, params]);
  }

  notify(method, params) {
    return this.frame.evaluate(([method, params]) => probe.notify(method, params), [method, params]);
  }

  call(name, args = {}) {
    return this.request("tools/call", { name, arguments: args });
  }

  /** The host's answer to `ui/initialize`. */
  host() {
    return this.frame.evaluate(() => probe.host);
  }

  /** The host context, with every change so far. */
  context() {
    return this.frame.evaluate(() => probe.context);
  }

  /** The parameters of each message so far whose method ends with `name`. */
  all(name) {
    return this.frame.evaluate(
      (name) => probe.received.filter(({ method }) => method?.endsWith(name)).map(({ params }) => params),
      name,
    );
  }

  /** Waits for such a message, and gives the first. */
  async first(name) {
    await expect.poll(() => this.all(name), `the view gets ${name}`).not.toEqual([]);
    return (await this.all(name))[0];
  }

  /** The tool's notifications so far, in order, after all that the host has already sent has arrived. */
  async lifecycle() {
    await this.request("ping");
    const methods = await this.frame.evaluate(() => probe.received.map(({ method }) => method));
    return methods
      .filter((method) => method?.startsWith("ui/notifications/tool-"))
      .map((method) => method.slice(22));
  }

  press(label) {
    return this.element.getByRole("button", { name: label }).click();
  }
}
