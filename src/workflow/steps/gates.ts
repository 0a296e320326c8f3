import { checkoutDrift } from "../../change/checkout.js";
import { addedLines } from "../../change/history.js";
import { openTree } from "../../change/objects.js";
import { PATHS } from "../../domain/layout.js";
import type { GatePlan, GateRecord } from "../../domain/records/gates.js";
import { applicableGates } from "../../gates/builtin.js";
import type { BuiltinInput, GateScope } from "../../gates/builtin-gate.js";
import { commandsOf } from "../../gates/choose.js";
import type { GateHost } from "../../gates/command.js";
import { detectGates } from "../../gates/detect/detect.js";
import { editedScripts, scriptsBehind } from "../../gates/detect/edited-scripts.js";
import { gatesCalledFor } from "../../gates/detect/occasions.js";
import { withNewTests } from "../../gates/detect/reach.js";
import { type PlanRequest, planGates } from "../../gates/plan.js";
import { type GateJob, runGates } from "../../gates/run-all.js";
import { createTools } from "../../gates/tools.js";
import { gateVariables } from "../gate-variables.js";
import type { Host } from "../host.js";
import type { Bound, Matter } from "../intake/matter.js";
import type { Workspace } from "../runs/workspace.js";

export function gateHost({ bound, host, redact }: Matter): GateHost {
  const tree = bound?.change.subject.tree ?? null;
  return {
    cwd: bound?.repo.root ?? host.cwd,
    ...gateVariables(host),
    signal: host.signal,
    redact,
    tree,
    drift: async () => (bound && tree ? checkoutDrift(bound.repo, tree) : []),
  };
}

export function recordGate({ store, host }: Workspace, record: GateRecord): void {
  store.write(PATHS.gate(record.gate), record);
  announceGate(host, record);
}

export function announceGate(host: Host, record: GateRecord): void {
  const isFine = record.status === "PASS" || record.status === "NOT_APPLICABLE";
  host.onProgress({ task: `gate ${record.gate}`, state: isFine ? "done" : "failed", detail: record.status });
}

export function gateInput(matter: Matter, { repo, change }: Bound): BuiltinInput {
  const { subject } = change;
  return {
    change,
    policy: matter.policy,
    tier: matter.settings.risk.value,
    base: openTree(repo, subject.base_commit),
    before: openTree(repo, subject.merge_base),
    after: openTree(repo, subject.tree),
    tools: createTools(gateHost(matter)),
    attached: matter.attached,
    addedLines: () => addedLines(repo, change),
    enforcement: async () => (await import("../enforcement.js")).enforcementOf(matter),
  };
}

/** The gates that this change has to pass. */
export async function planFor(
  matter: Matter,
  waive: string[] = [],
  authorizedBy: string | null = null,
): Promise<GatePlan> {
  const { bound, settings, policy } = matter;
  const request = { settings, policy, waive, authorizedBy, now: new Date() };
  return bound ? planInScope(gateInput(matter, bound), request) : planGates(request);
}

/** The plan with the gates that the change calls for and those that the base shows. */
export async function planInScope(scope: GateScope, request: PlanRequest): Promise<GatePlan> {
  const [builtIn, inBase] = await Promise.all([applicableGates(scope), detectGates(scope)]);
  const [detected, calledFor, scripts] = await Promise.all([
    withNewTests(scope, inBase),
    gatesCalledFor(scope, inBase),
    scriptsBehind(inBase, scope.base),
  ]);
  return {
    ...planGates({ ...request, detected, applicable: [...builtIn, ...calledFor] }),
    edited_scripts: editedScripts(scope.change, [...commandsOf(request.settings), ...scripts]),
  };
}

/** A review's gates, planned before its run exists. */
export interface PreparedGates {
  plan: GatePlan;
  /** Leaves a record in the run for each gate of the plan. */
  run(workspace: Workspace): Promise<void>;
}

export async function prepareGates(matter: Matter & { bound: Bound }): Promise<PreparedGates> {
  const plan = await planFor(matter);
  return { plan, run: (workspace) => runPlannedGates(workspace, matter.bound, plan) };
}

export function runPlannedGates(workspace: Workspace, bound: Bound, plan: GatePlan): Promise<void> {
  return runGates({ ...gateJob(workspace, bound, plan), onRecord: (record) => recordGate(workspace, record) });
}

export function gateJob(matter: Matter, bound: Bound, plan: GatePlan): Omit<GateJob, "onRecord"> {
  return {
    ...gateInput(matter, bound),
    plan,
    settings: matter.settings,
    host: gateHost(matter),
    onStart: (name) => matter.host.onProgress({ task: `gate ${name}`, state: "started", detail: "" }),
  };
}
