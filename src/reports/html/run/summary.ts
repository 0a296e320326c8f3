// The top of the page: the verdict, why, and what to do.
import { plural } from "../../../domain/text.js";
import type { Verdict, VerdictName } from "../../../domain/verdict.js";
import { FINDING_EFFECTS } from "../../annotations.js";
import { dollars, VERDICT_TONES } from "../../document.js";
import type { ShownRun } from "../../renderer.js";
import { TOOL_NAME } from "../../renderer.js";
import { isReadByAll } from "../../verdict.js";
import { type Content, html, type Markup } from "../markup.js";
import { figures, mark, notice } from "../page.js";
import { moment, mono, sentences } from "../parts.js";

const MEANINGS: Record<VerdictName, string> = {
  PASS: "Nothing on record blocks this change.",
  FAIL: "This change must not ship as it is.",
  BLOCKED: "This change cannot ship until more is known or decided.",
};

/** The publisher of the scripted router's models. */
const SCRIPTED = "scripted/";

export function summary(run: ShownRun): Markup {
  const { verdict, reasons, next_steps, caveats, risk, run_id, computed_at } = run.verdict;
  const tone = VERDICT_TONES[verdict];
  const about = [subjectInBrief(run), risk && `${risk} risk`, moment(computed_at)].filter(Boolean);
  return html`<header>
<p class="masthead"><strong>${TOOL_NAME}</strong> ${mono(run_id)}</p>
${warnings(run).map((warning) => notice(warning, "warning"))}
<div class="card verdict ${tone}">
<h1><span class="stamp">${mark(tone)}${verdict}</span> ${MEANINGS[verdict]}</h1>
<p class="about">${about.map((one) => html`<span>${one}</span>`)}</p>
${part("Why", sentences(reasons))}
${part("Next", sentences(next_steps))}
${part("Caveats", sentences(caveats.map(({ message }) => message)))}
</div>
${headlines(run.verdict)}
<p class="muted">This page proves nothing: anyone can edit it. <a href="#verify">Verify the run</a> that it describes.</p>
</header>`;
}

function part(heading: string, body: Content): Content {
  return body && html`<div class="part"><h2>${heading}</h2><div>${body}</div></div>`;
}

function subjectInBrief({ verdict: { subject } }: ShownRun): Content {
  if (!subject) return "Names no code";
  return html`${mono(subject.branch ?? subject.head_commit.slice(0, 12))} against ${mono(subject.base_ref)}, tree ${mono(subject.tree.slice(0, 12))}`;
}

/** What a reader has to know before the verdict. */
function warnings({ verdict: { kind, coverage }, warning }: ShownRun): Content[] {
  const isScripted = kind === "demo" || coverage.panel.seats.some(({ model }) => model.startsWith(SCRIPTED));
  const unreal = [
    kind !== "review" && `This is a ${kind} run.`,
    isScripted && "Its reviewers are scripted: no model was asked.",
  ].filter(Boolean);
  return [
    unreal.length > 0 && html`<strong>Not a real review.</strong> ${unreal.join(" ")}`,
    warning && html`<strong>No stored verdict backs this page.</strong> It shows what the run's records give now.`,
  ].filter(Boolean);
}

function headlines({ gates, findings, coverage }: Verdict): Markup {
  const { files, panel, cost_usd, cost_cap_usd, cost_unknown_calls } = coverage;
  const excused = gates.filter(({ status }) => status === "NOT_APPLICABLE" || status === "WAIVED").length;
  const standing = findings.filter(({ status }) => FINDING_EFFECTS[status]);
  const read = files.filter((file) => isReadByAll(file, panel));
  const cap = cost_cap_usd !== null && `of a ${dollars(cost_cap_usd)} cap`;
  return figures([
    { label: "Findings", value: findings.length, note: findings.length > 0 && `${standing.length} against the change` },
    {
      label: "Gates passed",
      value: `${coverage.gates.passed.length} of ${gates.length}`,
      note: excused > 0 && `${excused} excused`,
    },
    { label: "Seats that reported", value: `${panel.roles_filled.length} of ${panel.roles_required.length}` },
    ...(files.length > 0
      ? [{ label: "Files read", value: `${read.length} of ${files.length}`, note: "by every seat" }]
      : []),
    {
      label: "Cost",
      value: dollars(cost_usd),
      note: cost_unknown_calls > 0 ? `and ${plural(cost_unknown_calls, "call")} with no price` : cap,
    },
  ]);
}
