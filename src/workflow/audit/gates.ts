// The gates' steps, one at a time. `review` runs the same gates in one go.
import { own } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import type { GatePlan, GateRecord } from "../../domain/records/gates.js";
import { BUILTIN_GATES } from "../../gates/builtin.js";
import { commandFor, type GateRules, runChosen } from "../../gates/choose.js";
import { type CommandGate, skipCommandGate } from "../../gates/command.js";
import { qualified } from "../../gates/detect/outcome.js";
import { checkGateName } from "../../gates/name.js";
import { excusedRecord } from "../../gates/record.js";
import { type ReportedResult, reportedRecord } from "../../gates/reported.js";
import { sealExclusive } from "../../store/seal.js";
import { redactDeep } from "../../system/secrets/redact.js";
import { redactingWriter } from "../../system/secrets/stream.js";
import type { Host } from "../host.js";
import { type RunChoice, withRun, withWorkspace } from "../runs/open-run.js";
import type { Workspace } from "../runs/workspace.js";
import { gateHost, gateInput, planFor, recordGate, runPlannedGates } from "../steps/gates.js";
import { outOfOrder } from "./order.js";

export interface GatePlanOptions extends RunChoice {
  /** Comma-separated. The tier's floor is always added. */
  require?: string;
  waive?: string[];
  authorizedBy?: string;
}

function tidyName(typed: string): string {
  const name = typed.trim().toLowerCase();
  checkGateName(name);
  return name;
}

export function planGateStep(options: GatePlanOptions, host: Host): Promise<GatePlan> {
  return withWorkspace(options, host, async (workspace) => {
    const { store, bound, settings, policy } = workspace;
    if (!bound && settings.required_gates.source === "default") {
      throw new ReviewError(
        "usage",
        "An unbound run needs its list of gates. Pass --require, or set AR_REQUIRE or the policy's `required_gates`.",
      );
    }
    const waive = (options.waive ?? []).flatMap((names) => names.split(",")).map(tidyName);
    const plan = await planFor(workspace, waive, options.authorizedBy);
    store.write(PATHS.gatePlan, plan);
    for (const name of plan.required.filter((name) => !store.records.gates.has(name) && !own(settings.gates, name))) {
      const excused = excusedRecord(name, policy, bound?.change.subject.tree ?? null);
      if (excused) recordGate(workspace, excused);
    }
    return plan;
  });
}

export function recordGateStep(options: RunChoice & ReportedResult, host: Host): Promise<GateRecord> {
  const { run, name, summary, exitCode, status, authorizedBy, command } = options;
  return withWorkspace({ run }, host, async (workspace) => {
    const result = { name: tidyName(name), summary, exitCode, status, authorizedBy, command };
    const record = reportedRecord(await redactDeep(result, workspace.redact), workspace.run.subject?.tree ?? null);
    workspace.store.write(PATHS.gate(record.gate), record);
    return record;
  });
}

export interface GateRunOptions extends RunChoice {
  /** Without it, a bound run runs every planned gate that it can. */
  name?: string;
  /** Runs with no shell. The default is the policy's command, or the built-in gate of that name. */
  command?: string[];
  summary?: string;
  /** Gets the command's output as it comes, redacted. */
  onOutput?(text: string, stream: "stdout" | "stderr"): void;
}

export async function runGateStep(options: GateRunOptions, host: Host): Promise<GateRecord[]> {
  const name = options.name === undefined ? undefined : tidyName(options.name);
  if (!name && options.command?.length) throw new ReviewError("usage", "Say which gate this command is, with --name.");
  // The lock is not held while a command runs, so that several can run at once.
  const workspace = await withWorkspace({ run: options.run }, host, async (opened) => opened);
  const run = { run: workspace.store.dir };
  const gate = name && commandGate(name, options, workspace);
  if (!gate && options.summary !== undefined) {
    throw new ReviewError("usage", "--summary is for one gate that runs a command. Name such a gate, or leave it out.");
  }
  if (!gate) return withWorkspace(run, host, (opened) => runWithoutCommand(opened, name));
  // What a command came to is kept even if we are interrupted meanwhile.
  const patient = { ...host, signal: new AbortController().signal };
  const keep = (record: GateRecord) =>
    withRun(run, patient, async ({ store }) => store.write(PATHS.gate(record.gate), record));
  const record = await runStreaming(gate, workspace, options.onOutput).catch(async (error) => {
    // A command that hung until somebody stopped it must not leave an earlier pass standing.
    if (host.signal.aborted) await keep(await skipCommandGate(gate, gateHost(workspace), "Interrupted. Run it again."));
    throw error;
  });
  await keep(record);
  return [record];
}

function rulesOf({ store, settings, policy, bound }: Workspace): GateRules {
  return { plan: store.records.gatePlan, settings, policy, change: bound?.change };
}

function commandGate(name: string, { command, summary }: GateRunOptions, workspace: Workspace): CommandGate | null {
  const known = commandFor(name, rulesOf(workspace));
  const chosen = command?.length ? command : known?.command;
  return chosen ? { ...known, name, command: chosen, summary } : null;
}

async function runStreaming(
  gate: CommandGate,
  workspace: Workspace,
  onOutput: GateRunOptions["onOutput"],
): Promise<GateRecord> {
  const writerFor = (stream: "stdout" | "stderr") =>
    redactingWriter(workspace.redact, (text) => onOutput?.(text, stream));
  const writers = { stdout: writerFor("stdout"), stderr: writerFor("stderr") };
  try {
    const record = await runChosen(gate, rulesOf(workspace), {
      ...gateHost(workspace),
      onOutput: (chunk, stream) => writers[stream].add(chunk),
    });
    const plan = workspace.store.records.gatePlan;
    return workspace.bound && plan
      ? await qualified(record, { ...gateInput(workspace, workspace.bound), plan })
      : record;
  } finally {
    await Promise.all([writers.stdout.end(), writers.stderr.end()]);
  }
}

async function runWithoutCommand(workspace: Workspace, name: string | undefined): Promise<GateRecord[]> {
  const { store, bound } = workspace;
  if (!bound || (name && !own(BUILTIN_GATES, name))) {
    throw new ReviewError("usage", "There is no command to run. Give one: `gate run --name NAME -- COMMAND`.");
  }
  const plan = store.records.gatePlan;
  if (!plan) throw outOfOrder("No gates are planned.", "gate plan");
  // A result that was obtained some other way is not replaced by "this gate has no command".
  const canRun = (gate: string): boolean => Boolean(commandFor(gate, rulesOf(workspace)) ?? own(BUILTIN_GATES, gate));
  const required = name ? [name] : plan.required.filter((gate) => canRun(gate) || !store.records.gates.has(gate));
  try {
    await runPlannedGates(workspace, bound, { ...plan, required });
  } finally {
    sealExclusive(store);
  }
  return (name ? [name] : plan.required).flatMap((gate) => store.records.gates.get(gate)?.at(-1) ?? []);
}
