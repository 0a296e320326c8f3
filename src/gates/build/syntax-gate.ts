import { sha256 } from "../../domain/basics.js";
import type { FileVersion } from "../../domain/change.js";
import type { Hit } from "../../domain/records/gates.js";
import { named } from "../../domain/text.js";
import type { BuiltinGate, GateScope } from "../builtin-gate.js";
import { changedVersions, inFoldersAbove } from "../changed-files.js";
import { ASIDE } from "../detect/places.js";
import { packageScripts, scriptFor } from "../detect/scripts.js";
import { bash, javascript, python, sh } from "./checkers.js";
import { parseFiles } from "./parse.js";

/** Parses the scripts that a detected build leaves unread. */
export const syntaxGate: BuiltinGate = {
  async run(scope) {
    // A machine that builds the project need not have bash.
    const checkers = [javascript, python, sh, ...(scope.tools.find("bash") ? [bash] : [])];
    const { hits, summary, unread } = await parseFiles(await unbuiltScripts(scope), checkers, scope);
    const gaps = unread.length > 0 ? ` It cannot read ${named(unread.map(({ path }) => path))}.` : "";
    return { hits: [...hits, ...unread.map(toHit)], summary: summary + gaps };
  },
};

/** The changed Python and shell, which no build reads, and the changed JavaScript whose own package has no build. */
export async function unbuiltScripts(scope: GateScope): Promise<FileVersion[]> {
  const changed = changedVersions(scope.change);
  const product = changed.filter(({ path }) => !ASIDE.test(path));
  const unbuilt = await outsideBuiltPackages(product.filter(javascript.takes), scope);
  const shell = product.filter((file) => sh.takes(file) || bash.takes(file));
  return [...new Set([...changed.filter(python.takes), ...unbuilt, ...shell])];
}

async function outsideBuiltPackages(files: FileVersion[], { base, after }: GateScope): Promise<FileVersion[]> {
  if (files.length === 0) return [];
  const paths = new Set(await after.paths());
  const packageOf = ({ path }: FileVersion) => inFoldersAbove(path, "package.json").find((one) => paths.has(one));
  const manifests = await base.read(files.flatMap((file) => packageOf(file) ?? []));
  const built = [...manifests.values()].filter(({ text }) => scriptFor("build", packageScripts(text)));
  const isBuilt = new Set<string | undefined>(built.map(({ path }) => path));
  return files.filter((file) => !isBuilt.has(packageOf(file)));
}

function toHit(file: FileVersion): Hit {
  return {
    id: `not-parsed-${sha256(file.path).slice(0, 8)}`,
    rule: "not-parsed",
    // Python has no dialects that a bundler takes, so Python that cannot be read blocks.
    severity: python.takes(file) ? "high" : "medium",
    title: "No build reads this file, and the syntax check cannot",
    file: file.path,
    line: null,
    evidence: "It is in a dialect, did not parse before the change either, or needs a parser that is not installed.",
  };
}
