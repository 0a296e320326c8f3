// Which files of a change a gate has to look at.
import { posix } from "node:path";
import type { Change, ChangedFile, FileVersion } from "../domain/change.js";

export const JAVASCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/i;
export const TSCONFIG = /(?:^|\/)tsconfig[^/]*\.json$/;
const OTHER_SOURCE =
  /\.(?:py|pyx|go|rs|java|kts?|scala|groovy|clj|c|h|cc|cpp|cxx|hpp|cs|fs|vb|m|mm|swift|rb|php|p[lm]|lua|r|jl|dart|exs?|erl|hs|ml|elm|nim|zig|sol|astro|coffee|f90|sh|bash|zsh|ps1)$/i;
const EVERY_LINE = { old_start: 1, old_lines: 0, new_start: 1, new_lines: Number.POSITIVE_INFINITY };

export function isSource({ path, text }: Pick<FileVersion, "path" | "text">): boolean {
  return JAVASCRIPT.test(path) || OTHER_SOURCE.test(path) || text.startsWith("#!/");
}

/** The changed files that still exist, but for links and submodules, which hold only the name of their target. */
export function presentFiles({ files }: Change): ChangedFile[] {
  return files.filter(({ after }) => after?.mode.startsWith("100"));
}

/** What the change leaves in those files. */
export function changedVersions(change: Change): FileVersion[] {
  return presentFiles(change).flatMap(({ after }) => after ?? []);
}

/** A file that a rename brings under a gate has never been checked by it, so all of it is new. */
export function newIfRenamedIn(file: ChangedFile, wasChecked: (before: FileVersion) => unknown): ChangedFile {
  const { before, path } = file;
  return before && before.path !== path && !wasChecked(before) ? { ...file, before: null, hunks: [EVERY_LINE] } : file;
}

/** Where a file of this name would be, in each folder above `path`. The nearest comes first. */
export function inFoldersAbove(path: string, name: string): string[] {
  const steps = path.split("/");
  return steps.map((_, depth) => posix.join(...steps.slice(0, depth), name)).reverse();
}
