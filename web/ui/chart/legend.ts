// The series' names and colours, as buttons that hide them.
import type { Series } from "./series.ts";

const { h, recall, remember, set } = mcpaneKit;
const HUES = 8;

/** Eight hues, then each darker, then each paler. Grey is kept for Other. */
export function colourOf(series: Series[], index: number): string {
  const hue = `var(--series-${index % HUES})`;
  const shades = [
    hue,
    `color-mix(in oklab,${hue} 52%,var(--ink))`,
    `color-mix(in oklab,${hue} 48%,var(--paper))`,
  ];
  return `color:${series[index]?.isOther ? "var(--series-other)" : shades[Math.floor(index / HUES) % shades.length]}`;
}

export class Legend {
  readonly element = h("div", "row legend");

  #key: string;
  #hidden: Set<string>;
  #changed: () => void;
  #drawn = "";

  constructor(key: string, changed: () => void) {
    this.#key = key;
    this.#hidden = new Set(recall<string[]>(key));
    this.#changed = changed;
  }

  isHidden({ key }: Series): boolean {
    return this.#hidden.has(key);
  }

  draw(all: Series[]): void {
    const series = all.length > 1 || all.some((own) => this.isHidden(own)) ? all : [];
    const summary = JSON.stringify(series);
    if (summary === this.#drawn) return;
    this.#drawn = summary;
    const buttons = series.map((own, index) => {
      const mark = h("i", { style: colourOf(series, index) });
      const button = h("button", { type: "button", "aria-pressed": !this.isHidden(own) }, mark, own.name);
      button.onclick = () => {
        if (!this.#hidden.delete(own.key)) this.#hidden.add(own.key);
        set(button, { "aria-pressed": !this.isHidden(own) });
        remember(this.#key, [...this.#hidden]);
        this.#changed();
      };
      return button;
    });
    this.element.classList.toggle("long", series.length > HUES);
    this.element.replaceChildren(...buttons);
  }
}
