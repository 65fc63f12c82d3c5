/** About `count` round numbers, from `low` or below to `high` or above. */
export function ticks(low: number, high: number, count: number, isWhole = false): number[] {
  const span = high - low || Math.abs(high) || 1;
  const rough = span / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round =
    ([1, 2, 2.5, 5].find((factor) => factor * power >= rough && !(isWhole && (factor * power) % 1)) ?? 10) *
    power;
  const step = isWhole ? Math.max(round, 1) : round;
  const first = Math.floor(low / step + 1e-9);
  const length = Math.max(Math.ceil(high / step - 1e-9) - first, 1) + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15)));
}

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 3, 7, 14].map((days) => days * DAY),
];

/** At most about `count` round times on a clock, at least `least` apart, and how to write them. */
export function timeTicks(
  low: number,
  high: number,
  count: number,
  least: number,
): [number[], Intl.DateTimeFormatOptions] {
  const rough = Math.max((high - low) / count, least);
  const step = STEPS.find((own) => own >= rough);
  const times: number[] = [];
  if (step) {
    for (let time = Math.ceil(low / step) * step; time <= high; time += step) times.push(time);
    const day = { month: "short", day: "numeric" } as const;
    const clock = {
      hour: "numeric",
      minute: "2-digit",
      second: step < MINUTE ? "2-digit" : undefined,
    } as const;
    return [
      times.length ? times : [low],
      step >= DAY ? day : high - low > DAY ? { weekday: "short", ...clock } : clock,
    ];
  }
  const wanted = rough / (30.4 * DAY);
  const months = [1, 2, 3, 6].find((own) => own >= wanted) ?? Math.ceil(wanted / 12) * 12;
  const year = new Date(low).getUTCFullYear();
  for (let month = 0; new Date(0).setUTCFullYear(year, month) <= high; month += months) {
    const time = new Date(0).setUTCFullYear(year, month);
    if (time >= low) times.push(time);
  }
  return [times.length ? times : [low], { year: "numeric", month: months < 12 ? "short" : undefined }];
}
