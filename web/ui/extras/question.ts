const { button, extras, h, newId } = mcpaneKit;

/** Asked in place, since a sandbox has no `confirm()` and a tall frame's centre may be out of sight. */
export interface Question {
  element: HTMLElement;
  /** The control that should get the focus. */
  cancel: HTMLElement;
  answer: Promise<boolean>;
}

/** `subject` names what the question is about, where its place does not. */
export function question(text: string, isDestructive?: boolean, subject?: string): Question {
  let settle: (isYes: boolean) => void;
  // Focus may scroll the page, and then a double click's second press lands anywhere.
  const keepFocus = (event: MouseEvent) => event.detail > 1 && event.preventDefault();
  addEventListener("mousedown", keepFocus);
  const answer = new Promise<boolean>((resolve) => {
    settle = resolve;
  }).finally(() => removeEventListener("mousedown", keepFocus));
  const id = newId();
  const cancel = button("Cancel", () => settle(false));
  const yes = button("Confirm", () => settle(true), isDestructive ? "primary danger" : "primary");
  const element = h(
    "div",
    { class: "question", role: "alertdialog", "aria-labelledby": id },
    h("p", { id }, subject && h("b", {}, subject), text),
    h("div", "row", cancel, yes),
  );
  element.onkeydown = ({ key }) => {
    if (key === "Escape") settle(false);
  };
  return { element, cancel, answer };
}

extras.question = question;
