import { type Environment, sortedSet } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import type { Policy, Settings, Source } from "../domain/policy.js";
import { tierOfPaths } from "../domain/scope.js";
import { isBelow, PRIVACY_MODES, REBUTTAL_POLICIES, TIER_RULES, TIERS } from "../domain/tiers.js";
import { authorFamilies } from "./authors.js";
import { splitNames } from "./spelling.js";
import {
  numberThat,
  oneOf,
  type Reader,
  readBaseUrl,
  readCostCap,
  readGate,
  readGateName,
  readPin,
  type Typed,
} from "./typed.js";

/** Flags as they were typed. */
export interface SettingFlags {
  risk?: string;
  devProviders?: string;
  rebuttalPolicy?: string;
  require?: string;
  /** Each is NAME=COMMAND. */
  gates?: string[];
  /** Each is ROLE=MODEL. */
  pins?: string[];
}

interface SettingsInput {
  flags: SettingFlags;
  env: Environment;
  policy: Policy;
  changedPaths: string[];
}

interface Sourced<T> {
  value: T;
  source: Source;
}

const DEFAULT_BASE_URL = "https://openrouter.ai/api/v1";
const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

const readTokens = numberThat((count) => Number.isSafeInteger(count) && count > 0, "a whole number above 0");
const readTemperature = numberThat((value) => value >= 0 && value <= 2, "a number from 0 to 2");
const readSeconds = numberThat((value) => value > 0 && value <= 86_400, "a number of seconds above 0, up to 86400");

/** Flag > environment > policy > default. */
export function resolveSettings({ flags, env, policy, changedPaths }: SettingsInput): Settings {
  const flag = (name: string, text: string | undefined) => given(name, "cli", text);
  const variable = (name: string) => given(name, "env", env[name]);

  const declaredRisk = first([...flag("--risk", flags.risk), ...variable("AR_RISK")], oneOf(TIERS));
  const risk = raiseRisk(declaredRisk ?? policyOr(policy.risk, "NORMAL"), policy, changedPaths);
  const tier = TIER_RULES[risk.value];
  const rebuttal = [...flag("--rebuttal-policy", flags.rebuttalPolicy), ...variable("AR_REBUTTAL")];
  const authors = [...flag("--dev-providers", flags.devProviders), ...variable("AR_DEV_PROVIDERS")];
  const required = [...flag("--require", flags.require), ...variable("AR_REQUIRE")];
  const gates = (flags.gates ?? []).flatMap((gate) => flag("--gate", gate));
  const pins = [...variable("AR_PINS"), ...(flags.pins ?? []).flatMap((pin) => flag("--pin", pin))];

  return {
    risk,
    rebuttal_policy: first(rebuttal, oneOf(REBUTTAL_POLICIES)) ?? policyOr(policy.rebuttal_policy, "contention"),
    triage: policyOr(policy.triage, tier.triage),
    lookups: policyOr(policy.lookups, true),
    privacy: first(variable("AR_PRIVACY"), oneOf(PRIVACY_MODES)) ?? byDefault(tier.privacy),
    dev_providers: uniteAuthors(authors.flatMap(items), policy),
    required_gates: requiredGates(required.flatMap(items), policy.required_gates?.[risk.value]),
    gates: mergeGates(gates, policy),
    pins: mergePins(pins.flatMap(items), policy),
    max_cost_usd: first(variable("AR_MAX_COST_USD"), readCostCap) ?? policyOr(policy.max_cost_usd, 20),
    max_tokens: first(variable("AR_MAX_TOKENS"), readTokens) ?? byDefault(8000),
    temperature: first(variable("AR_TEMPERATURE"), readTemperature) ?? byDefault(0.1),
    timeout_s: first(variable("AR_TIMEOUT_S"), readSeconds) ?? byDefault(240),
    reasoning_effort: first(variable("AR_REASONING_EFFORT"), oneOf(REASONING_EFFORTS)) ?? byDefault("high"),
    base_url: first(variable("AR_BASE_URL"), readBaseUrl) ?? byDefault(DEFAULT_BASE_URL),
  };
}

/** Nothing if the text is empty, which counts as unset. */
function given(name: string, source: Typed["source"], text = ""): Typed[] {
  return text.trim() === "" ? [] : [{ name, source, text: text.trim() }];
}

function items(list: Typed): Typed[] {
  return splitNames(list.text).map((text) => ({ ...list, text }));
}

function first<T>([typed]: Typed[], read: Reader<T>): Sourced<T> | undefined {
  return typed && { value: read(typed), source: typed.source };
}

function policyOr<T>(value: T | undefined, fallback: T): Sourced<T> {
  return value === undefined ? byDefault(fallback) : { value, source: "policy" };
}

function byDefault<T>(value: T): Sourced<T> {
  return { value, source: "default" };
}

function raiseRisk(risk: Settings["risk"], policy: Policy, changedPaths: string[]): Settings["risk"] {
  const tier = tierOfPaths(policy, changedPaths);
  return tier && isBelow(TIERS, risk.value, tier) ? { value: tier, source: "risk_paths" } : risk;
}

/** A union: naming one author must not clear another to review. */
function uniteAuthors(typed: Typed[], policy: Policy): Settings["dev_providers"] {
  const source = typed[0]?.source ?? (policy.dev_providers && "policy");
  if (!source) return byDefault(null);
  const named = typed.flatMap(({ name, text }) => {
    try {
      return authorFamilies([text], policy);
    } catch (error) {
      throw error instanceof ReviewError ? new ReviewError("usage", `${name}: ${error.message}`) : error;
    }
  });
  return { value: sortedSet([...named, ...authorFamilies(policy.dev_providers ?? [], policy)]), source };
}

function requiredGates(typed: Typed[], inPolicy: string[] | undefined): Settings["required_gates"] {
  const source = typed[0]?.source;
  if (!source) return policyOr(inPolicy && sortedSet(inPolicy), []);
  return { value: sortedSet(typed.filter((item) => item.source === source).map(readGateName)), source };
}

function mergeGates(typed: Typed[], policy: Policy): Settings["gates"] {
  const gates = fromPolicy(policy.gates);
  for (const { gate, run } of typed.map(readGate)) {
    const earlier = gates.get(gate);
    // Keeping only the last would drop a check that the caller expects to run.
    if (earlier?.source === "cli" && earlier.value.run !== run) {
      throw new ReviewError("usage", `--gate gives "${gate}" two commands. Join them with &&, or use two names.`);
    }
    gates.set(gate, { value: { ...earlier?.value, run }, source: "cli" });
  }
  return Object.fromEntries(gates);
}

function mergePins(typed: Typed[], policy: Policy): Settings["pins"] {
  const pins = fromPolicy<string>(policy.pins);
  for (const pin of typed) {
    const { role, model } = readPin(pin);
    pins.set(role, { value: model, source: pin.source });
  }
  return Object.fromEntries(pins);
}

function fromPolicy<T>(values: Record<string, T> = {}): Map<string, Sourced<T>> {
  return new Map(Object.entries(values).map(([name, value]) => [name, { value, source: "policy" }]));
}
