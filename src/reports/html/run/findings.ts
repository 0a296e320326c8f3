// Each finding on its code, with all that was said and decided about it.

import type { Dossier } from "../../../domain/records/dossier.js";
import { plural, toLines } from "../../../domain/text.js";
import type { FindingStatus, FindingSummary, Settlement } from "../../../domain/verdict.js";
import { fileAndLine } from "../../document.js";
import { carriedRemark, FINDING_TONES, faultsByUrgency, PLACE_REMARKS, settledBy } from "../../findings.js";
import type { ShownRun } from "../../renderer.js";
import { type Content, html, type Markup } from "../markup.js";
import { badge, facts, fold, list, table } from "../page.js";
import { inStretches, listing, mono, muted, prose, words } from "../parts.js";
import { proofOf } from "./proof.js";
import { concurrences, decisions, fixChecks, rebuttals } from "./voices.js";

/** A line of a finding's excerpt: `12 +| text`. */
const LISTED_LINE = /^(\d+) ([-+ ])\| ?(.*)$/;

const MOST_WITHOUT_INDEX = 3;

/** `anchor` is the page's own name for it, since a finding's id may be any text. */
interface Entry {
  finding: FindingSummary;
  anchor: string;
  dossier: Dossier | undefined;
}

export function findingsSection({ verdict: { findings, run_id, counts }, dossiers }: ShownRun): Content {
  if (findings.length === 0) {
    return html`<p>${counts.reviewers > 0 ? "No seat raised a finding." : "No seat's review is on record."}</p>`;
  }
  const dossierOf = new Map(dossiers.map((dossier) => [dossier.finding.id, dossier]));
  const entries = faultsByUrgency(findings)
    .flat()
    .map((finding, at) => ({ finding, anchor: `finding-${at + 1}`, dossier: dossierOf.get(finding.id) }));
  return inStretches(
    entries,
    ({ finding }) => `${finding.id} (${finding.status})`,
    (some) => [some.length > MOST_WITHOUT_INDEX && index(some), some.map((entry) => card(entry, run_id ?? ""))],
  );
}

function index(entries: readonly Entry[]): Content {
  const rows = entries.map(({ finding: { id, title, status, severity }, anchor }) => [
    html`<a href="#${anchor}">${title || "(no title)"}</a>`,
    mono(id),
    severity,
    badge(status, FINDING_TONES[status]),
  ]);
  return table("Findings", ["Finding", "Id", "Severity", "Status"], rows);
}

function card({ finding, anchor, dossier }: Entry, runId: string): Markup {
  const { id, status, severity, kind, title, role, model, group, proof, settlement } = finding;
  const remarks = [
    PLACE_REMARKS[finding.place],
    group !== id && `It is at the same place as ${group}.`,
    carriedRemark(finding, runId),
  ].filter(Boolean);
  const steps = dossier?.finding.reproduction ?? [];
  const testToAdd = dossier?.finding.regression_test;
  return html`<article class="card finding" id="${anchor}">
<p class="labels">${badge(status, FINDING_TONES[status])} ${badge(`${severity} severity`)} ${kind !== "defect" && badge(words(kind))} <span class="muted">${mono(id)} from the ${words(role)} seat, ${model}</span></p>
<h3>${title || "(no title)"}</h3>
${codeOf(finding, dossier?.finding.quote)}
${muted(remarks.join(" "))}
${facts([
  ["Evidence", prose(finding.evidence)],
  [
    "Scenario",
    [prose(finding.scenario), steps.length > 0 && fold(`${plural(steps.length, "step")} to reproduce it`, list(steps))],
  ],
  ["Suggested fix", [prose(finding.fix), testToAdd && fold("A test to add", prose(testToAdd))]],
  ["Proof", proof && proofOf(proof)],
  ["Rebuttals", rebuttals(finding, dossier)],
  ["Concurrences", dossier && concurrences(dossier)],
  ["Fix checks", dossier && fixChecks(dossier)],
  ["Decision", [settlement ? settled(status, settlement) : undecided(finding), dossier && decisions(dossier)]],
])}
</article>\n`;
}

/** Only an excerpt was read from the code. A quote is the seat's word. */
function codeOf(finding: FindingSummary, quote = ""): Markup {
  const found = excerpt(finding.code, finding.line);
  const quoted = !found && listing(quote);
  return html`<figure><figcaption>${placeOf(finding)}${quoted && ", as the seat quotes it"}</figcaption>${found || quoted}</figure>`;
}

/** Numbered code, with a pointer at the line that a finding is about. */
function excerpt(code: string, pointedAt: number): Content {
  const lines = toLines(code).map((line) => {
    const [, number, sign, text = line] = LISTED_LINE.exec(line) ?? [];
    const isPointedAt = Number(number) === pointedAt;
    const gutter = html`<span>${isPointedAt && "▸"}</span><span>${number}</span><span>${sign}</span>`;
    return html`<div${isPointedAt && html` class="pointed"`}>${gutter}<code>${text}</code></div>`;
  });
  return lines.length > 0 && html`<div class="excerpt">${lines}</div>`;
}

function placeOf({ file, line, side }: FindingSummary): Content {
  if (!file) return "The whole change";
  return [mono(fileAndLine(file, line)), side === "old" && " (removed code)"];
}

function undecided({ status }: FindingSummary): string {
  return status === "advisory" ? "None is needed: it does not block." : "None that settles it.";
}

function settled(status: FindingStatus, settlement: Settlement): Content {
  const { how, evidence, concurred_by } = settlement;
  const state = status === "expired" ? "accepted" : status;
  const concurs = concurred_by && `, and ${concurred_by} concurs`;
  const lapse = status === "expired" && " That date has passed.";
  // What a proof settled, its own sentence has said.
  return html`<div><strong class="state">${state}</strong> ${settledBy(settlement)}${concurs}.${lapse}</div>${how !== "proof" && prose(evidence)}`;
}
