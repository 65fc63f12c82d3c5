// The labels along the bottom of a chart.

import { formatTime } from "./clock.ts";
import { DAY } from "./periods.ts";
import type { Data, Plan } from "./series.ts";
import { ticks, timeTicks } from "./ticks.ts";

const { format, isNumeric } = mcpaneKit;

/** The width of a letter, in pixels. */
export const LETTER = 6.6;

export type Label = [at: number, text: string];

const formatWall = (wall: number, options: Intl.DateTimeFormatOptions): string =>
  formatTime(wall, { ...options, timeZone: "UTC" });

function dateLabels({ clock, wallOf }: Required<Data>, count: number, width: number): Label[] {
  const [first, last] = [wallOf(0), wallOf(count - 1)];
  const spansYears = new Date(first).getUTCFullYear() !== new Date(last).getUTCFullYear();
  const hasSeconds = first % 60_000 || wallOf(Math.min(1, count - 1)) % 60_000;
  const time = { hour: "numeric", minute: "2-digit", second: hasSeconds ? "2-digit" : undefined } as const;
  const day = { month: "short", day: "numeric", year: spansYears ? "numeric" : undefined } as const;
  const isOneDay = Math.floor(first / DAY) === Math.floor(last / DAY);
  const options = {
    month: { month: "short", year: "numeric" } as const,
    day,
    time: isOneDay ? time : { ...day, ...time },
  }[clock.grain];
  const every = Math.ceil(((formatWall(last, options).length + 1) * LETTER * count) / width);
  return Array.from({ length: Math.ceil(count / every) }, (_, index) => [
    index * every,
    formatWall(wallOf(index * every), options),
  ]);
}

function categoryLabels(plan: Plan, data: Data, width: number): Label[] {
  const band = width / data.stops.length;
  // Names are cut before any is dropped; numbers can be told from their neighbours.
  const sample = data.stops.filter((_, index) => index % Math.ceil(data.stops.length / 200) === 0);
  const longest = Math.max(...sample.map((stop) => data.label(stop).length));
  const every = Math.ceil(((isNumeric(plan.x) ? longest : Math.min(longest, 6)) * LETTER + 6) / band);
  const room = Math.floor((band * every - 6) / LETTER + 0.01);
  return data.stops.flatMap((stop, at): Label[] => {
    if (at % every) return [];
    const label = data.label(stop);
    return [[at, label.length > room ? `${label.slice(0, room - 1)}…` : label]];
  });
}

/** `low` and `high` are the ends of the axis, which is `width` pixels long. */
export function labelsOf(plan: Plan, data: Data, low: number, high: number, width: number): Label[] {
  const { clock, scale, stops } = data;
  if (scale === "slots")
    return clock ? dateLabels(data as Required<Data>, high - low, width) : categoryLabels(plan, data, width);
  if (!clock) {
    const values = ticks(
      low,
      high,
      width / 80,
      stops.every(({ at }) => Number.isInteger(at)),
    );
    return values.filter((at) => at >= low && at <= high).map((at) => [at, format(at, plan.x.format, true)]);
  }
  const least = { month: 28 * DAY * (data.periods?.months ?? 1), day: DAY, time: 0 }[clock.grain];
  const [from, to] = [low + clock.offset(low), high + clock.offset(high)];
  const [walls, options] = timeTicks(from, to, Math.max(width / 80, 2), least);
  return walls.flatMap((wall): Label[] => {
    const at = wall - clock.offset(wall - clock.offset(wall));
    // Clocks skip an hour in spring.
    return at + clock.offset(at) === wall ? [[at, formatWall(wall, options)]] : [];
  });
}
