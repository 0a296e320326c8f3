import { isBlank, sortedSet } from "../domain/basics.js";
import { PATHS } from "../domain/layout.js";
import {
  type GateRecord,
  type Hit,
  requiredByDetection,
  SCANNER_ERROR,
  statusOfHits,
} from "../domain/records/gates.js";
import { TIER_RULES } from "../domain/tiers.js";
import type { GateSummary } from "../domain/verdict.js";
import { acceptancesById, judgeAcceptance } from "./acceptance.js";
import type { Terms } from "./terms.js";

type Problem = "failed" | "blocked" | "missing" | "unauthorized" | "no_exit_code" | "other_tree" | "jobs_failed";

export interface GateState {
  name: string;
  required: boolean;
  waivedBy: string | null;
  /** Oldest first. The last one decides. */
  attempts: GateRecord[];
  last: GateRecord | undefined;
  summary: string;
  hits: GateSummary["hits"];
  status: GateSummary["status"];
  problem: Problem | null;
}

const NOT_COUNTED = "Its record shows no fault, but counts only when the CI says that all gate jobs succeeded.";

/** Every gate that is required, waived or recorded. The required ones follow from the tier, whatever the plan says. */
export function gateStates(terms: Terms): GateState[] {
  const { records, tier, policy } = terms;
  const plan = records.gatePlan;
  const waivers = new Map(
    plan?.waived.filter(({ authorized_by }) => !isBlank(authorized_by)).map((one) => [one.name, one.authorized_by]),
  );
  const waivable = [
    ...TIER_RULES[tier].floor,
    ...(policy.required_gates?.[tier] ?? []),
    ...Object.keys({ ...policy.gates, ...records.run?.settings.gates }),
    ...requiredByDetection(plan?.detected, tier),
  ];
  const required = new Set([
    ...waivable.filter((name) => !waivers.has(name)),
    ...(plan?.required ?? []),
    ...(plan?.requested ?? []),
  ]);
  const acceptedUntil = hitAcceptances(terms);
  return sortedSet([...required, ...waivers.keys(), ...records.gates.keys()]).map((name) => {
    const attempts = records.gates.get(name) ?? [];
    const waivedBy = required.has(name) ? null : (waivers.get(name) ?? null);
    const last = records.hashes.has(PATHS.gate(name)) ? decidingAttempt(attempts, waivedBy !== null) : undefined;
    const hits = (last?.hits ?? []).map((hit) => ({ ...hit, ...acceptedUntil(hit) }));
    const found = last ? problemOf(last, hits, terms.tree) : "missing";
    // A waiver excuses a gate that gave no result, never one that failed.
    const problem = waivedBy !== null && found !== "failed" ? null : found;
    return {
      name,
      required: required.has(name),
      waivedBy,
      attempts,
      last,
      summary: problem === "jobs_failed" ? NOT_COUNTED : (last?.summary ?? ""),
      hits,
      problem,
      status: statusOf(last, found, problem),
    };
  });
}

export function doGatesPass({ records, gates }: Pick<Terms, "records"> & { gates: GateState[] }): boolean {
  return records.gatePlan !== undefined && gates.every(({ problem }) => problem === null);
}

/** Under a waiver, an attempt that gave no result must not hide the failure before it. */
function decidingAttempt(attempts: readonly GateRecord[], isWaived: boolean): GateRecord | undefined {
  const lastResult = attempts.findLast(({ status }) => status !== "BLOCKED");
  return isWaived && lastResult?.status === "FAIL" ? lastResult : attempts.at(-1);
}

function hitAcceptances({ records, asOf }: Terms): (hit: Hit) => { accepted_until?: string } {
  const acceptances = acceptancesById(records);
  return ({ id, rule }) => {
    // A scanner that broke has vouched for nothing, and no signature makes up for that.
    const entry = rule === SCANNER_ERROR ? undefined : acceptances.get(id);
    return entry?.expires && judgeAcceptance(entry, asOf) === "valid" ? { accepted_until: entry.expires } : {};
  };
}

function problemOf(record: GateRecord, hits: GateSummary["hits"], tree: string | null): Problem | null {
  const standingHits = statusOfHits(hits.filter(({ accepted_until }) => accepted_until === undefined));
  if (standingHits !== "PASS") return standingHits === "FAIL" ? "failed" : "blocked";
  const onlyAcceptedHits = record.status !== "PASS" && record.status === statusOfHits(hits);
  const problem = onlyAcceptedHits ? null : recordedProblem(record);
  if (problem) return problem;
  if ((record.tree ?? null) !== tree) return "other_tree";
  // The change's code could have written the record, so the CI has to agree with it.
  return record.taken_in && record.taken_in.jobs !== "success" ? "jobs_failed" : null;
}

function recordedProblem({ status, exit_code, authorized_by, summary }: GateRecord): Problem | null {
  if (status === "BLOCKED") return "blocked";
  if (status === "NOT_APPLICABLE") return isBlank(authorized_by) || isBlank(summary) ? "unauthorized" : null;
  if (status === "FAIL") return "failed";
  if (exit_code === null) return "no_exit_code";
  return exit_code === 0 ? null : "failed";
}

function statusOf(last: GateRecord | undefined, found: Problem | null, problem: Problem | null): GateState["status"] {
  if (found === null) return last?.status === "NOT_APPLICABLE" ? "NOT_APPLICABLE" : "PASS";
  if (problem === null) return "WAIVED";
  if (problem === "failed") return "FAIL";
  return problem === "missing" ? "MISSING" : "BLOCKED";
}
