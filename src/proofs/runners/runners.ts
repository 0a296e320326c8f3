import type { Policy } from "../../domain/policy.js";
import type { TreeFiles } from "../../domain/tree.js";
import { commandRunner, commandRunnerByPath } from "./command.js";
import { jestRunner } from "./jest.js";
import { nodeRunner } from "./node.js";
import { pythonRunner } from "./python.js";
import type { Runner, RunnerKind } from "./runner.js";
import { vitestRunner } from "./vitest.js";

export type { Runner };

/** The first that takes a file runs its proofs. */
const KINDS: RunnerKind[] = [commandRunnerByPath, vitestRunner, jestRunner, nodeRunner, pythonRunner, commandRunner];

/**
 * Null if nothing can test the file. A model names it, so it counts only if the tree has it, or `wasTested` on an
 * earlier one: the fault may have moved to another file, where the same test still reaches it.
 */
export async function runnerFor(
  file: string,
  tree: TreeFiles,
  policy: Policy,
  wasTested = false,
): Promise<Runner | null> {
  const target = {
    file,
    paths: new Set(await tree.paths()),
    read: (paths: string[]) => tree.read(paths),
    settings: policy.proofs ?? {},
  };
  if (!wasTested && !target.paths.has(file)) return null;
  for (const kind of KINDS) {
    const runner = await kind(target);
    if (runner) return { ...runner, timeoutS: target.settings.timeout_s, withheld: policy.exclude };
  }
  return null;
}
