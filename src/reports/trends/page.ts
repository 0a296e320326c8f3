// trends.html

import { named, plural } from "../../domain/text.js";
import { dollars, percent, VERDICT_TONES } from "../document.js";
import { CHART_STYLE } from "../html/charts.js";
import { type Content, html, type Markup } from "../html/markup.js";
import { badge, figures, notice, numeric, page, type Section, sections, table } from "../html/page.js";
import { inStretches } from "../html/parts.js";
import { byModel, COST, FINDINGS, overTime, VERDICTS } from "./charts.js";
import { decided } from "./findings.js";
import { type ExcludedRun, rate } from "./runs.js";
import { EXCLUSION_NAMES, exclusionSentence, type RunRow, type Totals, type Trends } from "./summary.js";

const TITLE = "Review trends";
const MOST_REASONS = 3;

const STYLE = html`${CHART_STYLE}
.detail { display: block; color: var(--muted); font-size: .8125rem; font-weight: 400; }
.badge { white-space: nowrap; }
footer { margin-top: 2.5rem; }
@media (min-width: 48rem) {
  td[data-label="Run"] { width: 33%; min-width: 11.5rem; }
  td[data-label="Risk"] { min-width: 0; white-space: nowrap; }
}
@media (min-width: 52rem) { time { white-space: nowrap; } }
`;

export function renderTrendsPage(trends: Trends): string {
  const { runs, totals, excluded, stamp } = trends;
  const newestFirst = runs.toReversed();
  const counted = newestFirst.filter((run): run is RunRow => run.state === "counted");
  const others = newestFirst.filter((run): run is ExcludedRun => run.state !== "counted");
  const parts: Section[] = [
    ...(counted.length > 0 ? countedSections(trends, counted) : []),
    ["not-counted", "Not counted", inStretches(others, dayOf, excludedTable)],
  ];
  const exclusions = exclusionSentence(trends);
  const tone = excluded.damaged + excluded.altered > 0 ? "warning" : "plain";
  const body = html`<h1>${TITLE}</h1>
<p class="muted">${plural(runs.length, "run")}, ${span(runs)}. Times are UTC.${stamp && html`<br>${stamp}`}</p>
${counted.length > 0 ? headline(totals) : html`<p>There is no finished, intact review here, so there is no pass rate.</p>`}
${exclusions && notice(html`${exclusions} <a href="#not-counted">See which</a>.`, tone)}
${sections(parts)}
<footer class="muted">A run counts if its files match its digest and give its verdict. Who signed it is not checked here: <code>adversarial-review verify</code> does that.</footer>`;
  return page({ title: TITLE, body, style: STYLE });
}

function countedSections(trends: Trends, counted: readonly RunRow[]): Section[] {
  const { totals, period } = trends;
  const findings = totals.findings.raised > 0 ? overTime(FINDINGS, trends) : html`<p>No counted run has a finding.</p>`;
  return [
    ["verdicts", `Verdicts by ${period}`, overTime(VERDICTS, trends)],
    ["findings", `New findings by ${period}`, findings],
    ["cost", `Cost by ${period}`, overTime(COST, trends)],
    ["models", "Findings upheld, by model", byModel(trends)],
    ["runs", "Runs", inStretches(counted, dayOf, runTable)],
  ];
}

const dayOf = ({ started_at }: { started_at: string }): string => started_at.slice(0, 10);

function span(runs: Trends["runs"]): string {
  const [first, last] = [runs[0], runs.at(-1)].map((run) => run && dayOf(run));
  return first === last ? `on ${first}` : `from ${first} to ${last}`;
}

function headline({ runs, verdicts, pass_rate, findings, cost_usd, cost_unknown_calls }: Totals): Markup {
  const unpriced = cost_unknown_calls > 0 && detail(`${plural(cost_unknown_calls, "call")} with no price`);
  return figures([
    {
      label: "Pass rate",
      value: percent(pass_rate),
      note: [
        `${verdicts.PASS} of ${plural(runs, "run")}`,
        detail(`${verdicts.FAIL}\u00a0FAIL, ${verdicts.BLOCKED}\u00a0BLOCKED`),
      ],
    },
    { label: "Findings", value: findings.raised, note: `${findings.critical + findings.high} high or critical` },
    {
      label: "Findings upheld",
      value: percent(rate(findings.upheld, decided(findings))),
      note: [`${findings.upheld} of ${decided(findings)} decided`, detail(`${findings.undecided} undecided`)],
    },
    { label: "Cost", value: dollars(cost_usd), note: [`${dollars(cost_usd / runs)} a run`, unpriced] },
  ]);
}

const detail = (text: string | null): Content => text && html`<span class="detail">${text}</span>`;

const when = (time: string): Markup => html`<time datetime="${time}">${time.slice(0, 16).replace("T", " ")}</time>`;

function runTable(runs: readonly RunRow[]): Content {
  return table(
    "Runs",
    ["Run", "Started", "Verdict", "Risk", ...numeric("Findings", "Cost")],
    runs.map(({ run, format, branch, started_at, verdict, reasons, note, risk, findings, ...cost }) => [
      [run, detail(format === 1 ? "format 1" : branch)],
      when(started_at),
      [badge(verdict, VERDICT_TONES[verdict]), detail(note ?? named(reasons, MOST_REASONS))],
      risk,
      [`${findings.new} new`, findings.seen_before > 0 && detail(`${findings.seen_before} seen before`)],
      [dollars(cost.cost_usd), cost.cost_unknown_calls > 0 && detail(`${cost.cost_unknown_calls} unpriced`)],
    ]),
  );
}

function excludedTable(runs: readonly ExcludedRun[]): Content {
  return table(
    "Runs that are not counted",
    ["Run", "Started", "State", "Why"],
    runs.map(({ run, started_at, state, why }) => [
      run,
      when(started_at),
      badge(EXCLUSION_NAMES[state], state === "damaged" || state === "altered" ? "bad" : "plain"),
      why,
    ]),
  );
}
