import { expect, expectPresentable, test } from "../support/kit/kit.mjs";

const show = async (kit, text) => {
  const structuredContent = {
    name: "A",
    notes: text,
    patch: "",
    picture: "",
    cost: 1,
    change: 0,
    done: 0,
    updated: "2025-03-01T00:00:00Z",
    tags: [],
  };
  await kit.intercept("report", () => ({ structuredContent }));
  return kit.show("report");
};

test("Markdown is read as CommonMark and GitHub have it", async ({ kit, page }) => {
  const text = `### Title

__bold__ and *a **nested** one*, [a reference][r], ![a *cat*](https://example.com/cat.png) <b>raw</b>

&copy; &#65;&#x42; &#38;amp; &notice; \`&amp;\`

[Write](mailto:a@example.com) or b@example.com

- a wrapped
item
- [x] done
- [ ] open

| Left | Right |
|:--|--:|
| 1 | 2 |

[r]: https://example.com/?a=1&amp;b=2`;
  const view = await show(kit, text);
  const body = view.locator(".markdown");
  await expect(body.locator("h2")).toHaveText("Title");
  await expect(body.locator("p")).toHaveText([
    "bold and a nested one, a reference, a cat <b>raw</b>",
    "© AB &amp; &notice; &amp;",
    "Write (a@example.com) or b@example.com",
  ]);
  await expect(body.locator("p > strong, em > strong")).toHaveText(["bold", "nested"]);
  await expect(body.getByRole("link")).toHaveAttribute("title", "https://example.com/?a=1&b=2");
  await expect(body.locator("li")).toHaveText(["a wrapped item", "done", "open"]);
  await expect(body.getByRole("checkbox", { checked: true })).toHaveCount(1);
  await expect(body.getByRole("cell", { name: "2" })).toHaveCSS("text-align", "right");
  await expectPresentable(page, view);
});

test("Markdown that cannot be read is shown as plain text, with the reason", async ({ kit }) => {
  const text = `${">".repeat(100)} deep`;
  const view = await show(kit, text);
  await expect(view.locator(".markdown p")).toHaveText([/plain text.*nested too deeply/, text]);
});
