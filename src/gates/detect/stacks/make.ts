import { fullText, makeTargets, type Scripts, scriptFor } from "../scripts.js";
import { type Commands, DETECTABLE, type Detectable, missingProgram, type Stack } from "../stack.js";

/** The names that GNU's conventions give. */
const CUSTOMARY: Partial<Record<Detectable, string[]>> = { build: ["all"], unit: ["check"] };
const OTHER_STACK = /\b(?:npm|pnpm|yarn|bun|go|cargo|mvnw?|gradlew?|pytest|unittest|ruff|mypy)\b(?<!\.go)/i;

export const make: Stack = {
  manifests: ["GNUmakefile", "makefile", "Makefile"],
  detect(project) {
    const targets = makeTargets(project.text(project.manifest));
    const missing = missingProgram(project, "make", "`apt-get install make`, or `xcode-select --install` on macOS.");
    const commands: Commands = {};
    for (const gate of DETECTABLE) {
      const name = scriptFor(gate, targets, CUSTOMARY[gate]);
      if (!name) continue;
      const run = mayBeSkipped(name, targets)
        ? `echo .PHONY: ${name} | make ${name} -f ${project.manifest} -f -`
        : `make ${name}`;
      commands[gate] = { run, missing, wraps: OTHER_STACK.test(fullText(name, targets)) };
    }
    return commands;
  },
};

/** Beside a folder named `test`, make calls that target up to date and exits 0, unless the target is phony. */
function mayBeSkipped(name: string, targets: Scripts): boolean {
  const hasRecipe = /^(?!needs:)\S|;/m.test(targets.get(name) ?? "");
  return hasRecipe && !targets.get(".PHONY")?.split(/\s+/).includes(name);
}
