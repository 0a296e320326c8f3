import pLimit from "p-limit";
import { sha256, sortedSet } from "../../domain/basics.js";
import type { FileVersion } from "../../domain/change.js";
import type { Hit } from "../../domain/records/gates.js";
import { named, plural } from "../../domain/text.js";
import type { GateOutcome, GateScope } from "../builtin-gate.js";
import { isSource } from "../changed-files.js";
import type { Checker } from "./checkers.js";

/** Files there may be broken on purpose. */
const FIXTURE = /(?:^|\/)(?:_*fixtures?_*|testdata)\//i;
/** Such a file has a script's first line, but becomes one only once it is filled in. */
const TEMPLATE = /\.(?:j2|jinja2?|erb|ejs|(?:tf)?tpl|tmpl|template|in)$/i;
const AT_ONCE = 4;

/** A hit for each syntax error. `unread` is the source about which no checker could say anything. */
export async function parseFiles(
  files: FileVersion[],
  checkers: Checker[],
  scope: GateScope,
): Promise<GateOutcome & { unread: FileVersion[] }> {
  const candidates = files.filter(({ path }) => !FIXTURE.test(path));
  const results = await pLimit(AT_ONCE).map(candidates, async (file) => {
    const checker = checkers.find(({ takes }) => takes(file));
    const result = checker && (await check(checker, file, scope));
    return { file, by: result?.by, problem: result?.problem };
  });
  const hits = results.flatMap(({ file, problem }) => (problem ? [toHit(file.path, problem)] : []));
  const unread = results.filter(({ file, by }) => !by && isSource(file)).map(({ file }) => file);
  if (hits.length > 0) return { hits, unread, summary: `Syntax errors in ${named(hits.map(({ file }) => file))}.` };

  const used = results.flatMap(({ by }) => by ?? []);
  const how = used.length > 0 ? ` (${sortedSet(used).join(", ")})` : "";
  const checked = `${used.length} of ${plural(files.length, "changed file")} checked${how}`;
  return { hits, unread, summary: `Syntax only, nothing was built: ${checked}.` };
}

/** Null when the file is in a dialect that the checker does not know, as one that failed before the change is. */
async function check(checker: Checker, file: FileVersion, { change, base, tools }: GateScope) {
  const problem = await checker.check(file.text, tools, file.path);
  if (problem === null) return { by: checker.name, problem };
  if (TEMPLATE.test(file.path) || (await checker.mayBeDialect?.(file, problem, base))) return null;
  const before = change.files.find(({ path }) => path === file.path)?.before;
  const failedBefore = before && (await checker.check(before.text, tools, before.path)) !== null;
  return failedBefore ? null : { by: checker.name, problem };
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
