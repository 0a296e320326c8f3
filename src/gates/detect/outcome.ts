// What the exit code of a detected command leaves unsaid.
import { posix } from "node:path";
import { own, sha256 } from "../../domain/basics.js";
import { type DetectedGate, type GatePlan, type GateRecord, type Hit, NEW_TESTS } from "../../domain/records/gates.js";
import type { GateScope } from "../builtin-gate.js";
import { changedVersions, isSource } from "../changed-files.js";
import { holds, type Place, placesAmong, STACKS } from "./places.js";
import { make } from "./stacks/make.js";
import { python } from "./stacks/python.js";

type PlannedScope = GateScope & { plan: GatePlan };

/**
 * A pass names the projects that the command passed by, and a failure for want of an installation is BLOCKED. That
 * goes for a policy's command too, if it only repeats the detected one.
 */
export async function qualified(record: GateRecord, scope: PlannedScope): Promise<GateRecord> {
  const detected = own(scope.plan.detected, record.gate);
  if (detected?.run !== record.command) return record;
  if (record.status === "PASS") return withProjectsLeftOut(record, detected, scope);
  if (record.status !== "FAIL" || record.hits) return record;

  const shown = await Promise.all(STACKS.map((stack) => stack.lackShownBy?.(record.output_tail, scope)));
  const lack = detected.missing ?? shown.find(Boolean);
  if (!lack) return record;
  const summary = `The command ended with exit code ${record.exit_code}, but lacked what it needs. ${lack}`;
  return { ...record, status: "BLOCKED", exit_code: null, summary };
}

async function withProjectsLeftOut(record: GateRecord, { from }: DetectedGate, scope: PlannedScope) {
  const { gate } = record;
  const sources = changedVersions(scope.change).filter(isSource);
  if ((gate !== "build" && gate !== "unit") || sources.length === 0) return record;

  const [inBase, inSubject] = [placesAmong(await scope.base.paths()), placesAmong(await scope.after.paths())];
  const newTests = gate === "unit" ? own(scope.plan.detected, NEW_TESTS)?.from : undefined;
  const manifests = new Set([from, newTests].flatMap((files) => files?.split(", ") ?? []));
  const checked = [...inBase, ...inSubject].filter((place) => manifests.has(manifestOf(place)));
  const isChecked = (place: Place) =>
    checked.some((one) => (one.stack === place.stack && one.folder === place.folder) || holds(one, place));
  // A Makefile often only wraps the project beside it, and Python has the syntax gate in place of a build.
  const shouldBe = ({ stack }: Place) => stack !== make && !(stack === python && gate === "build");
  const isEdited = ({ folder }: Place) => folder === "." || sources.some(({ path }) => path.startsWith(`${folder}/`));
  const hits = inSubject
    .filter((place) => shouldBe(place) && isEdited(place) && !isChecked(place))
    .map((place) => toHit(gate, manifestOf(place)));
  return hits.length > 0 ? { ...record, hits: [...(record.hits ?? []), ...hits] } : record;
}

function manifestOf({ folder, manifest }: Place): string {
  return posix.join(folder, manifest);
}

function toHit(gate: "build" | "unit", file: string): Hit {
  return {
    id: `no-${gate}-${sha256(file).slice(0, 8)}`,
    rule: "project-left-out",
    severity: "medium",
    title: `No ${gate === "unit" ? "tests were" : "build was"} detected for this project, so the gate did not check it`,
    file,
    line: null,
    evidence: `Give it a command of its own on the base branch, or add \`gates: { ${gate}: <command> }\` to the policy.`,
  };
}
