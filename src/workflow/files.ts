import { statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { messageOf, ReviewError } from "../domain/errors.js";
import { readText } from "../system/files.js";

const MAX_MIB = 64;

/** A text file that the user named. `what` says how they named it, such as `--catalog-file`. */
export function readUserFile(cwd: string, path: string, what: string): string {
  const file = resolve(cwd, path);
  try {
    if (statSync(file).size > MAX_MIB * 2 ** 20) throw new Error(`it is over ${MAX_MIB} MiB`);
    return readText(file);
  } catch (cause) {
    throw new ReviewError(
      "usage",
      `Cannot read ${path}, named by ${what} (${messageOf(cause)}). Give the path of a text file.`,
      { cause },
    );
  }
}

export function isInside(path: string, folder: string): boolean {
  return path.startsWith(join(folder, sep));
}
