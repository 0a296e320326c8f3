import { own } from "../domain/basics.js";
import { type GatePlan, NEW_TESTS } from "../domain/records/gates.js";
import { commandFor, type GateRules } from "./choose.js";

type Rules = GateRules & { plan: GatePlan };

/** The planned gates that must end before this one starts, or the reason that it never can. */
export function resolveNeeds(name: string, rules: Rules): { waitFor: string[] } | { problem: string } {
  const { plan, policy } = rules;
  const needs = needsOf(name, rules);
  const isExcused = (need: string) =>
    plan.waived.some((waiver) => waiver.name === need) || own(policy.not_applicable, need) !== undefined;
  const unknown = needs.filter((need) => !plan.required.includes(need) && !isExcused(need));
  if (unknown.length > 0) {
    return { problem: `Not run: it needs ${unknown.join(", ")}, which this run does not have. Correct its needs.` };
  }
  if (dependsOn(name, name, rules)) {
    return {
      problem: `Not run: its needs (${needs.join(", ")}) lead back to ${name}. Take one need out of the cycle.`,
    };
  }
  return { waitFor: needs.filter((need) => plan.required.includes(need)) };
}

function needsOf(name: string, rules: Rules): string[] {
  const declared = declaredNeeds(name, rules);
  if (declared) return declared;
  // Whoever writes a command can give its needs; for the others, the build may make what they read.
  const [given, detected] = [own(rules.settings.gates, name), own(rules.plan.detected, name)];
  const isOurs = given ? given.value.run === detected?.run : name === "mutation" || detected;
  // It runs the same tests again, which could clash with themselves.
  if (name === NEW_TESTS && isOurs && rules.plan.required.includes("unit") && !dependsOn("unit", name, rules))
    return ["unit"];
  if (name === "build" || !(name === "unit" || isOurs)) return [];
  const builds = commandFor("build", rules) && rules.plan.required.includes("build");
  // The default must not close a cycle that nobody wrote.
  return builds && !dependsOn("build", name, rules) ? ["build"] : [];
}

function declaredNeeds(name: string, { settings }: Rules): string[] | undefined {
  return own(settings.gates, name)?.value.needs;
}

/** Follows the declared needs through the gates that will run. */
function dependsOn(from: string, target: string, rules: Rules): boolean {
  const plannedNeeds = (name: string) =>
    (declaredNeeds(name, rules) ?? []).filter((need) => rules.plan.required.includes(need));
  const reached = new Set(plannedNeeds(from));
  for (const name of reached) for (const need of plannedNeeds(name)) reached.add(need);
  return reached.has(target);
}
