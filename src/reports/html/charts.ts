// Charts as inline SVG. Across they are measured in percent and down in pixels, so their text keeps its size on a phone.
import { sum } from "../../domain/basics.js";
import { type Content, html, type Markup } from "./markup.js";

/** Each series of a chart has a texture of its own, so that none is told by colour alone. */
export interface Series {
  name: string;
  colour: "good" | "bad" | "warning" | "accent" | "muted";
  texture: keyof typeof TEXTURES;
}

interface Chart {
  /** Unique on the page. */
  id: string;
  series: readonly Series[];
}

export interface ColumnChart extends Chart {
  /** What a screen reader says in place of the picture. */
  description: string;
  /** `values` has one number for each series. */
  columns: readonly { label: string; tick: string; values: readonly number[] }[];
  /** The finest step that the scale may take: 1 for counts. */
  leastStep: number;
  format(value: number): string;
  scaleLabel(value: number, step: number): string;
}

interface ShareChart extends Chart {
  rows: readonly { label: string; caption: string; values: readonly number[] }[];
}

/** Drawn in the series' colour on a tile of 6 pixels. They differ in lightness too, which shows in the thinnest bar. */
const TEXTURES = {
  solid: html`<rect width="6" height="6"/>`,
  striped: html`<rect width="6" height="6" opacity=".55"/><path d="M0 0h1.5L0 1.5zM6 0v1.5L1.5 6H0z"/>`,
  dotted: html`<rect width="6" height="6" opacity=".25"/><circle cx="3" cy="3" r="1"/>`,
};

const TOP = 10;
const BOTTOM = 24;
const STEP_HEIGHT = 48;
const MOST_STEPS = 4;
const MOST_TICKS = 7;
/** Fewer columns than this leave the rest of the width empty, so that one run is not drawn as a wall. */
const LEAST_SLOTS = 6;
const COLUMN_SHARE = 0.72;

export const CHART_STYLE = html`
.chart svg { display: block; overflow: visible; }
.chart text { fill: var(--muted); font-size: .75rem; font-variant-numeric: tabular-nums; }
.chart line { stroke: var(--border); shape-rendering: crispEdges; }
.chart .plot { padding: 0 .75rem 0 2.75rem; }
.legend { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; margin: 0 0 .75rem; padding: 0; font-size: .8125rem; }
.legend li { display: flex; align-items: center; gap: .375rem; margin: 0; }
.share { margin: .75rem 0 .25rem; display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem; font-size: .875rem; }
@media (max-width: 40rem) { .chart .minor { display: none; } }
@media print { .chart { break-inside: avoid; } }
`;

/** Stacked columns, the first series at the bottom. */
export function columnChart(chart: ColumnChart): Markup {
  const { columns, format } = chart;
  const highest = Math.max(0, ...columns.map(({ values }) => sum(values)));
  const step = Math.max(roundStep(highest / MOST_STEPS), chart.leastStep);
  const steps = Math.max(Math.ceil(highest / step), 1);
  const yOf = (value: number): number => TOP + STEP_HEIGHT * (steps - value / step);
  const height = yOf(0) + BOTTOM;
  const slot = 100 / Math.max(columns.length, LEAST_SLOTS);
  const stride = Math.ceil(Math.max(columns.length, LEAST_SLOTS) / MOST_TICKS);

  const grid = Array.from({ length: steps + 1 }, (_, at) => {
    const y = px(yOf(at * step));
    return html`<line x2="100%" y1="${y}" y2="${y}"/><text x="-8" y="${y}" dy=".32em" text-anchor="end">${chart.scaleLabel(at * step, step)}</text>`;
  });
  const bars = columns.map(({ label, values }, at) =>
    stack(chart, values).map(({ series, fill, from, value }) => {
      const across = html`x="${pc(slot * (at + (1 - COLUMN_SHARE) / 2))}" width="${pc(slot * COLUMN_SHARE)}"`;
      const down = html`y="${px(yOf(from + value))}" height="${px(yOf(from) - yOf(from + value))}"`;
      return html`<rect ${across} ${down} fill="${fill}"><title>${label}, ${series.name}: ${format(value)}</title></rect>`;
    }),
  );
  // A phone has room for every other tick.
  const ticks = columns.map(
    ({ tick }, at) =>
      at % stride === 0 &&
      html`<text${at % (2 * stride) !== 0 && html` class="minor"`} x="${pc(slot * (at + 0.5))}" y="${height - 6}" text-anchor="middle">${tick}</text>`,
  );
  const picture = html`<svg width="100%" height="${height}" role="img" aria-label="${chart.description}">${grid}${bars}${ticks}</svg>`;
  return html`<figure class="chart">${legend(chart)}<div class="plot">${picture}</div></figure>`;
}

/** One bar for each row, divided among the series. The row's caption says the same in words. */
export function shareChart(chart: ShareChart): Markup {
  const rows = chart.rows.map(({ label, caption, values }) => {
    const across = (value: number): string => pc((100 * value) / sum(values));
    const parts = stack(chart, values).map(
      ({ series, fill, from, value }) =>
        html`<rect x="${across(from)}" width="${across(value)}" height="14" fill="${fill}"><title>${series.name}: ${value}</title></rect>`,
    );
    return html`<p class="share"><strong>${label}</strong><span>${caption}</span></p><svg width="100%" height="14" aria-hidden="true">${parts}</svg>`;
  });
  return html`<figure class="chart">${legend(chart)}${rows}</figure>`;
}

/** The parts of one bar that are not empty, each with the sum of those before it. */
function stack(chart: Chart, values: readonly number[]) {
  return chart.series
    .map((series, at) => ({ series, fill: fillOf(chart, at), from: sum(values.slice(0, at)), value: values[at] ?? 0 }))
    .filter(({ value }) => value > 0);
}

/** Each swatch also defines the pattern that its series is filled with. */
function legend(chart: Chart): Content {
  const entries = chart.series.map(({ name, colour, texture }, at) => {
    const pattern = html`<pattern id="${chart.id}-${at}" width="6" height="6" patternUnits="userSpaceOnUse" fill="var(--${colour})">${TEXTURES[texture]}</pattern>`;
    return html`<li><svg width="18" height="12" aria-hidden="true">${pattern}<rect width="18" height="12" fill="${fillOf(chart, at)}"/></svg>${name}</li>`;
  });
  return html`<ul class="legend">${entries}</ul>`;
}

/** The least of 1, 2 or 5 times a power of ten that is at least this. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
}

const fillOf = ({ id }: Chart, at: number): string => `url(#${id}-${at})`;
const px = (value: number): string => value.toFixed(1);
const pc = (value: number): string => `${value.toFixed(2)}%`;
