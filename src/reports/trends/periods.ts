// Cuts a history of any length into few enough periods to chart. Times are UTC.
import { groupBy } from "../../domain/groups.js";

const MOST_SINGLE_RUNS = 20;
const MOST_PERIODS = 40;

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const WEEK_MS = 7 * DAY_MS;
const FIRST_MONDAY = Date.UTC(1970, 0, 5);

export type Unit = "run" | "hour" | "day" | "week" | "month" | "year";

/** Numbers the periods of one length, and says when each begins. */
interface Calendar {
  unit: Unit;
  numberOf(time: Date): number;
  startOf(number: number): number;
}

const every = (unit: Unit, ms: number): Calendar => ({
  unit,
  numberOf: (time) => Math.floor((time.getTime() - FIRST_MONDAY) / ms),
  startOf: (number) => FIRST_MONDAY + number * ms,
});

const MONTHS: Calendar = {
  unit: "month",
  numberOf: (time) => time.getUTCFullYear() * 12 + time.getUTCMonth(),
  startOf: (number) => Date.UTC(Math.floor(number / 12), number % 12),
};

const YEARS: Calendar = { unit: "year", numberOf: (time) => time.getUTCFullYear(), startOf: (year) => Date.UTC(year) };

const FINEST_FIRST = [every("hour", HOUR_MS), every("day", DAY_MS), every("week", WEEK_MS), MONTHS];

/** `runs` is oldest first. A period with no run is kept, so that a gap shows as one. */
export function splitIntoPeriods<Run extends { started_at: string }>(
  runs: readonly Run[],
): { unit: Unit; periods: { start: Date; runs: Run[] }[] } {
  const timeOf = (run: Run): Date => new Date(run.started_at);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last || runs.length <= MOST_SINGLE_RUNS) {
    return { unit: "run", periods: runs.map((run) => ({ start: timeOf(run), runs: [run] })) };
  }
  const lengthIn = ({ numberOf }: Calendar): number => numberOf(timeOf(last)) - numberOf(timeOf(first)) + 1;
  const calendar = FINEST_FIRST.find((one) => lengthIn(one) <= MOST_PERIODS) ?? YEARS;
  const byNumber = groupBy(runs, (run) => calendar.numberOf(timeOf(run)));
  const numbers = Array.from({ length: lengthIn(calendar) }, (_, at) => calendar.numberOf(timeOf(first)) + at);
  return {
    unit: calendar.unit,
    periods: numbers.map((number) => ({ start: new Date(calendar.startOf(number)), runs: byNumber.get(number) ?? [] })),
  };
}
