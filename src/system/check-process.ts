// Node reports death by a real-time signal as exit code 0. Where 0 vouches for something, a shell has to watch.
import { delimiter, resolve } from "node:path";
import { isProgram } from "./files.js";
import { type ProcessRequest, type ProcessResult, runProcess } from "./process.js";

/** It reads none of the words after it, and `exec` keeps a built-in from standing in for the program. */
const WATCHER = ["/bin/sh", "-c", '(exec "$@"); exit $?', "sh"];
/** A shell reports death by signal N as this plus N. */
const SIGNALLED = 128;
const LAST_NAMED_SIGNAL = 31;
const DEFAULT_PATH = "/usr/bin:/bin";

/** Like `runProcess`, but exit code 0 is never a death. The price: a program's own exit code 128 + N also reads as -N. */
export async function runCheck(request: ProcessRequest): Promise<ProcessResult> {
  const { command } = request;
  const needsWatcher = process.platform === "linux" && Array.isArray(command) && canStart(command, request);
  if (!needsWatcher) return runProcess(request);
  const result = await runProcess({ ...request, command: [...WATCHER, ...command] });
  if (result.outcome !== "exited") return result;
  const signal = result.exitCode - SIGNALLED;
  return signal > 0 && signal <= LAST_NAMED_SIGNAL ? { ...result, exitCode: -signal } : result;
}

/** One that cannot is left to Node, which says why. */
function canStart([program = ""]: string[], { cwd, env }: ProcessRequest): boolean {
  const folders = program.includes("/") ? [""] : (env.PATH ?? DEFAULT_PATH).split(delimiter);
  return folders.some((folder) => isProgram(resolve(cwd, folder, program)));
}
