import type { BuiltinGate } from "../builtin-gate.js";
import { presentFiles } from "../changed-files.js";
import { lockfileKind, manifestEcosystem } from "./lockfiles.js";

/** Fails a change that brings in a dependency with a known advisory. */
export const depsGate: BuiltinGate = {
  async run(scope) {
    const files = presentFiles(scope.change).filter(({ path }) => lockfileKind(path) ?? manifestEcosystem(path));
    if (files.length === 0) return { hits: [], summary: "The change edits no lockfile or manifest that is scanned." };
    // Most changes never need the parsers.
    const { compareLockfiles } = await import("./compare.js");
    return compareLockfiles(scope, files);
  },
};
