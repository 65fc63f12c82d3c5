// The test host's client declares no capabilities, so nothing but a call's mark says that a view made it.
import { expect, test } from "../support/serving/host.mjs";

/** Passes each request of the host through `change`, and gives the calls of `decide` as the server got them. */
async function relay(page, url, change) {
  const calls = [];
  await page.route(url, (route) => {
    const [headers, message] = [route.request().headers(), route.request().postDataJSON()];
    if (message?.method === "initialize") expect(message.params.capabilities).toEqual({});
    change(headers, message);
    if (message?.params?.name === "decide") calls.push(message.params);
    return route.continue({ headers, postData: message ? JSON.stringify(message) : undefined });
  });
  return calls;
}

const MARK = { "mcpane/view": true };

for (const [kind, change, expected] of [
  ["a host that declares nothing", () => {}, [{ _meta: MARK }]],
  ["a host that drops _meta", (_, message) => delete message?.params?._meta, [{}, { arguments: MARK }]],
  ["a host that sends no session id", (headers) => delete headers["mcp-session-id"], [{ _meta: MARK }]],
]) {
  test(`a view runs its app-only tool once in ${kind}`, async ({ host, serve, page }) => {
    const url = await serve("example-triage", { args: ["--file", test.info().outputPath("queue.json")] });
    const calls = await relay(page, url, change);
    const view = await host.show({ url, tool: "triage" });
    await view.getByRole("button", { name: "Reject" }).first().click();
    await expect(view.getByRole("tab", { name: "Decided (1)" })).toBeVisible();
    expect(calls).toMatchObject(expected);
  });
}

test("a bundle on the official runtime runs its app-only tool with no mark", async ({ host, serve }) => {
  const url = await serve("examples/official-view", { env: { APP_ONLY: "1" } });
  const view = await host.show({ url, tool: "get-time", call: false });
  await view.getByRole("button", { name: "Get Server Time" }).click();
  await expect(view.locator("code").first()).toHaveText(/^\d+ ms since 1970$/);
  expect(JSON.stringify(await host.sent("tools/call"))).not.toContain("mcpane");
});
