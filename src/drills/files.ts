// The files of a staged change, and which paths they may have.
import { posix, win32 } from "node:path";
import { isPlainPath } from "../change/export.js";

export interface ChangedFiles {
  base: Record<string, string>;
  /** Whole files after the change. Null deletes one. */
  change: Record<string, string | null>;
}

export const INSIDE = "Give a relative path that stays inside.";

const MAX_NAME_BYTES = 255;

/** A path with forward slashes and no `./`. Null if it is absolute or leaves its folder. */
export function innerPath(typed: string): string | null {
  const path = posix.normalize(typed.replaceAll("\\", "/"));
  const leaves = win32.parse(path).root !== "" || path.split("/").includes("..");
  return leaves || path.includes("\0") ? null : path;
}

/** Why git cannot hold these files, as a sentence with the cure. Null if it can. */
export function treeFault({ base, change }: ChangedFiles): string | null {
  const after = { ...base, ...change };
  const stray = Object.keys(after).find((path) => !isFilePath(path));
  if (stray !== undefined) return `git cannot hold a file at ${JSON.stringify(stray)}. Give a path such as src/app.js.`;
  // Git would drop one of the two without a word.
  const clash =
    fileAndFolder(Object.keys(base)) ?? fileAndFolder(Object.keys(after).filter((path) => after[path] !== null));
  return clash === undefined ? null : `${clash} would be both a file and a folder. Rename one.`;
}

function isFilePath(path: string): boolean {
  const fits = (name: string): boolean => Buffer.byteLength(name) <= MAX_NAME_BYTES;
  return isPlainPath(path) && !path.includes("\\") && path.split("/").every(fits);
}

function fileAndFolder(paths: readonly string[]): string | undefined {
  const folders = new Set(paths.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))));
  return paths.find((path) => folders.has(path));
}
