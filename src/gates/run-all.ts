import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { own } from "../domain/basics.js";
import type { Settings } from "../domain/policy.js";
import type { GatePlan, GateRecord } from "../domain/records/gates.js";
import { together } from "../domain/together.js";
import { BUILTIN_GATES, runBuiltinGate } from "./builtin.js";
import type { BuiltinInput } from "./builtin-gate.js";
import { commandFor, obstacleTo, runChosen } from "./choose.js";
import { type CommandGate, type GateHost, skipCommandGate } from "./command.js";
import { qualified } from "./detect/outcome.js";
import { resolveNeeds } from "./needs.js";
import { excusedRecord, gateRecord } from "./record.js";

export interface GateJob extends BuiltinInput {
  plan: GatePlan;
  /** The planned gates to run, with those that they need. The default is all of them. */
  only?: readonly string[];
  settings: Settings;
  host: GateHost;
  /** Called when a gate's turn comes. One that has nothing to run, or waits in vain, only gets a record. */
  onStart(name: string): void;
  onRecord(record: GateRecord): void;
}

// Many gates only wait, so a small machine still runs four. Most use several cores, so a large one stops at eight.
const CONCURRENCY = Math.min(8, Math.max(4, availableParallelism()));

/** Gives each gate one record. Whatever it throws, it throws once no command is running. */
export async function runGates(job: GateJob): Promise<void> {
  job.host.signal.throwIfAborted();
  const limit = pLimit(CONCURRENCY);
  const attempts = new Map<string, Promise<GateRecord>>();

  function attempt(name: string): Promise<GateRecord> {
    const known = attempts.get(name);
    if (known) return known;
    const command = commandFor(name, job);
    const started = (command ? runInTurn(command) : runAfterBuild(name)).then((record) => {
      job.onRecord(record);
      return record;
    });
    attempts.set(name, started);
    return started;
  }

  async function runAfterBuild(name: string): Promise<GateRecord> {
    const needs = resolveNeeds(name, job);
    if ("waitFor" in needs) await Promise.all(needs.waitFor.map(attempt));
    return runWithoutCommand(name, job);
  }

  async function runInTurn(gate: CommandGate): Promise<GateRecord> {
    const { name } = gate;
    const obstacle = obstacleTo(gate, job);
    if (obstacle) return skipCommandGate(gate, job.host, obstacle);
    const needs = resolveNeeds(name, job);
    if ("problem" in needs) return skipCommandGate(gate, job.host, needs.problem);
    const unmet = (await Promise.all(needs.waitFor.map(attempt)))
      .filter(({ status }) => status !== "PASS" && status !== "NOT_APPLICABLE")
      .map((record) => record.gate);
    if (unmet.length > 0) {
      return skipCommandGate(gate, job.host, `Not run: it needs ${unmet.join(", ")} to pass first.`);
    }
    return limit(async () => {
      job.host.signal.throwIfAborted();
      job.onStart(name);
      return qualified(await runChosen(gate, job, job.host), job);
    });
  }

  await together((job.only ?? job.plan.required).map(attempt)).finally(() => job.host.signal.throwIfAborted());
}

async function runWithoutCommand(name: string, job: GateJob): Promise<GateRecord> {
  const excused = excusedRecord(name, job.policy, job.host.tree);
  if (excused) return excused;
  if (own(BUILTIN_GATES, name)) {
    job.onStart(name);
    return runBuiltinGate(name, job, job.host);
  }
  const summary =
    `This gate has no command. ${howToAdd(name)} ` +
    `If it cannot apply here, add \`not_applicable: { ${name}: { by: <name>, reason: <why> } }\`.`;
  return gateRecord({
    gate: name,
    command: "(none)",
    source: "policy",
    tree: job.host.tree,
    status: "BLOCKED",
    summary,
  });
}

function howToAdd(name: string): string {
  if (name === "dast") return "Add `gates: { dast: { run: <command>, authorized_by: <name> } }` to the policy.";
  const how = `Add \`gates: { ${name}: <command> }\` to the policy, or pass \`--gate ${name}=CMD\`.`;
  return name === "migration" ? `${how} It should apply the migrations to a scratch database and roll them back.` : how;
}
