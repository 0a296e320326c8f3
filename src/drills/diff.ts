// From a unified diff to as much of a project, before and after, as it shows. Every line is at its true number.
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { messageOf } from "../domain/errors.js";
import { type ChangedFiles, INSIDE, innerPath, treeFault } from "./files.js";

/** Opens each stretch that the diff leaves out. Blank lines fill the rest, so that they cost few tokens. */
export const GAP = "[lines that the diff leaves out]";

const MAX_LINES = 200_000;

/** A path is null on the side where the file does not exist. */
export interface FileDiff extends StructuredPatch {
  from: string | null;
  to: string | null;
}

/** Ends the reading with a sentence about the diff. */
export type RefuseDiff = (fault: string) => never;

export function readDiff(text: string, refuse: RefuseDiff): FileDiff[] {
  function pathOf(name: string | undefined, prefix: RegExp): string | null {
    if (name === undefined) return refuse("it is not a unified diff, since it names no file.");
    if (name === "/dev/null") return null;
    return innerPath(name.replace(prefix, "")) ?? refuse(`the path ${name} leaves the project. ${INSIDE}`);
  }
  return parse(text, refuse).map((patch) => ({
    ...patch,
    // A copy leaves its source where it is.
    from: patch.isCopy ? null : pathOf(patch.oldFileName, /^a\//),
    to: pathOf(patch.newFileName, /^b\//),
  }));
}

function parse(text: string, refuse: RefuseDiff): StructuredPatch[] {
  // Stray spaces after the last hunk would be read as more lines of it.
  const end = text.trimEnd().length;
  try {
    return parsePatch(text.slice(0, end) + text.slice(end).replace(/\n[ \t]+/g, "\n"));
  } catch (error) {
    return refuse(`it is not a unified diff (${messageOf(error)}).`);
  }
}

export function rebuildFiles(diffs: readonly FileDiff[], refuse: RefuseDiff): ChangedFiles {
  const [before, after] = [new Map<string, string>(), new Map<string, string>()];
  for (const { from, to, hunks } of diffs) {
    for (const [files, path, mark] of [
      [before, from, "-"],
      [after, to, "+"],
    ] as const) {
      if (path === null) continue;
      if (files.has(path)) refuse(`it changes ${path} twice.`);
      files.set(
        path,
        sideOf(hunks, mark, (fault) => refuse(`${fault} in ${path}.`)),
      );
    }
  }
  const deleted = [...before.keys()].map((path) => [path, null] as const);
  const files = { base: Object.fromEntries(before), change: Object.fromEntries([...deleted, ...after]) };
  if (Object.entries(files.change).every(([path, text]) => before.get(path) === text)) refuse("it changes no text.");
  const fault = treeFault(files);
  return fault ? refuse(fault) : files;
}

/** The old side's numbers place the gaps on both sides, so that a gap is never part of the change. */
function sideOf(hunks: readonly StructuredPatchHunk[], mark: "-" | "+", refuse: RefuseDiff): string {
  let [text, nextLine] = ["", 1];
  for (const { oldStart, oldLines, lines } of hunks) {
    if (Number.isNaN(oldStart)) refuse("a hunk has a broken header");
    if (oldStart < nextLine) refuse("the hunks are out of order");
    if (oldStart > MAX_LINES) refuse(`a hunk is past line ${MAX_LINES}`);
    if (oldStart > nextLine) text += GAP + "\n".repeat(oldStart - nextLine);
    text += linesOn(lines, mark);
    nextLine = oldStart + oldLines;
  }
  return text;
}

/** An editor may have trimmed a blank line of context to nothing. A `\` says that the line above has no line end. */
function linesOn(lines: readonly string[], mark: "-" | "+"): string {
  const isOnSide = (line: string): boolean => [mark, " ", ""].includes(line.charAt(0));
  const endOf = (at: number): string => (lines[at + 1]?.startsWith("\\") ? "" : "\n");
  return lines.map((line, at) => (isOnSide(line) ? line.slice(1) + endOf(at) : "")).join("");
}
