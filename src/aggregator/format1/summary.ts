// The parts of a verdict that describe the run, counted as the Python tool counts them.
import { fieldsOf, sortedSet, sum, textOf } from "../../domain/basics.js";
import { isHigh } from "../../domain/findings.js";
import { TIER_RULES } from "../../domain/tiers.js";
import type { Counts, Coverage, FindingSummary } from "../../domain/verdict.js";
import type { Facts } from "../facts.js";
import { countsOf, coverageOf } from "../summary.js";
import { isBlocking, isHighRecord, listedIn, type Ruling } from "./decisions.js";
import { hasReviewed, isRebuttalRequired, rebuttalPolicyOf } from "./panel.js";
import { keyOf, type Raised, type Records } from "./records.js";

function untriaged({ findings, validations }: Records): Raised[] {
  const decided = new Set([...validations.values()].flatMap(({ finding_ids }) => finding_ids));
  return findings.filter(({ key }) => !decided.has(key));
}

export function summarizeCounts(records: Records, facts: Facts): Counts {
  const { findings, seats, reports } = records;
  const validations = [...records.validations.values()];
  const high = findings.filter(({ severity }) => isHigh(severity)).length;
  const lesser = untriaged(records).filter(({ severity }) => !isHigh(severity)).length;
  const statements = [...reports.values()].flatMap((report) => report.output_statements_checked ?? []);
  return {
    gates: countsOf(facts).gates,
    reviewers: seats.filter((seat) => hasReviewed(seat, records)).length,
    findings_high_critical: high,
    findings_medium_low: findings.length - high,
    confirmed: validations.filter(({ classification }) => classification === "confirmed").length,
    unresolved: validations.filter(
      (record) => record.classification === "unresolved" && isHighRecord(record, listedIn(record, records)),
    ).length,
    ...(lesser > 0 ? { medium_low_untriaged: lesser } : {}),
    false_output_statements: statements.filter(({ states_truth }) => !states_truth).length,
  };
}

export function summarizeCoverage(records: Records, facts: Facts): Coverage {
  const { run, plan, seats, findings, costPolicy } = records;
  const open = untriaged(records);
  const costs = records.costs.map(costOf);
  return {
    risk: run?.risk ?? null,
    gates: coverageOf(facts).gates,
    panel: {
      roles_required: [...TIER_RULES[records.tier].roles],
      roles_filled: seats.filter((seat) => hasReviewed(seat, records)).map(({ role }) => role),
      substitutions: plan?.substitutions?.length ?? 0,
      degraded: plan?.degraded ?? null,
      dev_families_excluded: run?.dev_providers ?? [],
      seats: seats.map(({ role, model, family }) => ({ role, model, family })),
    },
    rebuttal: {
      policy: rebuttalPolicyOf(run?.rebuttal_policy),
      required: isRebuttalRequired(records),
      ran: seats.length > 0 && seats.every(({ role }) => records.rebuttals.has(role)),
    },
    findings: {
      raised: findings.length,
      triaged: findings.length - open.length,
      untriaged_release_blocking: open.filter((finding) => isBlocking(finding) && !isHigh(finding.severity)).length,
    },
    cost_usd: Number(sum(costs.map((cost) => Math.max(cost ?? 0, 0))).toFixed(6)),
    cost_unknown_calls: costs.filter((cost) => cost === undefined).length,
    cost_aborted: records.costAborted,
    cost_cap_usd: costPolicy?.cap_usd ?? null,
    cost_cap_source: costPolicy?.source ?? null,
    areas_not_reviewed: sortedSet([...records.reports.values()].flatMap((report) => report.areas_not_reviewed ?? [])),
    files: [],
  };
}

function costOf({ cost, usage }: Record<string, unknown>): number | undefined {
  return [cost, fieldsOf(usage).cost]
    .filter((value) => typeof value === "number" || textOf(value))
    .map(Number)
    .find(Number.isFinite);
}

export function summarizeFindings({ findings, rebuttals, run }: Records, rulings: Ruling[]): FindingSummary[] {
  // Of several rulings on one finding, the gravest is shown: one that objects, and then one that settles it.
  const weight = ({ objection, settlement }: Ruling): number => (objection ? 2 : 0) + (settlement ? 1 : 0);
  const rulingOn = new Map(rulings.toSorted((a, b) => weight(a) - weight(b)).map((ruling) => [ruling.key, ruling]));
  return findings.map((finding) => {
    const { id, key, role, model, severity, title = "", file = "", line = 0 } = finding;
    const { evidence = "", scenario = "", fix = "" } = finding;
    const blocking = isBlocking(finding);
    const ruling = rulingOn.get(key);
    return {
      ...{ id, role, model, severity, blocking, title, file, line, evidence, scenario, fix },
      kind: "defect",
      status: ruling?.status ?? (blocking ? "open" : "advisory"),
      place: "unquoted",
      side: "new",
      code: "",
      group: id,
      raised_in: run?.run_id ?? "",
      settlement: ruling?.settlement ?? null,
      rebuttals: [...rebuttals].flatMap(([role, { responses }]) =>
        responses
          .filter(({ finding_id }) => keyOf(finding_id) === key)
          .map(({ position, evidence }) => ({ role, position, evidence, checked: false })),
      ),
      dissents: [],
    };
  });
}
