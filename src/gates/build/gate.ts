import pLimit from "p-limit";
import { sha256, sortedSet } from "../../domain/basics.js";
import type { FileVersion } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import type { Hit } from "../../domain/records/gates.js";
import { named, plural } from "../../domain/text.js";
import type { BuiltinGate, GateScope } from "../builtin-gate.js";
import { changedVersions, isSource } from "../changed-files.js";
import { CHECKERS, type Checker, python } from "./checkers.js";

/** Files there may be broken on purpose. */
const FIXTURE = /(?:^|\/)(?:_*fixtures?_*|testdata)\//i;
/** Node stops at JSX, which a bundler takes in a .js file. */
const JSX = /Unexpected token '<'/;

/** The build of a project that has no build step. */
export const buildGate: BuiltinGate = {
  run: (scope) => checkSyntax(scope, changedVersions(scope.change)),
};

/** For Python beside a stack that has a build, which would otherwise leave it unchecked. */
export const pythonSyntaxGate: BuiltinGate = {
  run: (scope) => checkSyntax(scope, changedVersions(scope.change).filter(python.takes)),
};

async function checkSyntax(scope: GateScope, files: FileVersion[]): Promise<{ hits: Hit[]; summary: string }> {
  const candidates = files.filter(({ path }) => !FIXTURE.test(path));
  const results = await pLimit(4).map(candidates, async (file) => {
    const checker = CHECKERS.find(({ takes }) => takes(file));
    const result = checker && (await check(checker, file, scope));
    return { file, by: result?.by, problem: result?.problem };
  });
  const hits = results.flatMap(({ file, problem }) => (problem ? [toHit(file.path, problem)] : []));
  if (hits.length > 0) return { hits, summary: `Syntax errors in ${named(hits.map(({ file }) => file))}.` };

  const unchecked = results.filter(({ file, by }) => !by && isSource(file)).map(({ file }) => file.path);
  if (unchecked.length > 0) {
    throw new ReviewError(
      "blocked",
      `No build was detected, and the syntax check cannot read ${named(unchecked)}. ` +
        "Add `gates: { build: <command> }` to the policy, or pass `--gate build=CMD`.",
    );
  }
  const used = results.flatMap(({ by }) => by ?? []);
  const how = used.length > 0 ? ` (${sortedSet(used).join(", ")})` : "";
  return {
    hits,
    summary: `Syntax only, nothing was built: ${used.length} of ${plural(files.length, "changed file")} checked${how}.`,
  };
}

/** Null when the file is in a dialect that the checker does not know, which shows in its failing before the change. */
async function check(checker: Checker, { path, text }: FileVersion, { change, tools }: GateScope) {
  const problem = await checker.check(text, tools, path);
  if (problem === null) return { by: checker.name, problem };
  const before = change.files.find((file) => file.path === path)?.before;
  const isDialect = JSX.test(problem) || (before && (await checker.check(before.text, tools, before.path)) !== null);
  return isDialect ? null : { by: checker.name, problem };
}

function toHit(file: string, evidence: string): Hit {
  const line = /\bline (\d+)/.exec(evidence)?.[1];
  return {
    id: `syntax-${sha256(file).slice(0, 8)}`,
    rule: "syntax",
    severity: "critical",
    title: "The file does not parse",
    file,
    line: line ? Number(line) : null,
    evidence,
  };
}
