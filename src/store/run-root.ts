// The folder that holds a repository's runs.
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment } from "../domain/basics.js";
import { messageOf, ReviewError } from "../domain/errors.js";
import { writeWhole } from "../system/files.js";

const RUN_NAME = /^run-\d{8}-\d{6}(?:-\d+)?$/;

export function runRoot(projectDir: string, env: Environment): string {
  return resolve(projectDir, env.AR_RUN_DIR?.trim() || ".adversarial-review");
}

/** Makes a new run directory that no other process can also get. */
export function createRunDirectory(root: string, now: Date): string {
  const name = `run-${now.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}`;
  try {
    const isOurs = mkdirSync(root, { recursive: true }) !== undefined;
    // Runs must never become part of the tree under review, nor may anything else in a shared folder drop out of it.
    const ignored = isOurs ? "*\n" : "/.gitignore\n/runs.log\n/run-[0-9]*-[0-9]*/\n";
    if (!existsSync(join(root, ".gitignore"))) writeWhole(join(root, ".gitignore"), ignored);
    for (let n = 1; ; n += 1) {
      const dir = join(root, n === 1 ? name : `${name}-${n}`);
      if (makeIfAbsent(dir)) return dir;
    }
  } catch (cause) {
    const cure = "Set AR_RUN_DIR to a folder that you can write to.";
    throw new ReviewError("usage", `Cannot create a run in ${root} (${messageOf(cause)}). ${cure}`, { cause });
  }
}

function makeIfAbsent(dir: string): boolean {
  try {
    mkdirSync(dir);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

/** The run directories under a root, newest first. */
export function listRuns(root: string): string[] {
  if (!existsSync(root) || !statSync(root).isDirectory()) return [];
  const count = (name: string): number => Number(name.split("-")[3] ?? 1);
  const time = (name: string): number => Number(name.split("-").slice(1, 3).join(""));
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && RUN_NAME.test(entry.name))
    .map(({ name }) => name)
    .sort((a, b) => time(b) - time(a) || count(b) - count(a))
    .map((name) => join(root, name));
}
