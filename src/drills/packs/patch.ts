// A pack's diff. It shows whole files, since it is all that is known of the project.
import type { Span } from "../../domain/quotes.js";
import { CAPABILITY_FILES, POLICY_FILES } from "../../domain/rule-files.js";
import { fileError } from "../../policy/document.js";
import { type FileDiff, type RefuseDiff, readDiff, rebuildFiles } from "../diff.js";
import type { ChangedFiles } from "../files.js";

/** A run of removed lines, and the new lines that stand in its place or, with none, around it. */
interface Removal {
  file: string;
  before: Span;
  after: Span;
}

export interface Patched extends ChangedFiles {
  removals: Removal[];
}

export function readPatch(text: string, file: string): Patched {
  const refuse: RefuseDiff = (fault) => {
    throw fileError(file, `${fault} Make the diff with \`git diff --unified=9999\`.`);
  };
  const diffs = readDiff(text, refuse);
  for (const diff of diffs) checkWhole(diff, refuse);
  const files = rebuildFiles(diffs, refuse);
  const ruleFile = Object.keys(files.change).find(isRuleFile);
  if (ruleFile) throw fileError(file, `a pack may not set the review's rules. Remove ${ruleFile}.`);
  return { ...files, removals: diffs.flatMap(removalsIn) };
}

/** A policy names commands, and nothing in a pack may run. */
export function isRuleFile(path: string): boolean {
  return [...POLICY_FILES, ...CAPABILITY_FILES].includes(path.toLowerCase());
}

function checkWhole({ from, to, hunks, isBinary, isCopy, oldMode, newMode }: FileDiff, refuse: RefuseDiff): void {
  if (isBinary || isCopy || [oldMode, newMode].some((mode) => mode && mode !== "100644")) {
    refuse(`${to ?? from} is a link, a copy, a binary or an executable. A pack changes plain text files only.`);
  }
  const [hunk, ...more] = hunks;
  if (hunk?.oldStart !== 1 || hunk.newStart !== 1 || more.length > 0) {
    refuse(`it must show the whole of ${to ?? from}, in one hunk from line 1.`);
  }
}

function removalsIn({ to: file, hunks }: FileDiff): Removal[] {
  if (file === null) return [];
  const marks = hunks
    .flatMap(({ lines }) => lines.map((line) => line.charAt(0) || " "))
    .filter((mark) => mark !== "\\");
  const removals: Removal[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const [run] of marks.join("").matchAll(/ +|[-+]+/g)) {
    const [olds, news] = [run.replaceAll("+", "").length, run.replaceAll("-", "").length];
    if (run.includes("-")) {
      const after = news > 0 ? { first: newLine, last: newLine + news - 1 } : { first: newLine - 1, last: newLine };
      removals.push({ file, before: { first: oldLine, last: oldLine + olds - 1 }, after });
    }
    oldLine += olds;
    newLine += news;
  }
  return removals;
}
