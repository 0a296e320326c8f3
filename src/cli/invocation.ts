import { statSync } from "node:fs";
import { resolve } from "node:path";
import { ReviewError } from "../domain/errors.js";
import type { Block } from "../reports/document.js";
import { inertJson } from "../reports/renderer.js";
import { logLine, renderTerminal } from "../reports/terminal.js";
import type { Host } from "../workflow/host.js";
import { openProgress } from "./progress.js";

/** What a command gets from the process. */
export interface Invocation {
  host: Host;
  json: boolean;
  /** Prints the result: `value` under `--json`, else the blocks or text. */
  print(value: unknown, forPeople: readonly Block[] | string): void;
  /** A line on stderr, beside the result. */
  warn(message: string): void;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export async function invoke(
  { C: dir = ".", json = false }: { C?: string; json?: boolean },
  work: (invocation: Invocation) => Promise<number>,
): Promise<number> {
  const cwd = resolve(dir);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ReviewError("usage", `${dir} is not a folder. Give -C the folder of a repository.`);
  }
  const progress = await openProgress(process.stderr);
  const controller = new AbortController();
  // Gates run in process groups of their own, so they are stopped by us and not by the terminal.
  const interrupt = (): void => controller.abort(new ReviewError("interrupted", "Interrupted."));
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  const colour = process.stdout.isTTY === true && process.stdout.hasColors();
  try {
    return await work({
      host: { cwd, env: process.env, signal: controller.signal, onProgress: progress.show },
      json,
      print(value, forPeople) {
        progress.close();
        if (json) process.stdout.write(inertJson(value));
        else process.stdout.write(typeof forPeople === "string" ? forPeople : renderTerminal(forPeople, { colour }));
      },
      warn: (message) => process.stderr.write(`WARNING: ${logLine(message)}\n`),
    });
  } catch (error) {
    throw controller.signal.aborted && !(error instanceof ReviewError) ? controller.signal.reason : error;
  } finally {
    progress.close();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}
