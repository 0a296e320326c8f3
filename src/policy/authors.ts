import { AGENTS, LIKELY_FAMILIES } from "../domain/agents.js";
import { sortedSet } from "../domain/basics.js";
import { type FamilyAliases, parseFamilies } from "../domain/lineage.js";
import type { Policy } from "../domain/policy.js";

/** Declares that people wrote the change. */
export const HUMAN_WORK = "none";

/** The families behind `dev_providers` names, which may be coding tools or the policy's own aliases and agents. */
export function authorFamilies(names: readonly string[], { families, agents }: Policy): string[] {
  const models = names.filter((name) => name.trim().toLowerCase() !== HUMAN_WORK);
  return sortedSet(parseFamilies(models, { ...toolsAmong(models), ...agents, ...families }));
}

/** Only a tool's bare name counts: `copilot/gpt-5` says which model it ran. */
function toolsAmong(names: readonly string[]): FamilyAliases {
  const typed = names.flatMap((name) => name.split(",")).map((name) => name.trim().toLowerCase());
  const tools = AGENTS.filter(({ key }) => typed.includes(key));
  return Object.fromEntries(tools.map(({ key, family }) => [key, family ? [family] : LIKELY_FAMILIES]));
}
