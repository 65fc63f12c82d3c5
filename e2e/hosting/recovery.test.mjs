import { latch } from "../support/hosting/loopback.mjs";
import { probe } from "../support/hosting/probe.mjs";
import { isRunning } from "../support/hosting/process.mjs";
import { show, text, tool, URI, write } from "../support/hosting/scripted-server.mjs";
import { expect, test } from "../support/hosting/test.mjs";

test("the conversation, view state, approvals and the log survive kill -9", async ({ server, host }) => {
  const fixture = await server({ tools: [show(), write(), tool("slow", { run: latch })] });
  const before = await host(fixture, { ask: true });
  await before.answer("Allow");
  const view = await before.show("show", { city: "Oslo" });
  const reply = view.call("write");
  await before.answer("Always allow");
  await reply;
  await before.run("slow");
  await expect.poll(() => fixture.calls("slow")).toHaveLength(1);
  await view.request("ui/set-view-state", { state: { row: 7 } });
  const log = before.audit();
  await before.stop("SIGKILL");
  await expect(before.page.getByRole("alert")).toContainText("The host is not answering");

  const after = await host(fixture, { ask: true });
  const again = await after.view();
  expect((await again.context()).viewState).toEqual({ row: 7 });
  expect(await again.first("tool-input")).toEqual({ arguments: { city: "Oslo" } });
  expect(await again.first("tool-result")).toEqual(text("show ran"));
  expect((await again.call("write")).result, "no prompt").toEqual(text("write ran"));
  await expect(after.calls.nth(1)).toHaveAttribute("data-status", /failed|cancelled/);
  expect([fixture.calls("show").length, fixture.calls("slow").length]).toEqual([1, 1]);
  expect(after.audit()).toEqual(expect.arrayContaining(log));
});

test("a crashed server is reported, its calls end with an error, and it can be restarted", async ({
  server,
  host,
}) => {
  const fixture = await server({ tools: [show(), tool("slow", { run: latch })] });
  const studio = await host(fixture);
  const view = await studio.show();
  const [call, reply] = [await studio.run("slow"), view.call("slow")];
  await expect.poll(() => fixture.calls("slow")).toHaveLength(2);
  fixture.crash();

  expect((await reply).error).toBeTruthy();
  await expect(call).toHaveAttribute("data-status", "failed");
  await expect(studio.server()).toContainText("relay: the script hung up");
  await studio.server().getByRole("button", { name: "Restart" }).click();
  await expect(studio.server()).toContainText("Connected");
  expect((await (await studio.view()).call("show")).result).toEqual(text("show ran"));
});

test("a reloaded page picks up a running call and an open prompt", async ({ server, host, page }) => {
  const held = latch();
  const fixture = await server({ tools: [show({ run: () => held })] });
  const studio = await host(fixture, { ask: true });
  await expect(studio.dialog).toBeVisible();
  await page.reload();
  await studio.answer("Allow");
  await studio.show();
  await page.reload();
  const view = await studio.view();
  held.open(text("At last"));
  expect(await view.first("tool-result")).toEqual(text("At last"));
  expect(fixture.calls("show")).toHaveLength(1);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`no server outlives the host after ${signal}, even one that ignores the end of its input`, async ({
    server,
    host,
  }) => {
    const fixture = await server();
    fixture.entry.env = { FIXTURE_IGNORES_EOF: "1" };
    // The shell stands for npx and its like, whose child is the real server.
    fixture.entry = {
      ...fixture.entry,
      command: "sh",
      args: ["-c", '"$@"; true', "sh", fixture.entry.command, ...fixture.entry.args],
    };
    const studio = await host(fixture);
    await studio.show();
    const running = () => fixture.processes.filter(({ pid }) => isRunning(pid));
    expect(running()).toHaveLength(1);
    await studio.stop(signal);
    await expect.poll(running).toEqual([]);
  });
}

test("a reopened conversation has its state back, runs no tool, and keeps scroll and focus", async ({
  server,
  host,
  page,
}) => {
  const body = `<div style="height:850px"></div><input autofocus><script>
    addEventListener("message", ({ data }) => data.method?.endsWith("tool-result") && document.querySelector("input").focus());
  </script>`;
  const fixture = await server({ resources: { [URI]: { text: probe({ height: 900, body }) } } });
  const studio = await host(fixture);
  for (const row of [0, 1, 2]) await (await studio.show()).request("ui/set-view-state", { state: { row } });
  const scrollTop = () => studio.conversation.evaluate((element) => element.scrollTop);
  await studio.conversation.evaluate((element) => element.scrollTo(0, 700));
  await page.getByRole("button", { name: "New conversation" }).click();
  await expect(studio.calls).toHaveCount(0);

  const saved = page.getByRole("region", { name: "Conversations" }).getByRole("button", { name: /^show/ });
  await saved.focus();
  await page.keyboard.press("Enter");
  for (const row of [0, 1, 2]) {
    const view = await studio.view(row);
    await view.first("tool-result");
    expect((await view.context()).viewState).toEqual({ row });
  }
  await expect(saved).toBeFocused();
  await expect.poll(scrollTop).toBe(700);
  expect(fixture.calls("show")).toHaveLength(3);
});

test("a deleted conversation stays deleted", async ({ server, host, page }) => {
  const studio = await host(await server());
  await studio.show();
  const list = page.getByRole("region", { name: "Conversations" });
  await list.getByRole("button", { name: "Delete show" }).click();
  await list.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(studio.calls).toHaveCount(0);
  await page.reload();
  await expect(studio.tool("show")).toBeVisible();
  await expect(list).not.toContainText("show");
});

test("a flooding view is refused, and other views go on working", async ({ server, host }) => {
  const studio = await host(await server());
  const [flooder, quiet] = [await studio.show(), await studio.show()];
  const flood = flooder.frame.evaluate(async () => {
    const replies = await Promise.all(
      Array.from({ length: 2000 }, () => probe.request("tools/call", { name: "show" })),
    );
    return [...new Set(replies.map(({ error }) => error?.message))];
  });
  expect((await quiet.call("show")).result).toEqual(text("show ran"));
  expect((await flood).join()).toContain("100");
  expect((await quiet.call("show")).result).toEqual(text("show ran"));
});

test("a view that never stops asking cannot hold the page", async ({ server, host }) => {
  const studio = await host(await server({ tools: [show(), write()] }), { ask: true });
  await studio.answer("Allow");
  const view = await studio.show();
  await view.frame.evaluate(
    () => void setInterval(() => probe.request("tools/call", { name: "write" }), 100),
  );
  await studio.answer("Deny");
  await expect(studio.dialog).toBeVisible();
  await studio.page.keyboard.press("Escape");
  await view.press("Close the view");
  await expect(view.element).toHaveAttribute("state", "closed");
  await expect(studio.page.getByRole("button", { name: /waiting/ })).toBeHidden();
  await expect(studio.dialog).toBeHidden();
});

test("a view stuck in a loop leaves other views working, and can be closed", async ({ server, host }) => {
  const studio = await host(await server());
  const [stuck, other] = [await studio.show(), await studio.show()];
  await stuck.frame.evaluate(() => {
    setTimeout(() => {
      for (;;);
    });
  });
  expect((await other.call("show")).result).toEqual(text("show ran"));
  await stuck.press("Close the view");
  await expect(stuck.element).toHaveAttribute("state", "closed");
  expect((await other.call("show")).result).toEqual(text("show ran"));
});

test("a message that is too deep, or state that is too large, is refused with the limit", async ({
  server,
  host,
}) => {
  const view = await (await host(await server())).show();
  const errors = await view.frame.evaluate(async () => {
    const deep = Array.from({ length: 200 }).reduce((inner) => ({ inner }), {});
    const replies = [
      await probe.request("ui/set-view-state", { state: { text: "x".repeat(2 ** 20) } }),
      await probe.request("tools/call", { name: "show", arguments: deep }),
      await probe.request("tools/call", { name: "show", arguments: { text: "x".repeat(2 ** 24) } }),
    ];
    return replies.map(({ error }) => error?.message);
  });
  expect(errors).toEqual([
    expect.stringMatching(/1048576|1 MiB/),
    expect.stringContaining("128"),
    expect.stringMatching(/16777216|16 MiB/),
  ]);
  expect((await view.call("show")).result).toEqual(text("show ran"));
});

test("twelve views of two servers come back at once, each with its own result", async ({
  server,
  host,
  page,
}) => {
  const named = (name) => server({ name, tools: [show({ run: ({ row }) => text(`${name} ${row}`) })] });
  const servers = [await named("even"), await named("odd")];
  const studio = await host(servers, { flags: ["--limit", "handshake-seconds=60"] });
  await (await studio.inspect("Switches")).getByLabel("A host without views").check();
  const rows = Array.from({ length: 12 }, (_, row) => row);
  for (const row of rows) await studio.run("show", { row }, servers[row % 2].name);
  await page.getByRole("switch", { name: "A host without views" }).uncheck();
  for (const row of rows) {
    expect(await (await studio.view(row)).first("tool-result")).toEqual(
      text(`${servers[row % 2].name} ${row}`),
    );
  }
});
