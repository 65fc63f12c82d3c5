import { expect } from "@playwright/test";
import { View } from "./view.mjs";

/** The studio page, as its user works it. */
export class Studio {
  constructor(page) {
    this.page = page;
    this.dialog = page.getByRole("dialog");
    this.calls = page.getByRole("article");
    this.views = page.locator("mcpane-view");
    this.conversation = page.getByRole("region", { name: "Conversation", exact: true });
  }

  server(name = "fixture") {
    return this.page.getByRole("region", { name: `Server ${name}`, exact: true });
  }

  tool(name, server) {
    const scope = server ? this.server(server) : this.page.locator(".servers");
    return scope.locator(`.row[value=${JSON.stringify(name)}]`);
  }

  /** Runs a tool from its form, and gives the card of that call. */
  async run(tool, args, server) {
    await this.tool(tool, server).click();
    const before = await this.calls.count();
    const form = this.page.getByRole("form", { name: `Run ${tool}` });
    if (args) {
      await form.getByRole("button", { name: "Edit as JSON" }).click();
      await form.getByLabel("Arguments as JSON").fill(JSON.stringify(args));
    }
    await form.getByRole("button", { name: "Run", exact: true }).click();
    await expect(this.calls).toHaveCount(before + 1);
    await form.getByRole("button", { name: "Close the form" }).dispatchEvent("click");
    return this.calls.nth(before);
  }

  /** Runs a tool, and gives its view once the handshake is done. */
  async show(tool = "show", args, server) {
    return View.of((await this.run(tool, args, server)).locator("mcpane-view"));
  }

  view(index = 0, state) {
    return View.of(this.views.nth(index), state);
  }

  /** Answers the prompt on screen, and waits until it has gone. */
  async answer(label) {
    const button = this.dialog.getByRole("button", { name: label, exact: true });
    const element = await button.elementHandle();
    await this.page.waitForFunction((element) => !element.disabled, element);
    await button.click();
    await element.waitForElementState("hidden");
  }

  async inspect(tab) {
    await this.page.getByRole("tab", { name: tab }).click();
    return this.page.getByRole("tabpanel");
  }

  async say(text) {
    await expect(this.page.getByRole("button", { name: "Send", exact: true })).toBeVisible();
    await this.page.getByLabel("Message", { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }
}
