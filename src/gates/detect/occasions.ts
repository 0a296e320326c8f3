// The gates that a change calls for, beyond those that the base's files show.
import type { DetectedGate } from "../../domain/records/gates.js";
import { changedPaths } from "../../domain/scope.js";
import { unbuiltScripts } from "../build/syntax-gate.js";
import type { GateScope } from "../builtin-gate.js";
import { isSource } from "../changed-files.js";
import { ASIDE } from "./places.js";
import { runsAsDetected } from "./reach.js";

const MIGRATION = /(?:^|\/)(?:migrations?|db\/(?:migrate|changelog)|alembic\/versions|drizzle)\//i;
const E2E = /(?:^|\/)(?:(?:e2e|cypress)\/|(?:playwright|cypress)\.config\.)|\.e2e(?:-spec)?\.\w+$/;

/** They are required whether or not a command is known for them. */
export async function gatesCalledFor(scope: GateScope, detected: Record<string, DetectedGate>): Promise<string[]> {
  const { change, tier, policy, base } = scope;
  const leavesScripts = runsAsDetected("build", policy, detected) && (await unbuiltScripts(scope)).length > 0;
  const gates = leavesScripts ? ["syntax"] : [];
  if (tier === "NORMAL") return gates;
  const isMigration = (path: string) => MIGRATION.test(path) && !ASIDE.test(path) && !/\.(?:md|rst|txt)$/i.test(path);
  const isE2e = (path: string) => E2E.test(path) && !ASIDE.test(path) && isSource({ path, text: "" });
  return [
    ...gates,
    ...(changedPaths(change).some(isMigration) ? ["migration"] : []),
    ...((await base.paths()).some(isE2e) ? ["e2e"] : []),
  ];
}
