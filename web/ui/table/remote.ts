// The rows that a server has for one query. Only those near the ones in sight are kept.
import { belongTogether, fetchPage, type Query, type Rows } from "../core/pages.ts";
import type { Source } from "../layout.ts";
import type { Context } from "../types.ts";
import { max, messageOf, min } from "./kit.ts";

const PAGE = 100;
const KEPT_AROUND = 500;

export interface Remote {
  /** Unknown until the server has answered. */
  total?: number;
  failure?: string;
  row(position: number): unknown;
  /** Whether that row is from before the user changed data. */
  isOutdated(position: number): boolean;
  /** Loads what is missing of these rows. */
  want(first: number, end: number): void;
  /** Takes note that the page has new data. The old rows stay in sight until theirs have come. */
  renew(hasChanged: boolean, seed?: Rows): void;
  close(): void;
}

export function remoteOf(source: Source, context: Context, query: Query, changed: () => void): Remote {
  const cache = new Map<number, { row: unknown; age: number }>();
  const closing = new AbortController();
  /** Counts the states of the data. Rows of one before `changedAt` are outdated. */
  let [age, changedAt] = [0, 0];
  let latest: Rows | undefined;
  let isLoading = false;
  /** Set once the server has sent fewer rows than it was asked for, or failed to send so many. */
  let limit = 0;

  function take(page: Rows, offset: number, own: number): void {
    if (own === age || !latest) remote.total = page.total;
    if (own === age) latest = { ...page, rows: [] };
    for (const [index, row] of page.rows.entries())
      if (own >= (cache.get(offset + index)?.age ?? 0)) cache.set(offset + index, { row, age: own });
  }

  async function load(offset: number, size: number): Promise<void> {
    let own = age;
    isLoading = true;
    try {
      const page = await fetchPage(source, context, { ...query, offset, limit: size }, closing.signal);
      if (own === age && latest && !belongTogether(latest, page)) own = ++age;
      if (page.rows.length < min(size, page.total - offset)) limit = size;
      take(page, offset, own);
    } catch (error) {
      remote.failure = messageOf(error);
      limit = Math.ceil(size / 2);
      for (const [position, entry] of cache) if (entry.age < age) cache.delete(position);
    }
    isLoading = false;
    if (!closing.signal.aborted) changed();
  }

  const remote: Remote = {
    row: (position) => cache.get(position)?.row,
    isOutdated: (position) => (cache.get(position)?.age ?? age) < changedAt,
    want(first, end) {
      for (const position of cache.keys())
        if (Math.abs(position - first) > KEPT_AROUND + end - first) cache.delete(position);
      let missing = first;
      while (missing < end && cache.get(missing)?.age === age) missing++;
      if ((latest && missing >= end) || isLoading || remote.failure) return;
      // One reply covers all that is in sight, so that data which never stops changing is still shown.
      if (limit) load(missing, limit);
      else load(max(first - (missing > first ? 0 : PAGE / 2), 0), max(PAGE, end - first + PAGE / 2));
    },
    renew(hasChanged, seed) {
      age++;
      if (hasChanged) changedAt = age;
      latest = remote.failure = undefined;
      if (seed) take(seed, seed.window?.offset ?? 0, age);
    },
    close: () => closing.abort(),
  };
  return remote;
}
