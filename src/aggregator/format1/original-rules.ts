// The Python tool's own rules, with their gaps. They decide nothing: they only tell whether that tool could have
// written a stored verdict.
import { fieldsOf, isObject, own, textOf } from "../../domain/basics.js";
import { isHigh } from "../../domain/findings.js";
import { PATHS } from "../../domain/layout.js";
import { SEVERITIES } from "../../domain/replies.js";
import { TIER_RULES, TIERS } from "../../domain/tiers.js";
import type { VerdictName } from "../../domain/verdict.js";
import { type Format1Files, itemsOf, VALIDATION } from "./files.js";
import { collapse, rebuttalPolicyOf } from "./panel.js";

type Fields = Record<string, unknown>;
type Outcome = "FAIL" | "BLOCKED" | false;

interface Run {
  has(path: string): boolean;
  /** A file's content, or `absent` when there is no such file. */
  read(path: string, absent?: unknown): unknown;
  authors: unknown[];
  families: Map<string, unknown>;
  reports: [role: string, report: Fields][];
  findings: Fields[];
  validations: Fields[];
  today: string;
}

const ALIASES: Record<string, string> = {
  "x-ai": "xai",
  alibaba: "qwen",
  mistralai: "mistral",
  "meta-llama": "meta",
  moonshotai: "moonshot",
  "z-ai": "zai",
  zhipu: "zai",
};

/** Python's truth, in which an empty list or object is false. */
const isSet = (value: unknown): boolean => !!value && (typeof value !== "object" || Object.keys(value).length > 0);
const isString = (value: unknown): value is string => typeof value === "string";

/** `today` is the date, as YYYY-MM-DD, where that tool ran. */
export function originalVerdict({ json }: Format1Files, today: string): VerdictName {
  const has = (path: string): boolean => json.has(path);
  const read = (path: string, absent?: unknown): unknown => (has(path) ? json.get(path)?.literal : absent);
  const seats = Object.entries(fieldsOf(fieldsOf(read(PATHS.plan)).roles));
  const reports = seats.map(([role]): [string, Fields] => [role, fieldsOf(read(`panel/${role}.json`))]);
  const run: Run = {
    ...{ has, read, reports, today },
    authors: itemsOf(fieldsOf(read(PATHS.run)).dev_providers),
    families: new Map(seats.map(([role, seat]) => [role, fieldsOf(seat).family])),
    findings: reports.flatMap(([, { findings }]) => itemsOf(findings).map(fieldsOf)),
    validations: [...json.keys()].filter((path) => VALIDATION.test(path)).map((path) => fieldsOf(read(path))),
  };
  const outcomes = [
    ...gateOutcomes(run),
    ...run.validations.map((record) => decisionOutcome(record, run)),
    [isPanelWhole, isRebutted, areFindingsCovered, areStatementsTracked].some((holds) => !holds(run)) && "BLOCKED",
    isObject(read(PATHS.costAbort)) && "BLOCKED",
  ];
  return (["FAIL", "BLOCKED"] as const).find((name) => outcomes.includes(name)) ?? "PASS";
}

function gateOutcomes({ read }: Run): Outcome[] {
  const plan = read(PATHS.gatePlan);
  if (!isObject(plan)) return ["BLOCKED"];
  const results = itemsOf(plan.required).map((name): Outcome => {
    const { status, exit_code = null, authorized_by, summary } = fieldsOf(read(PATHS.gate(isString(name) ? name : "")));
    if (status === "NOT_APPLICABLE") return !(textOf(authorized_by) && textOf(summary)) && "BLOCKED";
    if (status === "BLOCKED" || exit_code === null) return "BLOCKED";
    return (status === "FAIL" || exit_code !== 0) && "FAIL";
  });
  return [...results, itemsOf(plan.waived).some((waiver) => !isSet(fieldsOf(waiver).authorized_by)) && "BLOCKED"];
}

function isPanelWhole({ has, read, families, authors }: Run): boolean {
  const { degraded } = fieldsOf(read(PATHS.plan));
  return (
    families.size > 0 &&
    new Set(families.values()).size === families.size &&
    [...families].every(([role, family]) => !authors.includes(family) && has(`panel/${role}.json`)) &&
    (!isSet(degraded) || isSet(fieldsOf(degraded).authorized_by))
  );
}

function isRebutted({ has, read, families, findings }: Run): boolean {
  const { risk, rebuttal_policy } = fieldsOf(read(PATHS.run));
  const tier = TIERS.find((name) => name === risk) ?? "CRITICAL";
  return (
    !TIER_RULES[tier].rebuttalUnder.includes(rebuttalPolicyOf(rebuttal_policy)) ||
    !findings.some(({ severity }) => isHigh(severity)) ||
    [...families.keys()].every((role) => has(`rebuttal/${role}.json`))
  );
}

function areFindingsCovered({ read, reports, findings, validations }: Run): boolean {
  const covered = new Set(validations.flatMap(({ finding_ids }) => itemsOf(finding_ids)));
  const suppressions = read(PATHS.suppressions, []);
  return (
    reports.every(([, { findings = [] }]) => Array.isArray(findings)) &&
    findings.every(({ id, severity }) => isString(id) && SEVERITIES.some((known) => known === severity)) &&
    new Set(findings.map(({ id }) => id)).size === findings.length &&
    findings.every(
      ({ id, severity, release_blocking }) => covered.has(id) || !(isHigh(severity) || isSet(release_blocking)),
    ) &&
    Array.isArray(suppressions) &&
    suppressions.every((entry) => isString(fieldsOf(entry).finding_id))
  );
}

function decisionOutcome(record: Fields, run: Run): Outcome {
  const ids = record.finding_ids;
  if (!Array.isArray(ids) || !ids.every(isString)) return "BLOCKED";
  const listed = run.findings.filter(({ id }) => isString(id) && ids.includes(id));
  const high = [record, ...listed].some(({ severity }) => isHigh(severity));
  const { fixed, gates_rerun } = fieldsOf(record.resolution);
  switch (record.classification) {
    case "unresolved":
      return high && "FAIL";
    case "confirmed":
      return !(fixed === true && isSet(gates_rerun)) && "FAIL";
    case "false_positive":
      return high && !(isSet(record.evidence) && concurs(fieldsOf(record.concurrence), ids, run)) && "BLOCKED";
    case "accepted_risk":
      return !ids.every((id) => isSuppressed(id, run)) && "FAIL";
    default:
      return "BLOCKED";
  }
}

function concurs({ agrees_false_positive, model_id }: Fields, ids: string[], { authors, families }: Run): boolean {
  const [prefix = ""] = (isString(model_id) ? model_id : "unknown").toLowerCase().split("/");
  const raisers = ids.map((id) => families.get(id.replace(/-[^-]*$/, "")));
  return agrees_false_positive === true && ![...authors, ...raisers].includes(own(ALIASES, prefix) ?? prefix);
}

function isSuppressed(id: string, { read, today }: Run): boolean {
  const entries = itemsOf(read(PATHS.suppressions)).map(fieldsOf);
  const { evidence, owner, expires } = entries.findLast(({ finding_id }) => finding_id === id) ?? {};
  return isSet(evidence) && isSet(owner) && isString(expires) && expires >= today;
}

function areStatementsTracked({ reports, validations }: Run): boolean {
  const decided = validations.filter(({ classification }) => classification !== "unresolved");
  const isConfirmed = (id: string, rendered: string): boolean =>
    decided.some(
      ({ finding_ids, output_statements_confirmed }) =>
        itemsOf(finding_ids).includes(id) &&
        itemsOf(output_statements_confirmed).filter(isString).map(collapse).includes(collapse(rendered)),
    );
  return reports.every(([role, report]) => {
    const statements = report.output_statements_checked ?? [];
    const isTracked = ({ states_truth, rendered, finding_id }: Fields): boolean => {
      if (states_truth !== false) return states_truth === true;
      const id = isString(finding_id) ? finding_id.trim() : "";
      const isOwn = id.startsWith(`${role}-`) && itemsOf(report.findings).some((one) => fieldsOf(one).id === id);
      return isOwn && isString(rendered) && isConfirmed(id, rendered);
    };
    return Array.isArray(statements) && statements.map(fieldsOf).every(isTracked);
  });
}
