// Data that a poll or a cursor adds to.
import type { Found } from "../core/rows.ts";
import type { Fields, Surface } from "../types.ts";

const { extras, formatCount, get, isFilled, list } = mcpaneKit;

export const growth = {
  /** Replaces the fields that `names` lists; those in `appended` grow instead. */
  merge(screen: Surface, data: Fields, names: string[], appended: [name: string, keep: number][]): void {
    const { dropped } = screen;
    const next = { ...screen.data, ...Object.fromEntries(names.map((name) => [name, data[name]])) };
    for (const [name, keep] of appended) {
      const [before, added] = [list(screen.data[name]), list(data[name])];
      const kept = added.length ? before.concat(added).slice(-keep) : before;
      dropped.set(name, (dropped.get(name) ?? 0) + before.length + added.length - kept.length);
      next[name] = kept;
    }
    screen.data = next;
    screen.update();
  },

  /** `items`, with what that list has lost from its start or has yet to load. */
  describe(screen: Surface, items: unknown[]): Found {
    const count = formatCount(items.length);
    const isOwn = ([name]: [string, unknown]): boolean => screen.data[name] === items;
    const cursor = screen.page.cursors.find(isOwn)?.[1];
    const total = items.length + ([...screen.dropped].find(isOwn)?.[1] ?? 0);
    const notes = [
      total > items.length && `Only the latest ${count} of ${formatCount(total)} are kept.`,
      cursor && isFilled(get([screen.data], cursor)) && `Only the first ${count} are loaded; there are more.`,
    ];
    return { items, total, note: notes.filter(Boolean).join(" ") };
  },
};

extras.growth = growth;
