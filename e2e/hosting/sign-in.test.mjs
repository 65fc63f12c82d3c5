import { authorizationServer } from "../support/hosting/authorization-server.mjs";
import { built, execute } from "../support/hosting/process.mjs";
import { show, text, tool } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

async function signIn(studio) {
  const opened = studio.page.context().waitForEvent("page");
  await studio.answer("Sign in");
  const tab = await opened;
  await tab.getByRole("link", { name: "Approve" }).click();
  await expect(tab.locator("body")).toContainText("You can close this tab");
  await tab.close();
}

test("a server that wants a token connects after sign-in, and the page never sees the token", async ({
  own,
  server,
  host,
  page,
}) => {
  const frames = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(payload)));
  const authority = await own(authorizationServer());
  const fixture = await server({
    transport: "json",
    guard: authority.guard(() => true),
    tools: [tool("secret")],
  });
  const studio = await host(fixture, { ask: true });

  await expect(studio.dialog).toContainText(authority.origin);
  await studio.answer("Not now");
  await expect(studio.server()).toContainText("Signed out");
  await studio.server().getByRole("button", { name: "Sign in" }).click();
  await signIn(studio);
  await expect(await studio.run("secret")).toContainText("secret ran");

  expect(authority.grants).toEqual([{ access_token: expect.any(String), resource: fixture.entry.url }]);
  expect(frames.join() + JSON.stringify(studio.audit())).not.toContain(authority.grants[0].access_token);
});

test("a view that calls a protected tool while signed out brings a sign-in prompt, and then its result", async ({
  own,
  server,
  host,
}) => {
  const authority = await own(authorizationServer());
  const guard = authority.guard((message) => message?.params?.name === "secret");
  const studio = await host(await server({ transport: "json", guard, tools: [show(), tool("secret")] }), {
    ask: true,
  });
  await studio.answer("Allow");
  const view = await studio.show();

  const refused = view.call("secret");
  await studio.answer("Not now");
  expect((await refused).error.message).toMatch(/sign/i);

  const reply = view.call("secret");
  await signIn(studio);
  expect((await reply).result).toEqual(text("secret ran"));

  authority.tokens.clear();
  const again = view.call("secret");
  await signIn(studio);
  expect((await again).result).toEqual(text("secret ran"));
});

test("a token that is no longer taken is refreshed with no prompt", async ({ own, server, host }) => {
  const authority = await own(authorizationServer({ refreshes: true }));
  const studio = await host(
    await server({ transport: "sse", guard: authority.guard(() => true), tools: [tool("secret")] }),
  );
  await signIn(studio);
  await expect(studio.tool("secret")).toBeVisible();
  authority.tokens.clear();
  await expect(await studio.run("secret")).toContainText("secret ran");
  expect(authority.grants).toHaveLength(2);
});

test("a sign-in lasts for a later run, until the user signs out", async ({ own, server, host }) => {
  const authority = await own(authorizationServer({ refreshes: true }));
  const fixture = await server({
    transport: "json",
    guard: authority.guard(() => true),
    tools: [tool("secret")],
  });
  const studio = await host(fixture);
  await signIn(studio);
  await expect(studio.tool("secret")).toBeVisible();

  const env = { ...process.env, MCPANE_DATA_DIR: studio.dataDir };
  const run = (command) => execute(built("mcpane"), [command, fixture.entry.url], { env });
  authority.tokens.clear();
  expect((await run("types")).stdout).toContain("secret");
  expect((await run("sign-out")).stderr).toContain("Signed out");
  expect((await run("types")).stderr).toContain("sign in");
});
