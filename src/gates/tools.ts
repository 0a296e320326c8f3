// The outside programs that built-in gates drive.

import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { inScratchFolder } from "../change/scratch.js";
import type { Environment } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { named } from "../domain/text.js";
import { runCheck } from "../system/check-process.js";
import { isProgram } from "../system/files.js";
import type { ProcessResult } from "../system/process.js";
import type { GateHost } from "./command.js";
import { gateEnvironment } from "./environment.js";

export interface Tools {
  /** The checkout. */
  root: string;
  /** As a gate gets it: with no secrets. */
  env: Environment;
  /** The path of a program that the project or the user has installed, or null. */
  find(program: string): string | null;
  /** Without `cwd` it runs in the checkout, which has to match the subject before and after. */
  run(command: string[], options?: { cwd?: string; env?: Environment; timeoutS?: number }): Promise<ProcessResult>;
  /** Lends `work` a folder that holds these files, and removes it afterwards. */
  inScratch<T>(files: Iterable<readonly [path: string, text: string]>, work: (dir: string) => Promise<T>): Promise<T>;
}

const DEFAULT_TIMEOUT_S = 900;

export function createTools(host: GateHost): Tools {
  const env = gateEnvironment(host, []);
  const installed = ["node_modules/.bin", ".venv/bin", "venv/bin"].map((folder) => join(host.cwd, folder));
  const folders = [...(env.PATH ?? "").split(delimiter).filter(isAbsolute), ...installed];
  async function requireSubject(): Promise<void> {
    const files = await host.drift();
    if (files.length === 0) return;
    const cure = "Commit or undo those edits, or check out the code under review.";
    throw new ReviewError("blocked", `The checkout differs from the code under review in ${named(files)}. ${cure}`);
  }
  return {
    root: host.cwd,
    env,
    find: (program) => folders.map((folder) => join(folder, program)).find(isProgram) ?? null,
    async run(command, { cwd, timeoutS = DEFAULT_TIMEOUT_S, ...options } = {}) {
      if (!cwd) await requireSubject();
      const result = await runCheck({
        command,
        cwd: cwd ?? host.cwd,
        env: { ...env, ...options.env },
        timeoutMs: timeoutS * 1000,
        signal: host.signal,
      });
      if (!cwd) await requireSubject();
      return result;
    },
    inScratch,
  };
}

function inScratch<T>(files: Iterable<readonly [string, string]>, work: (dir: string) => Promise<T>): Promise<T> {
  return inScratchFolder(async (dir) => {
    for (const [path, text] of files) {
      const file = join(dir, path);
      // Git stores whatever names it is given, `..` among them.
      if (relative(dir, file).split(/[\\/]/)[0] === "..")
        throw new ReviewError("blocked", `${path} leads out of the repository.`);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    return work(dir);
  });
}
