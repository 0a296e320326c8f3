import { named, plural, toLines } from "../domain/text.js";
import type { Coverage, FileCoverage, GateSummary, Verdict } from "../domain/verdict.js";
import { type Block, code, dollars, fileAndLine, item, section, unknownCostClause, VERDICT_TONES } from "./document.js";
import { findingBlocks } from "./findings.js";

const TAIL_LINES = 20;
const MAX_HITS = 25;
const MAX_PATHS = 50;

export function verdictTitle({ verdict, risk, run_id }: Pick<Verdict, "verdict" | "risk" | "run_id">): Block {
  return { kind: "title", tone: VERDICT_TONES[verdict], text: `VERDICT: ${verdict}  (risk=${risk}, run=${run_id})` };
}

export function verificationTitle({ ok, message }: { ok: boolean; message: string }): Block {
  return { kind: "title", tone: ok ? "good" : "bad", text: `${ok ? "VERIFIED" : "REFUSED"}: ${message}` };
}

/** The verdict, what stands against the change, and what to do next. */
export function verdictDocument(verdict: Verdict): Block[] {
  const afterPass = isVerifiable(verdict)
    ? ["Check it at any time: `adversarial-review verify --commit HEAD`, once the code is committed."]
    : [];
  return [
    verdictTitle(verdict),
    ...section("Why", verdict.reasons.map(item)),
    ...section("Findings", findingBlocks(verdict.findings, verdict.run_id)),
    ...section("Gate output", verdict.gates.flatMap(gateBlocks)),
    ...section(
      "Caveats",
      verdict.caveats.map(({ message }) => item(message)),
    ),
    ...section("Notes", verdict.notes.map(item)),
    ...section("Covered", coverageLines(verdict).map(item)),
    ...section("Next", (verdict.verdict === "PASS" ? afterPass : verdict.next_steps).map(item)),
  ];
}

/** Whether `verify` could accept it. */
export function isVerifiable({ signed_by, subject, kind }: Verdict): boolean {
  return signed_by !== null && subject !== null && kind === "review";
}

export function endOfOutput(output: string): string {
  return toLines(output.trimEnd()).slice(-TAIL_LINES).join("\n");
}

export function isReadByAll(file: FileCoverage, { seats }: Coverage["panel"]): boolean {
  return !isExcused(file) && seats.length > 0 && file.read_by.length === seats.length;
}

/** A lockfile's list of packages still has to be read. */
export function isExcused({ left_out }: FileCoverage): boolean {
  return left_out !== null && left_out !== "lockfile";
}

export function hitLine({
  id,
  severity,
  title,
  file,
  line,
  commit,
  accepted_until,
}: GateSummary["hits"][number]): Block {
  const place = `${fileAndLine(file, line)}${commit ? ` in commit ${commit.slice(0, 7)}` : ""}`;
  return item(`${id} ${severity}, ${place}: ${title}${accepted_until ? ` (accepted until ${accepted_until})` : ""}`);
}

function gateBlocks({ name, status, output_tail, hits }: GateSummary): Block[] {
  const shown = hits.slice(0, MAX_HITS).map(hitLine);
  const more = hits.length > MAX_HITS ? [item(`${hits.length - MAX_HITS} more are in verdict.json.`)] : [];
  const details = [...code(endOfOutput(output_tail)), ...shown, ...more];
  return details.length > 0
    ? [{ kind: "entry", tone: status === "PASS" ? "plain" : "bad", text: `${name}: ${status}` }, ...details]
    : [];
}

function coverageLines({ subject, gates, coverage }: Verdict): string[] {
  const { panel, files, cost_usd, cost_unknown_calls, cost_cap_usd } = coverage;
  const lockfiles = files.filter(({ left_out }) => left_out === "lockfile").map(({ path }) => path);
  const leftOut = files.filter(isExcused).map(({ path, left_out }) => `${path} (${left_out})`);
  const read = files.filter((file) => isReadByAll(file, panel)).length;
  const cap = cost_cap_usd === null ? "" : ` of a ${dollars(cost_cap_usd)} cap`;
  return [
    subject &&
      `Code: tree ${subject.tree.slice(0, 12)} on ${subject.base_ref} at ${subject.merge_base.slice(0, 12)}; every seat read ${read} of ${plural(files.length, "file")}.`,
    lockfiles.length > 0 && `Given as a list of changed packages, not as text: ${named(lockfiles, MAX_PATHS)}.`,
    leftOut.length > 0 && `Not reviewed: ${named(leftOut, MAX_PATHS)}.`,
    `Gates: ${gates.map(({ name, status }) => `${name} ${status}`).join(", ") || "none is on record"}.`,
    panel.seats.length > 0 && `Panel: ${panel.seats.map(({ role, model }) => `${role} ${model}`).join(", ")}.`,
    `Authors, who were not seated: ${panel.dev_families_excluded.join(", ") || "no model family"}.`,
    `Cost: ${dollars(cost_usd)}${cap}${unknownCostClause(cost_unknown_calls)}.`,
  ].filter((line) => typeof line === "string");
}
