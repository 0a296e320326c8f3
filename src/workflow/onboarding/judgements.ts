// What `doctor` makes of each thing that it has seen. Nothing here looks at the machine.
import { type Environment, inCi, own } from "../../domain/basics.js";
import type { Policy, Settings } from "../../domain/policy.js";
import { type PanelPlan, seatsOf } from "../../domain/records/plan.js";
import { TIER_RULES } from "../../domain/tiers.js";
import { needsKey } from "../../router/client.js";
import type { Survey } from "./survey.js";

export interface Check {
  name: string;
  /** A `warning` stops no review. */
  status: "ok" | "warning" | "problem";
  /** What was found, and unless it is ok, the cure. */
  detail: string;
}

export type Result = Omit<Check, "name">;
const ok = (detail: string): Result => ({ status: "ok", detail });
const warning = (detail: string): Result => ({ status: "warning", detail });
export const problem = (detail: string): Result => ({ status: "problem", detail });

export function judgeGit(root: string, base: string): Result {
  return ok(`${root}, against ${base}.`);
}

export function judgePolicy(origin: string | null, base = "the base branch"): Result {
  if (origin === null) return ok("None, so gates are detected. `adversarial-review setup` writes one.");
  return origin === "base"
    ? ok(`Read from ${base}. An edit counts only once it is there.`)
    : warning(`Only in the working tree. Merge or push it to ${base}, where CI reads it.`);
}

export function judgeSigningKey(id: string | null, env: Environment): Result {
  if (id !== null) return ok(id);
  return inCi(env)
    ? warning("None, so verdicts will be UNSIGNED. Set AR_SIGNING_KEY.")
    : ok("One will be made on first use.");
}

export function judgeRouterKey(key: string | null, baseUrl: string): Result {
  if (key !== null) return ok("Set. Only a paid call can show that the router accepts it.");
  return needsKey(baseUrl)
    ? problem("None. Set OPENROUTER_API_KEY, or name another router in AR_BASE_URL.")
    : ok("None, which a local server allows.");
}

export function judgeCatalog(baseUrl: string, models: number): Result {
  return ok(`${baseUrl} lists ${models} models.`);
}

export function judgeSeats(plan: PanelPlan): Result {
  const seated = `Seats at ${plan.risk}: ${seatsOf(plan)
    .map(({ seat }) => seat.family)
    .join(", ")}`;
  return plan.reserves.length > 0
    ? ok(`${seated}; ${plan.reserves.length} more in reserve.`)
    : warning(
        `${seated}. With none in reserve, a failing seat blocks and a false alarm may need a person. Add a family.`,
      );
}

export function judgeTools({ gates, scanners }: Survey, policy: Policy, settings: Settings): Check[] {
  const { floor } = TIER_RULES[settings.risk.value];
  const isLeftToUs = (gate: string): boolean => !own(policy.gates, gate) && !own(policy.not_applicable, gate);
  const noTests = problem("No command was found. Add `gates: { unit: <command> }` to the policy.");
  return [
    ...Object.entries(policy.gates ?? {}).map(([gate, { run }]) => {
      const detected = own(gates, gate);
      const missing = detected?.run === run && detected.missing;
      return { name: `gate ${gate}`, ...(missing ? problem(missing) : ok(`The policy's \`${run}\` (not tried).`)) };
    }),
    ...Object.entries(gates)
      .filter(([gate]) => isLeftToUs(gate))
      .map(([gate, { run, from, missing }]) => {
        const lacking = floor.includes(gate) ? problem : warning;
        return { name: `gate ${gate}`, ...(missing ? lacking(missing) : ok(`\`${run}\`, from ${from}.`)) };
      }),
    ...(!gates.unit && isLeftToUs("unit") ? [{ name: "gate unit", ...noTests }] : []),
    ...scanners
      .filter(({ gate }) => isLeftToUs(gate))
      .map(({ gate, kind, found, install }) => ({
        name: `gate ${gate}`,
        ...(found ? ok(`${found}, for ${kind}.`) : problem(`No scanner for ${kind}. ${install}`)),
      })),
  ];
}

/** `unavailable` is the cause and the cure, if no sandbox can be made. */
export function judgeSandbox(unavailable: string | null, policy: Policy, env: Environment): Result {
  const enabled = policy.proofs?.enabled;
  if (enabled === false) return ok("Not needed: the policy turns proofs off.");
  if (unavailable !== null) return warning(`${unavailable} Until then, proofs are skipped.`);
  return enabled === undefined && inCi(env)
    ? ok("bubblewrap works. A CI job that holds keys runs proofs only if the policy says `proofs: on`.")
    : ok("bubblewrap works, so a blocking finding can be proved by a test.");
}
