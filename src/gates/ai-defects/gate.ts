import { sortedSet } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { plural } from "../../domain/text.js";
import type { BuiltinGate, GateScope } from "../builtin-gate.js";
import { manifestEcosystem } from "../deps/lockfiles.js";
import { toHits } from "../scanner/result.js";
import { strictProjects } from "./strict-projects.js";
import { stubLeads } from "./stubs.js";
import { typeErrors } from "./type-check.js";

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
    const [invented = [], ...errors] = await Promise.all([
      dependencies?.run(),
      ...projects.map((one) => typeErrors(scope, one)),
    ]);
    const unchecked = invented.filter(({ severity }) => severity !== "critical").length;
    const types = `Strict ${sortedSet(projects.map(({ checker }) => checker)).join(" and ")}: ${plural(errors.flat().length, "error")}.`;
    const names = `New dependencies: ${dependencies?.count ?? 0}, with ${invented.length - unchecked} not in the registry and ${unchecked} not checked.`;
    return {
      hits: toHits("ai-defects", [...invented, ...errors.flat()], scope.change.files),
      summary: `${projects.length > 0 ? types : "No strict type check applies."} ${dependencies ? names : "No new dependency comes from a registry."}`,
    };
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
