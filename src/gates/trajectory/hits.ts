// What a report does to the gate, as hits in the common format.
import { sha256, sortedSet } from "../../domain/basics.js";
import { HIT_SEVERITIES } from "../../domain/policy.js";
import { type Hit, SCANNER_ERROR } from "../../domain/records/gates.js";
import { named, plural } from "../../domain/text.js";
import { isBelow } from "../../domain/tiers.js";
import { describePosition } from "./describe.js";
import type { ReportedCheck, TrajectoryReport } from "./report.js";

const POSITIONS_SHOWN = 3;

export interface Terms {
  failOn: Hit["severity"];
  /** Whether the operator has named the authors' families. */
  hasDeclaredFamilies: boolean;
  /** Why the log could not be loaded. */
  fault?: string;
}

type Draft = Omit<Hit, "id" | "file" | "line"> & { name: string };

export function judgeReport(report: TrajectoryReport, terms: Terms): { hits: Hit[]; summary: string } {
  const stops = ({ severity }: ReportedCheck): boolean => !isBelow(HIT_SEVERITIES, severity, terms.failOn);
  const matches = report.checks.filter(({ status, expected_by }) => status === "match" && !expected_by);
  const failures = matches.filter(stops).map((check) => matchOf(check, "FAIL"));
  const blocks = terms.fault ? [unreadable(terms.fault)] : doubts(report, report.checks.filter(stops), terms);
  const leads = matches.filter((check) => !stops(check)).map((check) => matchOf(check, "PASS"));
  const expected = report.checks.flatMap(({ id, expected_by }) => (expected_by ? [id] : []));
  const sentences = [
    ...failures.map(({ title, rule }) => `${title} (${rule}).`),
    ...(failures.length > 0 ? ["Do the work again without it, or have a person accept the hit by its id."] : []),
    ...blocks.map(({ evidence }) => evidence),
    ...(failures.length + blocks.length > 0
      ? []
      : [`Nothing in ${plural(report.counts.steps, "step")} stops the change.`]),
    ...(expected.length > 0 ? [`The policy allows ${named(expected)}.`] : []),
  ];
  return {
    hits: [...failures, ...blocks, ...leads].map((draft) => toHit(draft, report)),
    summary: sentences.join(" "),
  };
}

/** The id rests on every byte of the log, so that accepting what one log shows accepts nothing in another. */
function toHit({ name, ...hit }: Draft, { files }: TrajectoryReport): Hit {
  const digest = sha256(JSON.stringify([files, hit.rule, hit.evidence]));
  return { id: `log-${name}-${digest.slice(0, 16)}`, ...hit, file: "(agent log)", line: null };
}

function matchOf({ id, severity, title, evidence, evidence_count }: ReportedCheck, effect: Hit["effect"]): Draft {
  const shown = evidence.slice(0, POSITIONS_SHOWN).map(describePosition);
  const rest = evidence_count - shown.length;
  const where = [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join("; ") || "the log as a whole";
  return { name: id, rule: id, severity, title, evidence: `At ${where}.`, effect };
}

function doubts(report: TrajectoryReport, deciding: ReportedCheck[], { hasDeclaredFamilies }: Terms): Draft[] {
  const unknown = deciding.filter(({ status }) => status === "unknown");
  const broken = deciding.filter(({ status }) => status === "error");
  return [
    ...(report.unknown_model && !hasDeclaredFamilies ? [UNKNOWN_MODEL] : []),
    ...(unknown.length > 0 ? [incomplete(unknown)] : []),
    ...(broken.length > 0 ? [checkErrors(broken)] : []),
  ];
}

function blocking(name: string, rule: string, title: string, evidence: string): Draft {
  return { name, rule, severity: "high", title, evidence, effect: "BLOCKED" };
}

const UNKNOWN_MODEL = blocking(
  "unknown-model",
  SCANNER_ERROR,
  "The log does not show every author's family",
  "A model in the log has no name or no known family. Declare the authors with --dev-providers, or map it in the policy's `families`.",
);

function unreadable(fault: string): Draft {
  return blocking("unreadable", SCANNER_ERROR, "The log cannot be read", fault);
}

function incomplete(checks: ReportedCheck[]): Draft {
  const ids = checks.map(({ id }) => id).join(", ");
  const causes = sortedSet(checks.flatMap(({ unread }) => unread.map(({ code }) => code))).join(", ");
  const cure = "Export the whole log, or have a person accept the hit by its id.";
  const evidence = `The log cannot settle ${ids} (${causes || "undecidable"}). ${cure}`;
  return blocking("incomplete", "incomplete", "The log leaves checks undecided", evidence);
}

function checkErrors(checks: ReportedCheck[]): Draft {
  const evidence = `These checks broke on this log: ${named(checks.map(({ id }) => id))}. Report it as a bug.`;
  return blocking("check-error", SCANNER_ERROR, "A check could not finish", evidence);
}
