import { own, timestamp } from "../domain/basics.js";
import type { Policy } from "../domain/policy.js";
import type { GateRecord } from "../domain/records/gates.js";

type Facts = Pick<GateRecord, "gate" | "command" | "source" | "status" | "summary" | "tree"> & Partial<GateRecord>;

/** A record made now. Unless `facts` says otherwise, nothing ran. */
export function gateRecord(facts: Facts): GateRecord {
  return { exit_code: null, output_tail: "", recorded_at: timestamp(new Date()), ...facts };
}

/** The record of a gate that the policy lists under `not_applicable`, if it does. */
export function excusedRecord(gate: string, policy: Policy, tree: string | null): GateRecord | null {
  const excuse = own(policy.not_applicable, gate);
  if (!excuse) return null;
  const { reason: summary, by: authorized_by } = excuse;
  return gateRecord({
    gate,
    command: "(none)",
    source: "policy",
    tree,
    status: "NOT_APPLICABLE",
    summary,
    authorized_by,
  });
}

const WORST_FIRST = ["FAIL", "BLOCKED", "NOT_APPLICABLE", "PASS"];

export function worstFirst(records: readonly GateRecord[]): GateRecord[] {
  return records.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
}
