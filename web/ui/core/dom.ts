type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string | false | undefined;

export function set<Target extends Element>(element: Target, attributes: Attributes): Target {
  for (const [name, value] of Object.entries(attributes)) {
    const isOff = value === undefined || (value === false && !name.startsWith("aria-"));
    if (isOff) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
  return element;
}

/** An element. A string as its second argument is its class; strings among its children are text. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children.filter((child): child is Node | string => !!child));
  return set(element, typeof attributes === "string" ? { class: attributes || undefined } : attributes);
}

/** Leaves equal text alone, so that a poll neither drops a selection nor repeats an announcement. */
export function write(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes `children` those of `parent`. Moving an element takes its focus away, so the others move around it. */
export function arrange(parent: Element, children: Element[]): void {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next || holdsFocus(child)) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export function heading(level: number): HTMLHeadingElement {
  return h(`h${Math.min(level, 6)}` as "h1");
}

/** The second click of a double click is dropped: by then another item may be under the pointer. */
export function onClick(element: HTMLElement, handle: (event: MouseEvent) => unknown): void {
  element.addEventListener("click", (event) => {
    if (event.detail < 2) handle(event);
  });
}

export function button(label: string, handle: () => unknown, style = ""): HTMLButtonElement {
  const element = h("button", { type: "button", class: `button ${style}` }, label);
  onClick(element, handle);
  // Nor may the second press take back the focus that the first has moved.
  element.onmousedown = (event) => event.detail < 2;
  return element;
}

export const holdsFocus = (element: Element): boolean => element.contains(document.activeElement);

export function debounce(run: () => void, milliseconds: number): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, milliseconds);
  };
}

let ids = 0;
export const newId = (): string => `kit-${++ids}`;
