import { sortedSet } from "../../domain/basics.js";
import { type GatePlan, portableCommand, requiredByDetection } from "../../domain/records/gates.js";
import { gatesForJobs } from "../../gates/jobs.js";
import type { Tools } from "../../gates/tools.js";
import type { Host } from "../host.js";
import { type IntakeOptions, settleChange } from "../intake/intake.js";
import type { Bound, Matter } from "../intake/matter.js";
import { gateInput, planInScope } from "../steps/gates.js";

export type BoundMatter = Matter & { bound: Bound };

/** The required gates that start programs. Every job of a pipeline arrives at the same list. */
export async function ciPlan(options: IntakeOptions, host: Host): Promise<{ gates: string[] }> {
  const matter = await takeInForGates(options, host);
  return { gates: gatesForJobs({ ...matter, plan: await sharedPlan(matter) }) };
}

/** As in CI even when it is tried elsewhere: the subject is a commit, and the checkout's policy sets no rule. */
export function asCiJob(host: Host): Host {
  return { ...host, env: { ...host.env, CI: "true" } };
}

/** Who wrote the change matters only to the panel, and only the review's job reads a log or a bundle. */
export function takeInForGates(options: IntakeOptions, host: Host): Promise<BoundMatter> {
  return settleChange({ ...options, devProviders: "none" }, asCiJob(host));
}

/**
 * The plan from git objects alone, as if every tool were installed. What a machine or its checkout holds has no say in
 * it, so a job with no toolchain asks for neither less nor more than the jobs that run the gates.
 */
export function sharedPlan(matter: BoundMatter): Promise<GatePlan> {
  const { settings, policy } = matter;
  const input = gateInput(matter, matter.bound);
  // `setup` may have copied a detected command into the policy, and it has to be known again as that command.
  const gates = mapValues(policy.gates, (gate) => ({ ...gate, run: portableCommand(gate.run) }));
  return input.tools.inScratch([], async (emptyFolder) => {
    const scope = { ...input, policy: { ...policy, gates }, tools: assumedTools(input.tools, emptyFolder) };
    const plan = await planInScope(scope, { settings, policy, waive: [], authorizedBy: null, now: new Date() });
    const detected = mapValues(plan.detected, (gate) => ({ ...gate, missing: null }));
    return { ...plan, detected, required: sortedSet([...plan.required, ...requiredByDetection(detected, plan.tier)]) };
  });
}

/** They find every program, start none, and see no checkout. */
function assumedTools(tools: Tools, root: string): Tools {
  return {
    ...tools,
    root,
    find: (program) => program,
    run: async () => ({
      outcome: "not-started",
      error: "planning starts no program",
      exitCode: null,
      stdout: "",
      stderr: "",
      durationMs: 0,
    }),
  };
}

function mapValues<T>(values: Record<string, T> | undefined, map: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(values ?? {}).map(([name, value]) => [name, map(value)]));
}
