import { randomBytes } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { own } from "../domain/basics.js";
import type { Trial } from "../domain/records/proofs.js";
import { visible } from "../domain/text.js";
import type { Ending, Job, Runner } from "./runners/runner.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import type { SandboxResult } from "./sandbox/supervise.js";

const TAIL_LENGTH = 4000;

type Judgement = { result: Trial["result"]; note?: string };

/** Runs a test once, in a copy of a git tree. */
export async function runTrial(
  sandbox: Sandbox,
  runner: Runner,
  test: { path: string; source: string },
  tree: string,
  redact: (text: string) => Promise<string>,
): Promise<Trial> {
  // The runner's files go where the project has none.
  const job = runner.job(test.path, `.proof-${randomBytes(6).toString("hex")}`);
  const outcome = await sandbox.run({
    tree,
    // The report starts empty, or one that is committed would speak for the test.
    files: { ...job.files, ...(job.report && { [job.report]: "" }), [test.path]: test.source },
    command: job.command,
    env: { NO_COLOR: "1", ...job.env },
    timeoutS: runner.timeoutS,
    withheld: runner.withheld,
    collect: job.report ? [job.report] : [],
  });
  const output = stripVTControlCharacters(outcome.output).replaceAll("\r\n", "\n");
  const { result, note } = judge(job, { ...outcome, output });
  // Half a secret cannot be recognised. So redaction comes before our cut, and a flood, which is cut already, is dropped.
  const shown = outcome.stopped === "output" ? "" : await redact(output);
  return {
    tree,
    result,
    exit_code: outcome.exitCode,
    output_tail: tailOf(note ? `${shown.trimEnd()}\n[${note}]` : shown),
    duration_ms: Math.round(outcome.durationMs),
  };
}

/** The report and the exit code have to agree, and one test that broke or was skipped spoils the rest. */
function judge(job: Job, outcome: SandboxResult): Judgement {
  if (outcome.stopped) return { result: "stopped", note: `Stopped at the limit on ${outcome.stopped}.` };
  const errored = (note: string): Judgement => ({ result: "errored", note });
  const endings = endingsOf(job, outcome);
  if (!endings) return errored("It ended without a report on its tests.");
  if (endings.includes("skipped")) return errored("A test was skipped.");
  if (!endings.every((ending) => ending === "passed" || ending === "assertion")) {
    return errored("It failed, but not by an assertion of its own.");
  }
  if (endings.length === 0) return errored("Nothing shows that a test ran.");
  const failed = endings.includes("assertion");
  if (outcome.exitCode === null || failed === (outcome.exitCode === 0)) {
    return errored("Its exit code does not agree with its report.");
  }
  return { result: failed ? "assertion_failed" : "passed" };
}

function endingsOf(job: Job, { collected, output }: SandboxResult): Ending[] | null {
  try {
    return job.endings({ report: own(collected, job.report ?? "") ?? "", output });
  } catch {
    // Missing, cut off or malformed: the code under test could reach the file.
    return null;
  }
}

function tailOf(output: string): string {
  const text = visible(output.trim().slice(-TAIL_LENGTH - 1));
  return text.length > TAIL_LENGTH ? `…${text.slice(1 - TAIL_LENGTH).toWellFormed()}` : text;
}
