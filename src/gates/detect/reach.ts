// What a command that was detected in the base leaves out of a change.
import { posix } from "node:path";
import { own, sha256 } from "../../domain/basics.js";
import type { Policy } from "../../domain/policy.js";
import type { DetectedGate, GatePlan, GateRecord, Hit } from "../../domain/records/gates.js";
import { NEW_TESTS } from "../../domain/records/gates.js";
import type { GateScope } from "../builtin-gate.js";
import { changedVersions, isSource } from "../changed-files.js";
import { detectGates, projectsWithout } from "./detect.js";

type Detected = Record<string, DetectedGate>;

/** A command that `setup` copied into the policy reaches no further than the detected one. */
export function runsAsDetected(name: string, policy: Policy, detected: Detected): boolean {
  const found = own(detected, name);
  return !!found && !own(policy.not_applicable, name) && (own(policy.gates, name) ?? found).run === found.run;
}

/** A second gate for tests that need another command than the base's. It only ever adds to what must pass. */
export async function withNewTests({ change, policy, after, tools }: GateScope, detected: Detected): Promise<Detected> {
  const editsTests = changedVersions(change).some(({ path }) => /test|spec/i.test(path));
  if (!editsTests || !runsAsDetected("unit", policy, detected)) return detected;
  const { unit } = await detectGates({ base: after, tools });
  return unit && unit.run !== detected.unit?.run ? { ...detected, [NEW_TESTS]: unit } : detected;
}

/** Names, in a passing record, each project whose source the change edits and the command passes by. */
export async function withGaps(record: GateRecord, scope: GateScope & { plan: GatePlan }): Promise<GateRecord> {
  const { gate, status, command } = record;
  if ((gate !== "build" && gate !== "unit") || status !== "PASS") return record;
  const sources = changedVersions(scope.change).filter(isSource);
  if (sources.length === 0 || command !== own(scope.plan.detected, gate)?.run) return record;
  const isEdited = (folder: string) => folder === "." || sources.some(({ path }) => path.startsWith(`${folder}/`));
  const hits = (await projectsWithout(gate, scope.after, scope.tools))
    .filter((manifest) => isEdited(posix.dirname(manifest)))
    .map((manifest) => toHit(gate, manifest));
  return hits.length > 0 ? { ...record, hits: [...(record.hits ?? []), ...hits] } : record;
}

function toHit(gate: "build" | "unit", file: string): Hit {
  return {
    id: `no-${gate}-${sha256(file).slice(0, 8)}`,
    rule: "project-left-out",
    severity: "medium",
    title: `This project has no ${gate === "unit" ? "tests" : "build"} that could be detected, so the gate did not check it`,
    file,
    line: null,
    evidence: `Give it a command of its own, or add \`gates: { ${gate}: <command> }\` to the policy.`,
  };
}
