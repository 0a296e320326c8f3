// The four charts of the trends page, each with its numbers in a table.
import { plural } from "../../domain/text.js";
import { dollars, percent } from "../document.js";
import { type ColumnChart, columnChart, type Series, shareChart } from "../html/charts.js";
import { type Content, html, type Markup } from "../html/markup.js";
import { facts, fold, numeric, table } from "../html/page.js";
import { decided, type ModelRecord } from "./findings.js";
import type { Unit } from "./periods.js";
import type { Period, Trends } from "./summary.js";

const MOST_CHARTED_MODELS = 12;

const utc = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat("en-US", { ...options, hourCycle: "h23", timeZone: "UTC" });

const DAY = utc({ month: "short", day: "numeric" });
const CLOCK = utc({ hour: "2-digit", minute: "2-digit" });

/** A period's heading in a table, how much of its timestamp names it, and its short form under an axis. */
const UNITS: Record<Unit, { heading: string; length: number; tick: Intl.DateTimeFormat }> = {
  run: { heading: "Run started", length: 19, tick: DAY },
  hour: { heading: "Hour", length: 16, tick: CLOCK },
  day: { heading: "Day", length: 10, tick: DAY },
  week: { heading: "Week of", length: 10, tick: DAY },
  month: { heading: "Month", length: 7, tick: utc({ month: "short", year: "numeric" }) },
  year: { heading: "Year", length: 4, tick: utc({ year: "numeric" }) },
};

interface Measure extends Pick<ColumnChart, "id" | "leastStep" | "format" | "scaleLabel"> {
  title: string;
  series: (Series & { of(period: Period): number })[];
  /** Columns that the table has and the chart does not. */
  more: Record<string, (period: Period) => Content>;
}

const COUNT = { leastStep: 1, format: String, scaleLabel: String };

export const VERDICTS: Measure = {
  id: "verdicts",
  title: "Verdicts",
  series: [
    { name: "PASS", colour: "good", texture: "solid", of: ({ verdicts }) => verdicts.PASS },
    { name: "BLOCKED", colour: "warning", texture: "dotted", of: ({ verdicts }) => verdicts.BLOCKED },
    { name: "FAIL", colour: "bad", texture: "striped", of: ({ verdicts }) => verdicts.FAIL },
  ],
  more: { Runs: ({ runs }) => runs, "Pass rate": ({ pass_rate }) => percent(pass_rate) },
  ...COUNT,
};

export const FINDINGS: Measure = {
  id: "findings",
  title: "New findings",
  series: [
    {
      name: "High or critical",
      colour: "bad",
      texture: "solid",
      of: ({ findings }) => findings.critical + findings.high,
    },
    { name: "Medium", colour: "warning", texture: "striped", of: ({ findings }) => findings.medium },
    { name: "Low", colour: "muted", texture: "dotted", of: ({ findings }) => findings.low },
  ],
  more: { All: ({ findings }) => findings.raised, Runs: ({ runs }) => runs },
  ...COUNT,
};

export const COST: Measure = {
  id: "cost",
  title: "Cost",
  series: [{ name: "Model calls", colour: "accent", texture: "solid", of: ({ cost_usd }) => cost_usd }],
  more: {
    Runs: ({ runs }) => runs,
    "Mean per run": ({ cost_usd, runs }) => (runs > 0 ? dollars(cost_usd / runs) : "–"),
    "Calls with no price": ({ cost_unknown_calls }) => cost_unknown_calls,
  },
  leastStep: 0.01,
  format: dollars,
  scaleLabel: (value, step) => `$${value.toFixed(step < 1 ? 2 : 0)}`,
};

export function overTime({ title, more, ...measure }: Measure, { period: unit, periods }: Trends): Markup {
  const { series, format } = measure;
  const { heading, length, tick } = UNITS[unit];
  const isOneDay = new Set(periods.map(({ start }) => start.slice(0, 10))).size === 1;
  const ticks = unit === "run" && isOneDay ? CLOCK : tick;
  const labelOf = ({ start }: Period): string => start.slice(0, length).replace("T", " ");
  const valuesOf = (period: Period): number[] => series.map(({ of }) => of(period));
  const name = `${title} by ${unit}`;
  const chart = columnChart({
    ...measure,
    description: `${name}. The table that follows has the numbers.`,
    columns: periods.map((period) => ({
      label: labelOf(period),
      tick: ticks.format(new Date(period.start)),
      values: valuesOf(period),
    })),
  });
  const numbers = table(
    name,
    [heading, ...numeric(...series.map(({ name }) => name), ...Object.keys(more))],
    periods.map((period) => [
      labelOf(period),
      ...valuesOf(period).map(format),
      ...Object.values(more).map((of) => of(period)),
    ]),
  );
  return html`<div class="card">${chart}${fold(`${name}, as a table`, numbers)}</div>`;
}

const DEFINITIONS = facts([
  ["Upheld", "Confirmed by a person or a failing test, fixed, or accepted as a known risk."],
  ["Dismissed", "Ruled a false positive, by a person or by automatic triage."],
  ["Undecided", "Open, unresolved, or advice that nobody ruled on. It is not in the rate."],
]);

export function byModel({ models }: Trends): Markup {
  const judged = models.filter((record) => decided(record) > 0);
  const chart = shareChart({
    id: "models",
    series: [
      { name: "Upheld", colour: "accent", texture: "solid" },
      { name: "Dismissed", colour: "muted", texture: "striped" },
    ],
    rows: judged.slice(0, MOST_CHARTED_MODELS).map((record) => ({
      label: record.model,
      caption: `${upheldShare(record)} upheld; ${record.undecided} undecided`,
      values: [record.upheld, record.dismissed],
    })),
  });
  const numbers = table(
    "Findings by model",
    ["Model", ...numeric("Runs", "Raised", "Upheld", "Dismissed", "Undecided", "Upheld of decided")],
    models.map((one) => [one.model, one.runs, one.raised, one.upheld, one.dismissed, one.undecided, upheldShare(one)]),
  );
  const uncharted = judged.length - MOST_CHARTED_MODELS;
  return html`<div class="card">
${judged.length > 0 ? chart : html`<p>No finding has been upheld or dismissed yet.</p>`}
${uncharted > 0 && html`<p class="muted">The table has ${plural(uncharted, "more model")} with decided findings.</p>`}
${models.length > 0 && fold("Findings by model, as a table", numbers)}</div>
${DEFINITIONS}
<p class="muted">A finding counts once, by the latest decision on it, however many runs carried or repeated it. Models hold different seats and read different changes, so this is no ranking, and a rate from a few findings says little.</p>`;
}

function upheldShare(record: ModelRecord): string {
  return record.upheld_rate === null ? "–" : `${record.upheld} of ${decided(record)} (${percent(record.upheld_rate)})`;
}
