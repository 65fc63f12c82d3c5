import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { authorizationServer } from "../support/hosting/authorization-server.mjs";
import { test as base, expect } from "../support/hosting/test.mjs";
import { freePort } from "../support/production/port.mjs";
import { startServer } from "../support/serving/servers.mjs";

const test = base.extend({
  desk: async ({ own }, use) => {
    // Our host asks for every scope at once.
    const { origin, grants } = await own(authorizationServer({ signs: true, declinedOnce: "tickets:write" }));
    const PORT = await freePort();
    const env = { PORT, ISSUER: origin, RESOURCE: `http://127.0.0.1:${PORT}/mcp` };
    const { url, stop } = await startServer("examples/help-desk", { env });
    await use({ url, granted: () => grants.map(({ scope }) => scope.split(" ").sort().join(" ")) });
    await stop();
  },
});

const STEPS = ["tickets:read", "tickets:read tickets:write"];

/** A client's memory, and a user who approves. `approval` is the query that the browser comes back with. */
function user() {
  const kept = {};
  const redirectUrl = "http://127.0.0.1/callback";
  const keep = (key) => (value) => {
    kept[key] = value;
  };
  return {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    state: () => "state",
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    async redirectToAuthorization(url) {
      this.approval = new URL(/href="(.*?)"/.exec(await (await fetch(url)).text())[1]).searchParams;
    },
  };
}

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`the official client of ${mode.pin ?? "2025"} signs in, and again for a tool's scope`, async ({
    desk,
  }) => {
    const authProvider = user();
    const newClient = () => new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
    const newTransport = () => new StreamableHTTPClientTransport(new URL(desk.url), { authProvider });
    const refused = newTransport();
    await expect(newClient().connect(refused)).rejects.toThrow(UnauthorizedError);
    await refused.finishAuth(authProvider.approval);

    const [client, transport] = [newClient(), newTransport()];
    await client.connect(transport);
    expect((await client.callTool({ name: "me" })).content[0].text).toBe("You are ada.");
    await expect(client.callTool({ name: "close" })).rejects.toThrow(UnauthorizedError);
    await transport.finishAuth(authProvider.approval);
    expect((await client.callTool({ name: "close" })).content[0].text).toBe("Closed.");
    expect(desk.granted()).toEqual(STEPS);
    await client.close();
  });
}

test("our host signs in, shows a view, and signs in again for a tool's scope", async ({ desk, host }) => {
  const studio = await host({ name: "fixture", entry: { url: desk.url } });
  const signIn = async () => {
    const opened = studio.page.context().waitForEvent("page");
    await studio.answer("Sign in");
    const tab = await opened;
    await tab.getByRole("link", { name: "Approve" }).click();
    await expect(tab.locator("body")).toContainText("You can close this tab");
    await tab.close();
  };
  await signIn();
  await expect(await studio.run("me")).toContainText("You are ada.");
  const view = await studio.show("replica");
  await expect(view.frame.getByRole("heading")).toContainText("Release");

  const closing = studio.run("close");
  await signIn();
  await expect(await closing).toContainText("Closed.");
  expect(desk.granted()).toEqual(STEPS);
});
