// What a trial takes from the user: the terms that shape a panel, and nothing that runs, signs or publishes.
import { findRepository } from "../../change/repository.js";
import { defaultBranch } from "../../change/subject.js";
import type { Environment } from "../../domain/basics.js";
import type { Policy } from "../../domain/policy.js";
import { HUMAN_WORK } from "../../policy/authors.js";
import { readRouterKey } from "../../router/key.js";
import type { Host } from "../../workflow/host.js";
import { loadCapabilities, loadPolicy, ruleFilesOfBase, ruleFilesOfFolder } from "../../workflow/intake/rules.js";
import type { Fixture, PanelTerms, Replies } from "./trial.js";

const PANEL_TERMS = [
  "dev_providers",
  "families",
  "agents",
  "instructions",
  "rebuttal_policy",
  "triage",
  "lookups",
  "change_indicators",
] as const;
const LIVE_TERMS = ["pins", "allow_families", "max_cost_usd"] as const;
/** It names a repository's own files. What it keeps from a review, it keeps from a trial of that repository too. */
const PATH_TERMS = ["exclude"] as const;

const LIVE_VARIABLES = [
  "AR_BASE_URL",
  "AR_TIMEOUT_S",
  "AR_MAX_COST_USD",
  "AR_MAX_TOKENS",
  "AR_TEMPERATURE",
  "AR_REASONING_EFFORT",
  "AR_PRIVACY",
  "AR_PINS",
  "AR_REBUTTAL",
  "AR_DEV_PROVIDERS",
];

/** The rules that a review would find from here: those of the default branch, else the folder's own. */
export async function readPanelTerms(host: Host, policyFile?: string): Promise<Required<PanelTerms>> {
  const repo = await findRepository(host.cwd, host.env);
  const base = repo && (await defaultBranch(repo));
  const files = repo && base ? await ruleFilesOfBase(repo, base, host) : ruleFilesOfFolder(host);
  return { policy: loadPolicy(files, policyFile, host)?.values ?? {}, capabilities: loadCapabilities(files, host) };
}

export function trialPolicy(own: Policy, mode: Replies["mode"], fixture: Fixture, triage = own.triage): Policy {
  const isLive = mode === "live";
  const kept = [...PANEL_TERMS, ...(isLive ? LIVE_TERMS : []), ...("repository" in fixture ? PATH_TERMS : [])];
  const authors = [...(own.dev_providers ?? []), ...(fixture.devProviders ?? [])].filter((name) => name !== HUMAN_WORK);
  return {
    ...pick(own, kept),
    ...(!isLive && { max_cost_usd: null }),
    dev_providers: authors.length > 0 ? authors : [HUMAN_WORK],
    triage,
    proofs: { enabled: false },
  };
}

/** The router's key is there to be redacted. No variable of a CI, a code host or a signer is. */
export function trialVariables(env: Environment, mode: Replies["mode"]): Environment {
  const live = mode === "live" && { ...pick(env, LIVE_VARIABLES), AR_API_KEY: readRouterKey(env) ?? undefined };
  return { PATH: env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...live };
}

function pick<T extends object>(from: T, keys: readonly (keyof T)[]): Partial<T> {
  return Object.fromEntries(keys.map((key) => [key, from[key]])) as Partial<T>;
}
