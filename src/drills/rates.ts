import { percent } from "../reports/document.js";

export interface Interval {
  low: number;
  high: number;
}

export interface Rate {
  count: number;
  of: number;
  /** Both are null when there was nothing to count. */
  rate: number | null;
  interval: Interval | null;
}

const Z_95 = 1.959964;

/** The 95% Wilson score interval of a proportion, which stays honest at 0 and with few trials. Null with none. */
export function wilson(successes: number, trials: number): Interval | null {
  if (trials === 0) return null;
  const z2 = Z_95 ** 2;
  const centre = (successes + z2 / 2) / (trials + z2);
  const reach = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + z2 / 4)) / (trials + z2);
  return { low: successes === 0 ? 0 : centre - reach, high: successes === trials ? 1 : centre + reach };
}

export function rateOf<T>(items: readonly T[], holds: (item: T) => boolean): Rate {
  const [count, of] = [items.filter(holds).length, items.length];
  return { count, of, rate: of === 0 ? null : count / of, interval: wilson(count, of) };
}

export function fraction(count: number, of: number): string {
  return of === 0 ? "unknown" : `${count} of ${of}`;
}

/** As in `0 of 5 (0–43%)`. */
export function rateText(rate: Rate | undefined): string {
  if (!rate) return "not run";
  const { count, of, interval } = rate;
  const range = interval ? ` (${percent(interval.low).replace("%", "")}–${percent(interval.high)})` : "";
  return `${fraction(count, of)}${range}`;
}
