import { own } from "../domain/basics.js";
import type { Change } from "../domain/change.js";
import { messageOf, ReviewError } from "../domain/errors.js";
import type { Policy } from "../domain/policy.js";
import { type GateRecord, type Hit, statusOfHits } from "../domain/records/gates.js";
import type { Attached } from "../domain/records/run.js";
import { redactDeep } from "../system/secrets/redact.js";
import { aiDefectsGate } from "./ai-defects/gate.js";
import { buildGate } from "./build/gate.js";
import { syntaxGate } from "./build/syntax-gate.js";
import type { BuiltinGate, BuiltinInput, GateOutcome, GateScope } from "./builtin-gate.js";
import { changeIndicatorsGate } from "./change-indicators/gate.js";
import type { GateHost } from "./command.js";
import { depsGate } from "./deps/gate.js";
import { enforcementGate } from "./enforcement/gate.js";
import { evidenceGate } from "./evidence/gate.js";
import { iacGate } from "./iac/gate.js";
import { mutationGate } from "./mutation/gate.js";
import { gateRecord } from "./record.js";
import { sastGate } from "./sast/gate.js";
import { secretsGate } from "./secrets/gate.js";
import { trajectoryGate } from "./trajectory/gate.js";

export const BUILTIN_GATES: Readonly<Record<string, BuiltinGate>> = {
  build: buildGate,
  syntax: syntaxGate,
  mutation: mutationGate,
  secrets: secretsGate,
  deps: depsGate,
  sast: sastGate,
  iac: iacGate,
  "ai-defects": aiDefectsGate,
  "change-indicators": changeIndicatorsGate,
  enforcement: enforcementGate,
  trajectory: trajectoryGate,
  evidence: evidenceGate,
};

/** The built-in gates that this change makes required. */
export async function applicableGates(scope: GateScope): Promise<string[]> {
  const gates = Object.entries(BUILTIN_GATES);
  const applies = await Promise.all(gates.map(([, gate]) => gate.appliesTo?.(scope)));
  return gates.filter((_, at) => applies[at]).map(([name]) => name);
}

export function gateLeads(change: Change, policy: Policy, attached?: Attached): Hit[] {
  return Object.values(BUILTIN_GATES).flatMap((gate) => gate.leads?.(change, policy, attached) ?? []);
}

const EXIT_CODES = { PASS: 0, FAIL: 1, BLOCKED: null };

/** Runs the built-in gate of that name. One that throws has vouched for nothing, so it is BLOCKED. */
export async function runBuiltinGate(
  name: string,
  input: BuiltinInput,
  host: Pick<GateHost, "redact" | "tree" | "signal">,
): Promise<GateRecord> {
  const gate = own(BUILTIN_GATES, name);
  if (!gate) throw new Error(`There is no built-in gate named ${name}.`);
  const started = performance.now();
  const outcome = await gate.run(input).catch((error) => ({ summary: whyBlocked(error) }));
  host.signal.throwIfAborted();
  const record = recordOfOutcome(name, await redactDeep(outcome, host.redact), host.tree);
  return { ...record, duration_ms: Math.round(performance.now() - started) };
}

/** An outcome with no list of hits is that of a gate which could not finish. */
export function recordOfOutcome(
  gate: string,
  { summary, hits, report }: Pick<GateOutcome, "summary"> & Partial<GateOutcome>,
  tree: string | null,
): GateRecord {
  const status = hits ? statusOfHits(hits) : "BLOCKED";
  return gateRecord({
    // An acceptance's id is read in lower case, so a hit with capitals in its own could never be accepted.
    ...(hits && { hits: hits.map((hit) => ({ ...hit, id: hit.id.toLowerCase() })) }),
    summary,
    ...(report && { report: { ...report } }),
    status,
    exit_code: EXIT_CODES[status],
    gate,
    command: "(built-in)",
    source: "builtin",
    tree,
  });
}

function whyBlocked(error: unknown): string {
  return error instanceof ReviewError ? error.message : `The gate could not finish: ${messageOf(error)}`;
}
