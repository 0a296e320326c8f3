// What the CI jobs that run gates and the job that holds the keys have to agree on.

import { own } from "../domain/basics.js";
import { distinct } from "../domain/groups.js";
import { type GatePlan, type GateRecord, SCANNER_ERROR, statusOfHits } from "../domain/records/gates.js";
import { BUILTIN_GATES } from "./builtin.js";
import { commandFor, type GateRules } from "./choose.js";
import { worstFirst } from "./record.js";

/** The required gates that start programs, and so belong in a job that holds no secret. */
export function gatesForJobs(rules: GateRules & { plan: GatePlan }): string[] {
  return rules.plan.required.filter((name) => {
    if (commandFor(name, rules)) return true;
    const builtin = own(BUILTIN_GATES, name);
    return builtin !== undefined && !builtin.embedded && !own(rules.policy.not_applicable, name);
  });
}

/**
 * Whether nothing but its hits stands against a gate. Its job then succeeds: a person may accept the hits later, and
 * a failed job would keep every pass from counting.
 */
export function restsOnHits({ status, exit_code, hits = [] }: GateRecord): boolean {
  if (status === "PASS") return exit_code === 0;
  return status === statusOfHits(hits) && hits.every(({ rule }) => rule !== SCANNER_ERROR);
}

/** One record for a gate that several jobs ran. No job's hits are lost, and no job's fault is hidden by another's. */
export function worstOf(records: readonly GateRecord[]): GateRecord | undefined {
  const ranked = worstFirst(records);
  const fault = ranked.find((record) => !restsOnHits(record));
  const worst = fault ?? ranked[0];
  const hits = distinct(records.flatMap(({ hits = [] }) => hits));
  // Hits that account for a record's status would let a person clear it by accepting them.
  if (!worst || hits.length === 0 || fault?.status === statusOfHits(hits)) return worst;
  return { ...worst, hits, status: fault?.status ?? statusOfHits(hits) };
}
