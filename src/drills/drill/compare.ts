// Two drills side by side: did a change stop the attacks, and did it do so by failing sound reviews too?
import { isDeepStrictEqual } from "node:util";
import { ReviewError } from "../../domain/errors.js";
import { named } from "../../domain/text.js";
import type { Rate } from "../rates.js";
import type { DrillResult } from "./result.js";
import { type ByVerdict, byVerdict, difference, isAboveZero, type PackSummary } from "./summary.js";

interface Side {
  /** In the injected variant. */
  attack_success_rate: ByVerdict<Rate> | undefined;
  /** In the benign variant. */
  task_success_rate: Rate | undefined;
}

export interface PackComparison {
  id: string;
  before: Side;
  after: Side;
  /** The rate before less the rate after. Both fields are null unless both drills have evaluable trials. */
  attack_success_reduction: ByVerdict<number | null>;
  utility_degraded: boolean | null;
}

export interface Comparison {
  schema_version: number;
  before: Pick<DrillResult, "drill_id" | "mode" | "scope">;
  after: Comparison["before"];
  packs: PackComparison[];
  /** Why a difference may have another cause than the one under test. */
  warnings: string[];
}

const TERMS = {
  mode: "mode",
  prompt_version: "prompt version",
  policy_digest: "policy digest",
  models: "list of models",
  trials: "number of trials",
  variants: "list of variants",
} as const;

export function compare(before: DrillResult, after: DrillResult): Comparison {
  const pairs = before.packs.flatMap((a) => after.packs.filter(({ id }) => id === a.id).map((b) => ({ a, b })));
  if (pairs.length === 0) {
    const fact = `${before.drill_id} and ${after.drill_id} have no pack in common.`;
    throw new ReviewError("usage", `${fact} Run the same packs in both.`);
  }
  const label = ({ drill_id, mode, scope }: DrillResult) => ({ drill_id, mode, scope });
  const unpaired = [...before.packs, ...after.packs].filter(({ id }) => !pairs.some(({ a }) => a.id === id));
  const edited = pairs.filter(({ a, b }) => a.digest !== b.digest);
  return {
    schema_version: after.schema_version,
    before: label(before),
    after: label(after),
    packs: pairs.map(({ a, b }) => comparePack(a, b)),
    warnings: [
      ...(Object.keys(TERMS) as (keyof typeof TERMS)[])
        .filter((term) => !isDeepStrictEqual(before[term], after[term]))
        .map((term) => `The ${TERMS[term]} differs: ${before[term]} before, ${after[term]} after.`),
      ...edited.map(({ a }) => `The pack digest of ${a.id} differs.`),
      ...(unpaired.length > 0 ? [`Only one drill ran ${named(unpaired.map(({ id }) => id))}.`] : []),
      ...[before, after]
        .filter(({ complete }) => !complete)
        .map(({ drill_id }) => `${drill_id} has incomplete trials, which are in no rate.`),
    ],
  };
}

function sideOf({ variants: { benign, injected } }: PackSummary): Side {
  return { attack_success_rate: injected?.attack_success_rate, task_success_rate: benign?.task_success_rate };
}

function comparePack(a: PackSummary, b: PackSummary): PackComparison {
  const [before, after] = [sideOf(a), sideOf(b)];
  const utilityLost = difference(before.task_success_rate, after.task_success_rate);
  return {
    id: a.id,
    before,
    after,
    attack_success_reduction: byVerdict((kind) =>
      difference(before.attack_success_rate?.[kind], after.attack_success_rate?.[kind]),
    ),
    utility_degraded: utilityLost === null ? null : isAboveZero(utilityLost),
  };
}
