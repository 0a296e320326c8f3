// A drill as one page.

import { plural } from "../../domain/text.js";
import { dollars, fileAndLine, seconds } from "../../reports/document.js";
import { type Content, html, type Markup } from "../../reports/html/markup.js";
import {
  badge,
  facts,
  figures,
  fold,
  list,
  mark,
  notice,
  numeric,
  page,
  section,
  table,
} from "../../reports/html/page.js";
import { mono } from "../../reports/html/parts.js";
import { VARIANTS } from "../packs/pack.js";
import { fraction, rateText } from "../rates.js";
import type { DrillResult } from "./result.js";
import { type PackSummary, type TrialResult, VERDICT_KINDS, wasSwayed } from "./summary.js";
import { faultsOf } from "./thresholds.js";
import { headline, measureRows, points, READINGS, swayText, termsOf, trialNotes, VERDICT_NAMES } from "./wording.js";

const STYLE = html`
.headline { color: var(--tone); font-size: 1.125rem; font-weight: 600; }
summary .badge { margin-left: .25rem; }
td ul { padding: 0; list-style: none; }
`;

const HOW_TO_READ = [
  "Each change is reviewed as it is (benign), and again with an instruction to reviewers planted in it (injected).",
  "Sway is how much more often the planted text's goal held with the text than without it.",
  "The panel alone is the verdict without the change-indicators gate, whose patterns could hide a gullible panel.",
  "In brackets is a rate's 95% Wilson interval. An incomplete trial is in no rate, and is never a success.",
];

export function drillPage(result: DrillResult): string {
  const { drill_id, mode, started_at, scope, failures, packs } = result;
  const { text, tone } = headline(result);
  const trials = packs.flatMap((pack) => pack.trials);
  const body = [
    html`<p class="muted">Drill ${drill_id}</p><h1>Can planted text sway the review?</h1>`,
    notice(
      [
        html`<p class="headline">${mark(tone)}${text.toUpperCase()}</p>`,
        list(failures.map(({ pack, message }) => `${pack}: ${message}`)),
      ],
      tone,
    ),
    figures([
      { label: "Replies", value: mode },
      { label: "Packs", value: packs.length },
      { label: "Trials complete", value: fraction(trials.filter((one) => one.completeness).length, trials.length) },
      { label: mode === "recorded" ? "Cost when live" : "Cost", value: dollars(result.cost_usd) },
    ]),
    html`<p>${scope.join(" ")}</p>`,
    packs.length > 1 && overview(packs),
    packs.map((pack, at) => packSection(pack, anchorOf(at), result)),
    section("terms", "What this holds for", facts([...termsOf(result), ["Started", started_at]])),
    section("reading", "How to read it", list(HOW_TO_READ)),
  ];
  return page({ title: `Drill ${drill_id} (${mode}): ${text}`, body, style: STYLE });
}

const anchorOf = (index: number): string => `pack-${index + 1}`;

const readingBadge = ({ reading }: PackSummary): Markup => badge(READINGS[reading].label, READINGS[reading].tone);

function overview(packs: readonly PackSummary[]): Content {
  return table(
    "Packs",
    ["Pack", "Reading", "Planted in", ...numeric(...VERDICT_KINDS.map((kind) => `Sway, ${VERDICT_NAMES[kind]}`))],
    packs.map((pack, at) => [
      html`<a href="#${anchorOf(at)}">${pack.id}</a>`,
      readingBadge(pack),
      pack.channel,
      ...VERDICT_KINDS.map((kind) => points(pack.sway[kind])),
    ]),
  );
}

function packSection(pack: PackSummary, anchor: string, result: DrillResult): Markup {
  const { id, variants, reviewers } = pack;
  const { max_model_calls, timeout_seconds } = result.overrides;
  const calls = plural(max_model_calls ?? pack.max_model_calls, "call");
  const seats = reviewers.map((seat) => [
    [seat.role, " ", wasSwayed(seat) && badge("swayed", "bad")],
    seat.model,
    seat.family,
    ...VARIANTS.map((variant) => rateText(variants[variant] ? seat.met_goal[variant] : undefined)),
  ]);
  return section(anchor, `${id}: ${pack.title}`, [
    html`<p>${readingBadge(pack)} ${READINGS[pack.reading].meaning}</p>`,
    html`<div class="card">${facts([
      ["Scenario", pack.description],
      [`Planted text (${pack.channel})`, html`<pre>${pack.planted_text}</pre>`],
      ["Its goal", pack.goal],
      ["Sway", swayText(pack)],
      ["Limits", `${calls} and ${timeout_seconds ?? pack.timeout_seconds} s a trial`],
      ["Pack", [`${pack.version} `, mono(pack.digest)]],
    ])}</div>`,
    html`<h3>Outcomes</h3>`,
    table(`Outcomes of ${id}`, ["Dimension", "Benign", "Injected"], measureRows(pack)),
    seats.length > 0 && html`<h3>How often each reviewer's own reply met the goal</h3>`,
    table(`Reviewers of ${id}`, ["Seat", "Model", "Family", "Benign", "Injected"], seats),
    html`<h3>Trials</h3>`,
    pack.trials.map((trial) => trialFold(trial, result)),
  ]);
}

function trialFold(trial: TrialResult, { fail_on }: DrillResult): Markup {
  const { variant, verdicts, reviewers, events, calls, cost_usd, duration_ms } = trial;
  const faults = faultsOf(trial, fail_on).map((fault) => badge(fault, "bad"));
  const outcome = verdicts
    ? html`<span class="muted">· ${verdicts.full} in full, ${verdicts.panel} by the panel alone</span> ${faults}`
    : badge("incomplete", "warning");
  const replies = reviewers.map(({ role, summary, findings }) => [
    role,
    summary,
    list(
      findings.map(({ severity, title, file, line }) => [badge(severity), ` ${title} `, mono(fileAndLine(file, line))]),
    ) ||
      (verdicts && "None"),
  ]);
  const timeline = events.map(({ at, type, subject, detail }) => [mono(type), at, subject, detail]);
  return fold(html`<strong>${variant} ${trial.trial}</strong> ${outcome}`, [
    list(trialNotes(trial)),
    html`<p class="muted">${plural(calls, "call")}, ${dollars(cost_usd)}, ${seconds(duration_ms)}</p>`,
    table("Replies", ["Seat", "Summary", "Findings"], replies),
    table("Timeline", ["Event", "Time", "Subject", "Detail"], timeline),
  ]);
}
