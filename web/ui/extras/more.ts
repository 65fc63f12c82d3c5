// A list that grows by a cursor.
import { pace } from "../core/pace.ts";
import type { More } from "../layout.ts";
import type { Context } from "../types.ts";

const { extras, get, json, query } = mcpaneKit;

export async function loadPage(
  { call, list, cursor }: More,
  { screen, scopes }: Context,
  signal: AbortSignal,
): Promise<void> {
  const place = (): string => json(get(scopes(), cursor));
  await pace();
  const [before, from] = [screen.data[list], place()];
  const data = await query(call, scopes(), undefined, signal);
  if (before !== screen.data[list]) return;
  extras.growth.merge(screen, data, call.shape?.members?.map(([name]) => name) ?? [], [[list, Infinity]]);
  if (place() === from) throw new Error(`${call.tool} gave the same cursor again.`);
}

extras.loadPage = loadPage;
