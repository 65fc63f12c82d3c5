// The native element behind a control.
import { movePoint } from "../core/decimal.ts";
import type { Choice, Control, Field } from "../layout.ts";
import { controlFor, isSame, read, readNumber, textOf, Unreadable } from "./entry.ts";

const { h, list } = mcpaneKit;

export interface Input {
  element: HTMLElement;
  /** The kind that it is, which may be plainer than the field's. */
  control: Control;
  /** What the user has entered, or `undefined` for nothing. */
  read(): unknown;
}

/** Shows `value` in a text box. `start` is what the field started from, whose line endings an edit keeps. */
export function textInput(field: Field, value: unknown, start: unknown): Input {
  let control = controlFor(field, value);
  if (control === field.control && value == null) control = controlFor(field, start);
  const text = textOf(field, control, value);
  const isTall = ["multiline", "lines", "json"].includes(control);
  const element = isTall
    ? h("textarea", { class: "input", rows: 3 })
    : h("input", { class: "input", type: control, autocomplete: "off" });
  element.value = text;
  if (element instanceof HTMLInputElement) {
    // A date or number box empties itself of what it cannot hold, and its arrows round long numbers.
    if (control !== "password" && (element.value !== text || (control === "number" && text.length > 15))) {
      element.type = "text";
      element.value = text;
    }
    const { shift = 0 } = field.format;
    if (element.type === "number") {
      element.step = field.holds === "integer" ? movePoint(1, -shift) : "any";
      if (field.minimum !== undefined) element.min = movePoint(field.minimum, -shift);
      if (field.maximum !== undefined) element.max = movePoint(field.maximum, -shift);
    }
  }
  const startShown =
    controlFor(field, start) === control && textOf(field, control, start).replace(/\r\n?/g, "\n");
  return {
    element,
    control,
    read() {
      if (element.validity.badInput) return new Unreadable(`must be a ${control}`);
      if (!element.value) return;
      return element.value === startShown ? start : read(field, control, element.value, start);
    },
  };
}

export function checkboxInput(value: unknown): Input {
  const element = h("input", { type: "checkbox" });
  element.checked = !!value;
  element.indeterminate = value == null;
  return { element, control: "checkbox", read: () => element.checked };
}

/** The thumb stands at the step nearest to `value`, which itself stays as it is until the thumb moves. */
export function sliderInput(field: Field, value: unknown): Input {
  const element = h("input", { type: "range", min: field.minimum, max: field.maximum, step: field.step });
  element.value = `${value ?? field.minimum}`;
  return {
    element,
    control: "slider",
    read: () => readNumber(element.value, { holds: field.holds, format: {} }),
  };
}

/** `blank` is the entry for no value; without it the menu has none. */
export function menuInput(choices: Required<Choice>[], value: unknown, blank?: string): Input {
  const entries = blank ? [{ value: undefined, label: blank }, ...choices] : choices;
  const element = h("select", "input");
  for (const { label } of entries) element.append(new Option(label));
  element.selectedIndex = Math.max(
    entries.findIndex((entry) => isSame(entry.value, value)),
    0,
  );
  return { element, control: "select", read: () => entries[element.selectedIndex]?.value };
}

export function choicesInput(
  label: string,
  choices: Required<Choice>[],
  value: unknown,
  blank: string,
): Input {
  const element = h(
    "fieldset",
    { class: "row", "aria-label": label },
    !choices.length && h("span", "note", blank),
  );
  const boxes = choices.map((choice) => {
    const box = h("input", { type: "checkbox" });
    box.checked = list(value).some((item) => isSame(item, choice.value));
    element.append(h("label", "name", box, choice.label));
    return box;
  });
  return {
    element,
    control: "choices",
    read: () => choices.filter((_, index) => boxes[index]?.checked).map((choice) => choice.value),
  };
}
