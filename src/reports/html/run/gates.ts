// Every gate with its result, and what it printed, found and tried before.

import type { GateRecord } from "../../../domain/records/gates.js";
import { plural } from "../../../domain/text.js";
import type { Coverage, GateSummary } from "../../../domain/verdict.js";
import { effectOfHit } from "../../annotations.js";
import { fileAndLine, seconds, type Tone } from "../../document.js";
import type { ShownRun } from "../../renderer.js";
import { endOfOutput } from "../../verdict.js";
import { type Content, html, type Markup } from "../markup.js";
import { badge, fold, table } from "../page.js";
import { inStretches, listing, moment, mono, muted, prose, sentence, words } from "../parts.js";

/** The most urgent first. */
const TONES: Record<GateSummary["status"], Tone> = {
  FAIL: "bad",
  BLOCKED: "warning",
  MISSING: "warning",
  PASS: "good",
  WAIVED: "plain",
  NOT_APPLICABLE: "plain",
};

const SOURCES: Record<GateRecord["source"], string> = {
  run: "Run by the program",
  builtin: "Built in",
  policy: "Given by the policy",
  record: "Reported, not seen",
};

const result = (status: GateSummary["status"]): Markup => badge(words(status), TONES[status]);

export function gatesSection({ verdict: { gates, coverage }, records }: ShownRun): Content {
  if (gates.length === 0) return html`<p>No gate is on record.</p>`;
  const urgency = ({ status }: GateSummary): number => Object.keys(TONES).indexOf(status);
  const rows = gates
    .toSorted((a, b) => urgency(a) - urgency(b))
    .map((gate) => {
      const { name, status, summary, hits, attempts } = gate;
      const tried = attemptsOf(gate, records.gates.get(name) ?? []);
      return html`<div class="gate"><h3>${name}</h3><div>${result(status)}</div><div>
<div class="prose">${sentence(summary)}</div>${muted(termsOf(gate, coverage.gates))}${listing(endOfOutput(gate.output_tail))}
${attempts.length > 0 && fold(plural(attempts.length, "attempt"), tried)}
</div>${hits.length > 0 && html`<div class="hits">${hitsOf(gate)}</div>`}</div>\n`;
    });
  return html`<div class="card gates">${rows}</div>`;
}

function termsOf({ name, status }: GateSummary, { waived, not_applicable, required }: Coverage["gates"]): Content {
  const waiver = waived.find((one) => one.name === name);
  if (waiver)
    return `Waived by ${waiver.authorized_by}${status === "FAIL" ? ", but no waiver excuses a failure" : ""}.`;
  const exemption = not_applicable.find((one) => one.name === name);
  return exemption ? `Excused by ${exemption.authorized_by}.` : !required.includes(name) && "Not required.";
}

/** A run of format 1 has only what the verdict says of an attempt. */
function attemptsOf({ attempts, output_tail }: GateSummary, records: readonly GateRecord[]): Content {
  const items = attempts.map(({ status, command, exit_code, recorded_at }, at) => {
    const record = records[at];
    const details = [
      record && (record.taken_in ? "Handed in by another CI job" : SOURCES[record.source]),
      exit_code !== null && `exit code ${exit_code}`,
      record?.duration_ms !== undefined && seconds(record.duration_ms),
      moment(recorded_at),
    ];
    return html`<li>${result(status)} ${mono(command)}${muted(details.filter(Boolean).join(", "))}${listing(record?.output_tail ?? output_tail)}</li>`;
  });
  return html`<ol>${items}</ol>`;
}

function hitsOf(gate: GateSummary): Content {
  const { name, hits } = gate;
  const row = (hit: GateSummary["hits"][number]): Content[] => {
    const { id, rule, severity, title, evidence, decoded, file, line, commit, accepted_until } = hit;
    const effect = effectOfHit(hit, gate);
    const standing = effect ? result(effect) : badge("advisory");
    return [
      [title, muted([mono(id), ", rule ", mono(rule)])],
      [mono(fileAndLine(file, line)), commit && muted(["in commit ", mono(commit.slice(0, 12))])],
      [evidence !== title && prose(evidence), decoded && prose(`Decoded: ${decoded}`)],
      [accepted_until ? badge(`accepted until ${accepted_until}`) : standing, muted(severity)],
    ];
  };
  const show = (some: GateSummary["hits"]): Content =>
    table(`Hits of ${name}`, ["Hit", "Where", "Evidence", "Effect"], some.map(row));
  return inStretches(hits, ({ file }) => file, show);
}
