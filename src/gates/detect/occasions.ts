import type { DetectedGate } from "../../domain/records/gates.js";
import { changedPaths } from "../../domain/scope.js";
import { python } from "../build/checkers.js";
import type { GateScope } from "../builtin-gate.js";
import { changedVersions, isSource } from "../changed-files.js";
import { ASIDE } from "./detect.js";
import { runsAsDetected } from "./reach.js";

const MIGRATION = /(?:^|\/)(?:migrations?|db\/(?:migrate|changelog)|alembic\/versions|drizzle)\//i;
const E2E = /(?:^|\/)(?:(?:e2e|cypress)\/|(?:playwright|cypress)\.config\.)|\.e2e(?:-spec)?\.\w+$/;

/** The gates that the change or the base calls for, whether or not a command is known for them. */
export async function gatesCalledFor(scope: GateScope, detected: Record<string, DetectedGate>): Promise<string[]> {
  const { change, tier, policy, base } = scope;
  const isBuiltElsewhere = runsAsDetected("build", policy, detected);
  const gates = isBuiltElsewhere && changedVersions(change).some(python.takes) ? ["python-syntax"] : [];
  if (tier === "NORMAL") return gates;
  const changed = changedPaths(change);
  const isMigration = (path: string) => MIGRATION.test(path) && !ASIDE.test(path) && !/\.(?:md|rst|txt)$/i.test(path);
  const isE2e = (path: string) => E2E.test(path) && !ASIDE.test(path) && isSource({ path, text: "" });
  return [
    ...gates,
    ...(changed.some(isMigration) ? ["migration"] : []),
    ...((await base.paths()).some(isE2e) ? ["e2e"] : []),
  ];
}
