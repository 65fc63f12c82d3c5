// A table's rows for its query, whether they are in a list, behind a cursor or on a server.
import { fetchAll, pace, type Query, type Rows } from "../core/pages.ts";
import type { Column, Table } from "../layout.ts";
import type { Context } from "../types.ts";
import type { Supply } from "./body.ts";
import { MORE } from "./filters.ts";
import type { Job } from "./jobs.ts";
import { ask, columnsOf, dig, get, hostHas, isFilled, json, min, rowsAt } from "./kit.ts";
import { type List, listOf } from "./list.ts";
import { notationOf } from "./notation.ts";
import { type Remote, remoteOf } from "./remote.ts";

export const isFiltered = ({ search, filters }: Query): boolean => !!search.trim() || filters.length > 0;

const signature = ({ search, sort, filters }: Query): string =>
  json([
    search.trim(),
    sort?.column,
    sort?.descending,
    filters.map(({ column, test, value }) => [column, test, value]),
  ]);

export const blank = (): Query => ({ search: "", sort: undefined, filters: [] });

export class Model {
  /** What the user wants. Its controls edit it. */
  readonly query = blank();
  columns: Column[] = [];
  found!: ReturnType<typeof rowsAt>;
  /** The rows that match, unless a server has them. */
  shown: unknown[] = [];
  remote?: Remote;
  /** Whether the list is only a part. Nothing is sorted or filtered then, as the answer would be false. */
  isPart = false;
  /** Whether the table can load the rest of it. */
  hasMore = false;

  #node: Table;
  #context: Context;
  #arrived: () => void;
  #list!: List;
  /** What the server was asked. */
  #asked = blank();

  constructor(node: Table, context: Context, arrived: () => void) {
    this.#node = node;
    this.#context = context;
    this.#arrived = arrived;
  }

  get supply(): Supply {
    const { remote, shown } = this;
    return remote
      ? { ...remote, count: remote.total ?? min(this.#node.height, this.found.total || 1) }
      : { count: shown.length, row: (position) => shown[position] };
  }

  /** Reads the page's data anew. `hasChanged` says that the user has changed data since the last time. */
  read(hasChanged: boolean): void {
    const { path, columns, open, source, more } = this.#node;
    const { query } = this;
    this.found = rowsAt(this.#context, path);
    const { items, total, note, extent } = this.found;
    const canCall = hostHas("serverTools");
    const isRemote = !!source && !!extent && canCall;
    const hasCursor = !!more && isFilled(get(this.#context.scopes(), more.cursor));
    // A list with a note that has lost no rows has a cursor, perhaps another table's.
    this.isPart =
      !isRemote && (extent ? total > items.length : hasCursor || (!!note && total === items.length));
    this.hasMore = hasCursor && canCall;
    // With no rows to tell the columns by, the last ones stay, and with them the filter that left none.
    if (items.length || extent?.columns || !this.columns.length)
      this.columns = columnsOf(columns, open, items, extent);
    const has = (own?: { column: string }): boolean => this.columns.some(({ name }) => name === own?.column);
    query.filters = query.filters.filter(has);
    if (!has(query.sort)) query.sort = undefined;
    this.#list = listOf(items, this.columns);
    if (this.remote && signature(query) === signature(this.#asked)) this.#renew(hasChanged);
    else this.select();
  }

  select(): void {
    const { query, columns, found } = this;
    const { source } = this.#node;
    this.remote?.close();
    this.remote = undefined;
    if (source && found.extent && hostHas("serverTools")) {
      this.#asked = {
        ...query,
        filters: [...query.filters],
        notation: query.search.trim() ? notationOf(columns) : undefined,
      };
      this.remote = remoteOf(source, this.#context, this.#asked, this.#arrived);
      this.#renew(false);
    } else this.shown = this.isPart ? found.items : this.#list.select(query);
  }

  /** Every value of a column, if that is known. */
  choices(column: Column): unknown[] | undefined {
    const declared = column.choices ?? (column.holds === "boolean" ? [true, false] : undefined);
    if (!this.remote && !this.isPart) {
      const own = this.#list.choices(column);
      return own && [...(declared ?? []), ...own];
    }
    const listed = dig(this.found.extent?.choices, [column.name]) as unknown[] | undefined;
    if (listed || declared) return listed ?? [...(declared as unknown[]), ...(column.required ? [] : [null])];
    return this.remote ? undefined : this.#list.choices(column)?.concat(MORE);
  }

  async loadPage(signal: AbortSignal): Promise<void> {
    const { screen, scopes } = this.#context;
    const { call, list, cursor } = this.#node.more as NonNullable<Table["more"]>;
    const place = (): string => json(get(scopes(), cursor));
    await pace();
    const [before, from] = [screen.data[list], place()];
    const data = await ask(call, scopes(), undefined, signal);
    if (before !== screen.data[list]) return;
    screen.merge(data, call.shape?.members?.map(([name]) => name) ?? [], [[list, Infinity]]);
    if (place() === from) throw new Error(`${call.tool} gave the same cursor again.`);
  }

  /** Every row that matches. */
  async gather({ signal, report }: Job): Promise<unknown[]> {
    const { source } = this.#node;
    if (source && this.remote) {
      const onProgress = (loaded: number, total?: number): void => report("Loading row", loaded, total);
      onProgress(0, this.remote.total);
      return (await fetchAll(source, this.#context, this.#asked, { signal, onProgress })).rows;
    }
    while (this.hasMore) {
      report("Loading all rows:", this.found.items.length);
      await this.loadPage(signal);
      // A table in a tab that is closed hears of no new data.
      if (this.found.items !== this.#context.screen.data[this.#node.more?.list ?? ""]) this.read(false);
    }
    return this.shown;
  }

  /** The page's own rows are used only if they answer the query. */
  #renew(hasChanged: boolean): void {
    const page = this.found.extent as Rows;
    this.remote?.renew(
      hasChanged,
      signature(page.window ?? blank()) === signature(this.query) ? page : undefined,
    );
  }
}
