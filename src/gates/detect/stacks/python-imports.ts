import { sortedSet } from "../../../domain/basics.js";
import { named } from "../../../domain/text.js";
import type { GateScope } from "../../builtin-gate.js";

const NOT_FOUND = /^(?:E +)?ModuleNotFoundError: No module named '([\w.]+)'/gm;
const IMPORT = /^[ \t]*(?:from|import) +(\w+)/gm;

/**
 * A package that Python cannot find is the machine's lack if the project imported it before the change, and the change
 * removes nothing of that name. A new import, or a module inside a package that was found, is the change's own fault.
 */
export async function packagesNotFound(output: string, { change, before }: GateScope): Promise<string | null> {
  const names = sortedSet(Array.from(output.matchAll(NOT_FOUND), ([, name = ""]) => name));
  if (names.length === 0) return null;
  const files = await before.read((await before.paths()).filter((path) => path.endsWith(".py")));
  const imported = new Set(
    [...files.values()].flatMap(({ text }) => Array.from(text.matchAll(IMPORT), ([, name]) => name)),
  );
  const removed = new Set(
    change.files.flatMap((file) =>
      file.before && file.before.path !== file.after?.path ? file.before.path.replace(/\.py$/, "").split("/") : [],
    ),
  );
  if (!names.every((name) => imported.has(name) && !removed.has(name))) return null;
  return (
    `Python cannot find ${named(names)}, which the project imported before this change. Install the project and ` +
    "what its tests need, as with `pip install -e .`, and review with that environment active."
  );
}
