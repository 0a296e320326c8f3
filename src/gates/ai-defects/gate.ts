import { sortedSet } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { plural } from "../../domain/text.js";
import type { BuiltinGate, GateScope } from "../builtin-gate.js";
import { manifestEcosystem } from "../deps/lockfiles.js";
import { type ScanResult, toHits } from "../scanner/result.js";
import { type StrictProject, strictProjects } from "./strict-projects.js";
import { stubLeads } from "./stubs.js";
import { checkTypes } from "./type-check.js";

/** Fails the mistakes that are typical of generated code: calls and packages that do not exist. */
export const aiDefectsGate: BuiltinGate = {
  async appliesTo(scope) {
    if ((await strictProjects(scope)).length > 0) return true;
    try {
      return (await dependencyCheck(scope)) !== null;
    } catch (error) {
      // A manifest that does not parse is for the gate to report.
      if (error instanceof ReviewError) return true;
      throw error;
    }
  },
  async run(scope) {
    const [projects, dependencies] = await Promise.all([strictProjects(scope), dependencyCheck(scope)]);
    const [invented = [], ...checks] = await Promise.all([
      dependencies?.run(),
      ...projects.map((one) => checkTypes(scope, one)),
    ]);
    const summary = [describeTypes(projects, checks.flat()), describeNames(dependencies?.count, invented)].join(" ");
    return { hits: toHits("ai-defects", [...invented, ...checks.flat()], scope.change.files), summary };
  },
  leads: stubLeads,
};

async function dependencyCheck(scope: GateScope) {
  if (!scope.change.files.some(({ path }) => manifestEcosystem(path))) return null;
  // Most changes never need the parsers.
  const { inventedDependencies, outsideDependencies } = await import("./invented.js");
  const added = await outsideDependencies(scope);
  return added.length === 0 ? null : { count: added.length, run: () => inventedDependencies(scope, added) };
}

function describeTypes(projects: StrictProject[], results: ScanResult[]): string {
  if (projects.length === 0) return "No strict type check applies.";
  const errors = results.filter(({ severity }) => severity === "high");
  return `Strict ${sortedSet(projects.map(({ checker }) => checker)).join(" and ")}: ${plural(errors.length, "error")}.`;
}

function describeNames(count: number | undefined, results: ScanResult[]): string {
  if (count === undefined) return "No new dependency comes from a registry.";
  const absent = results.filter(({ severity }) => severity === "critical").length;
  return `New dependencies: ${count}, with ${absent} not in the registry and ${results.length - absent} not checked.`;
}
