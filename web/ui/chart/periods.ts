// The step of data over time, which tells a missing period from samples that merely come unevenly.

export const DAY = 86_400_000;

export interface Periods {
  /** For each time, the number of its period. The first is 0. */
  slots: number[];
  /** When a period begins, on the clock that the times were given by. */
  startOf(slot: number): number;
  /** How many months a period has, if it is counted in those. */
  months?: number;
}

const divisor = (a: number, b: number): number => (b ? divisor(b, a % b) : a);
const gapsOf = (numbers: number[]): number[] =>
  numbers.slice(1).map((own, index) => own - (numbers[index] ?? 0));
const dayOfMonth = (time: number): number => new Date(time).getUTCDate();

function byMonths(times: number[], first: number): Periods | undefined {
  const areEnds = times.every((time) => dayOfMonth(time + DAY) === 1);
  const isAligned = (time: number): boolean =>
    !((time - first) % DAY) && (areEnds || dayOfMonth(time) === dayOfMonth(first));
  if (!times.every(isAligned)) return;
  const numbers = times.map((time) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth());
  const gaps = gapsOf(numbers);
  const common = gaps.reduce(divisor);
  // January, March and May are more likely months with some missing than periods of two.
  const months = gaps.length > 3 ? common : ([12, 3].find((own) => common % own === 0) ?? 1);
  const from = new Date(first + (areEnds ? DAY : 0));
  return {
    months,
    slots: numbers.map((number) => (number - (numbers[0] ?? 0)) / months),
    startOf: (slot) => new Date(from).setUTCMonth(from.getUTCMonth() + slot * months) - (areEnds ? DAY : 0),
  };
}

function byInterval(times: number[], first: number): Periods | undefined {
  const gaps = gapsOf(times);
  const unit = gaps.reduce((a, b) => Math.min(a, b));
  // Uneven samples that are stamped to the second are a whole number of seconds apart, too.
  if (unit <= 1000 || gaps.some((gap) => gap % unit)) return;
  let slots = times.map((time) => (time - first) / unit);
  let startOf = (slot: number): number => first + slot * unit;
  const weekday = (time: number): number => (new Date(time).getUTCDay() + 6) % 7;
  if (unit === DAY && times.length > 3 && times.every((time) => weekday(time) < 5)) {
    const lead = weekday(first);
    slots = slots.map((day) => day - 2 * Math.floor((day + lead) / 7));
    startOf = (slot) => first + (slot + 2 * Math.floor((slot + lead) / 5)) * DAY;
  }
  // Scattered events have a smallest gap as well, but it is rare, and leaves most periods empty.
  const isUsual = gapsOf(slots).filter((gap) => gap === 1).length * 2 >= gaps.length;
  const isDense = unit >= DAY && times.length * 3 > (slots.at(-1) ?? 0);
  return isUsual || isDense ? { slots, startOf } : undefined;
}

/** `times` are distinct and in order. There are no periods if they are irregular. */
export function periodsOf(times: number[]): Periods | undefined {
  const [first = 0] = times;
  return times.length > 1 ? (byMonths(times, first) ?? byInterval(times, first)) : undefined;
}
