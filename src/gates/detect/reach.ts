// A command that was detected in the base may not reach the tests that a change adds.
import { own } from "../../domain/basics.js";
import type { Policy } from "../../domain/policy.js";
import { type DetectedGate, NEW_TESTS } from "../../domain/records/gates.js";
import type { GateScope } from "../builtin-gate.js";
import { changedVersions } from "../changed-files.js";
import { detectGates } from "./detect.js";

type Detected = Record<string, DetectedGate>;

/** A second gate for tests that need another command than the base's. It only ever adds to what must pass. */
export async function withNewTests({ change, policy, after, tools }: GateScope, detected: Detected): Promise<Detected> {
  const editsTests = changedVersions(change).some(({ path }) => /test|spec/i.test(path));
  if (!editsTests || !runsAsDetected("unit", policy, detected)) return detected;
  const { unit } = await detectGates({ base: after, tools });
  return unit && unit.run !== detected.unit?.run ? { ...detected, [NEW_TESTS]: unit } : detected;
}

/** A command that `setup` copied into the policy reaches no further than the detected one. */
export function runsAsDetected(name: string, policy: Policy, detected: Detected): boolean {
  const found = own(detected, name);
  return !!found && !own(policy.not_applicable, name) && (own(policy.gates, name) ?? found).run === found.run;
}
