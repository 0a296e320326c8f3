import { stripVTControlCharacters } from "node:util";
import { isBlank } from "../domain/basics.js";
import { messageOf, ReviewError } from "../domain/errors.js";
import { type GateRecord, statusOfHits } from "../domain/records/gates.js";
import { named, plural } from "../domain/text.js";
import { runCheck } from "../system/check-process.js";
import type { ProcessResult } from "../system/process.js";
import { type Redact, redactDeep } from "../system/secrets/redact.js";
import { type GateVariables, gateEnvironment } from "./environment.js";
import { checkGateName } from "./name.js";
import { gateRecord } from "./record.js";
import { type SarifOutcome, watchSarif } from "./sarif/named-file.js";

export interface CommandGate {
  name: string;
  /** A string runs in the system shell, an array with no shell. */
  command: string | string[];
  timeoutS?: number;
  /** The secret variables that this gate may read. */
  env?: string[];
  /** The SARIF file that the command writes, from the root of the checkout. */
  sarif?: string;
  /** Stands in for `pass` or `fail`, never for the reason that a gate is blocked. */
  summary?: string;
}

export interface GateHost extends GateVariables {
  cwd: string;
  signal: AbortSignal;
  redact: Redact;
  tree: string | null;
  /** The files where the checkout differs from the subject. */
  drift(): Promise<string[]>;
  /** Output as it comes, not redacted. */
  onOutput?(chunk: Buffer, stream: "stdout" | "stderr"): void;
}

type Outcome = Pick<GateRecord, "status" | "summary" | "exit_code" | "hits">;

const DEFAULT_TIMEOUT_S = 1800;
const TAIL_LENGTH = 4000;
const START_CURE = "Install what it needs, or correct the command.";
/** The exit codes with which a shell says that it ran nothing. */
const NOT_RUN = new Map([
  [126, "A program in the command is not executable (exit code 126)."],
  [127, "A program in the command was not found (exit code 127)."],
]);

/** Runs one gate's command against the checkout. Throws the signal's reason if it is aborted. */
export async function runCommandGate(gate: CommandGate, host: GateHost): Promise<GateRecord> {
  checkGateName(gate.name);
  // A shell would call an empty command a success.
  if (isBlank(commandLine(gate))) throw new ReviewError("usage", `The gate ${gate.name} has no command. Give it one.`);

  const stale = await driftProblem(host, {
    cause: "Not run: the checkout differs from the code under review in",
    cure: "Commit or undo those edits, or check out the code under review.",
  });
  if (stale) return record(gate, host, blocked(stale));

  const timeoutS = gate.timeoutS ?? DEFAULT_TIMEOUT_S;
  const readReport = gate.sarif ? watchSarif(gate.name, host.cwd, gate.sarif) : null;
  const result = await runCheck({
    command: stoppingAtFailure(gate.command),
    cwd: host.cwd,
    env: gateEnvironment(host, gate.env ?? []),
    timeoutMs: timeoutS * 1000,
    signal: host.signal,
    onOutput: (chunk, stream) => host.onOutput?.(chunk, stream),
  });
  const exit = outcomeOf(result, gate, timeoutS);
  const outcome = readReport && exit.status !== "BLOCKED" ? withReport(exit, readReport()) : exit;
  if (exit.status !== "PASS") return record(gate, host, outcome, result);

  const moved = await driftProblem(host, {
    cause: "The command passed, but not on the code under review: while it ran, something changed",
    cure: "Commit those changes, or keep the gates from making them.",
  });
  return record(gate, host, moved ? blocked(moved) : outcome, result);
}

/** The record of a command gate that was not started. */
export function skipCommandGate(gate: CommandGate, host: GateHost, reason: string): Promise<GateRecord> {
  return record(gate, host, blocked(reason));
}

/** A shell gives only the last line's exit code. As in a CI's step, the first line that fails ends the command. */
function stoppingAtFailure(command: CommandGate["command"]): CommandGate["command"] {
  const isScript = typeof command === "string" && command.trim().includes("\n") && process.platform !== "win32";
  return isScript ? `set -e; ${command}` : command;
}

function outcomeOf(result: ProcessResult, gate: CommandGate, timeoutS: number): Outcome {
  if (result.outcome === "timed-out") {
    return blocked(
      `Stopped after ${timeoutS} s. Make the command faster, or raise the gate's timeout_s in the policy.`,
    );
  }
  if (result.outcome === "not-started") return blocked(`The command could not start (${result.error}). ${START_CURE}`);
  const notRun = NOT_RUN.get(result.exitCode);
  if (notRun) return blocked(`${notRun} ${START_CURE}`);
  const status = result.exitCode === 0 ? "PASS" : "FAIL";
  return { status, exit_code: result.exitCode, summary: gate.summary?.trim() || status.toLowerCase() };
}

/** A report can fail a command that passed, and never clears one that failed. */
function withReport(exit: Outcome, report: SarifOutcome): Outcome {
  if ("problem" in report) return exit.status === "FAIL" ? exit : blocked(report.problem);
  const counted = `The report holds ${plural(report.hits.length, "result")}.`;
  if (exit.status === "PASS")
    return { ...exit, status: statusOfHits(report.hits), summary: counted, hits: report.hits };
  // Accepting every failing hit would clear the gate, so here the exit code alone fails it.
  const hits = report.hits.map((hit) => ({ ...hit, effect: "PASS" as const }));
  return { ...exit, summary: `The command ended with exit code ${exit.exit_code}. ${counted}`, hits };
}

function blocked(summary: string): Outcome {
  return { status: "BLOCKED", exit_code: null, summary };
}

async function driftProblem(host: GateHost, { cause, cure }: { cause: string; cure: string }): Promise<string | null> {
  try {
    const files = await host.drift();
    if (files.length === 0) return null;
    return `${cause} ${named(files)}. ${cure}`;
  } catch (error) {
    return `The checkout could not be compared with the code under review: ${messageOf(error)}`;
  } finally {
    host.signal.throwIfAborted();
  }
}

async function record(gate: CommandGate, host: GateHost, outcome: Outcome, ran?: ProcessResult): Promise<GateRecord> {
  const clean = (text: string) => host.redact(plainText(text));
  const output = await clean(ran?.stderr ? `${ran.stdout}\n${ran.stderr}` : (ran?.stdout ?? ""));
  return gateRecord({
    ...outcome,
    gate: gate.name,
    source: "run",
    tree: host.tree,
    command: await recordedCommand(gate, host.redact),
    summary: await clean(outcome.summary),
    output_tail: output.slice(-TAIL_LENGTH).toWellFormed(),
    ...(outcome.hits && { hits: await redactDeep(outcome.hits, host.redact) }),
    ...(ran && { duration_ms: ran.durationMs }),
  });
}

export function recordedCommand(gate: CommandGate, redact: Redact): Promise<string> {
  return redact(plainText(commandLine(gate)));
}

function commandLine({ command }: CommandGate): string {
  return typeof command === "string" ? command : command.join(" ");
}

function plainText(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])\p{Cc}/gu, "");
}
