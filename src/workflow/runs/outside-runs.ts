// Where a rendering may be written: anywhere but in a run, whose digest covers every file.
import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import { writeWhole } from "../../system/files.js";

/** A project may have a run.json of its own, so that name alone does not make a run. */
export function holdsRun(dir: string): boolean {
  const has = (path: string): boolean => existsSync(join(dir, path));
  return has(PATHS.run) && (basename(dir).startsWith("run-") || [PATHS.seal, PATHS.gatePlan].some(has));
}

export interface OutputFile {
  path: string;
  write(text: string): void;
}

/**
 * Checks the place now, so that a refusal comes before the work. `flag` is what named it, and `runs` are folders that
 * are runs whatever they have lost.
 */
export function fileOutsideRuns(path: string, flag: string, runs: readonly string[] = []): OutputFile {
  const refusal = (why: string, cause?: unknown): ReviewError =>
    new ReviewError("usage", `Cannot write ${path}: ${why}. Give ${flag} another path.`, { cause });
  const file = followLinks(path);
  const known = new Set(runs.map(followLinks));
  const run = foldersAbove(file).find((dir) => known.has(dir) || holdsRun(dir));
  if (run) throw refusal(`it is inside the run ${run}, whose digest covers every file`);
  // An atomic write replaces whatever has the name, even a device.
  if (existsSync(path) && !statSync(path).isFile()) throw refusal("it is a folder or a device");
  return {
    path: file,
    write(text) {
      try {
        mkdirSync(dirname(file), { recursive: true });
        writeWhole(file, text, { flush: true });
      } catch (cause) {
        throw refusal(messageOf(cause), cause);
      }
    },
  };
}

/** Where a path really leads, though its end may not exist yet. */
function followLinks(path: string): string {
  const parent = dirname(path);
  if (existsSync(path)) return realpathSync(path);
  return parent === path ? path : join(followLinks(parent), basename(path));
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}
