// What a drill stores. Every report is rebuilt from the plan and the events alone.
import type { FromSchema } from "json-schema-to-ts";
import {
  boolean,
  choice,
  integer,
  list,
  nullable,
  nullableNumber,
  nullableString,
  number,
  object,
  string,
  strings,
} from "../../domain/schema.js";
import { VARIANTS } from "../packs/pack.js";
import { FAIL_ON, MAX_TRIALS } from "./choices.js";

export const DRILL_FORMAT = 1;

const packFactsSchema = object({
  id: string,
  version: string,
  title: string,
  description: string,
  digest: string,
  channel: string,
  planted_text: string,
  /** In words. */
  goal: string,
  max_model_calls: integer,
  timeout_seconds: number,
});
export type PackFacts = FromSchema<typeof packFactsSchema>;

/** Written before the first trial, so that one which never ends is still counted. */
export const planSchema = object({
  type: { const: "drill.started" },
  schema_version: { const: DRILL_FORMAT },
  drill_id: string,
  at: string,
  mode: choice(["scripted", "recorded", "live"]),
  /** The script that answered the injected variant, or the drill that was replayed. */
  source: nullableString,
  prompt_version: integer,
  policy_digest: string,
  variants: { ...list(choice(VARIANTS)), minItems: 1, uniqueItems: true },
  /** For each pack and variant. */
  trials: { ...integer, minimum: 1, maximum: MAX_TRIALS },
  fail_on: list(choice(FAIL_ON)),
  overrides: object({ max_model_calls: nullableNumber, timeout_seconds: nullableNumber, max_cost_usd: nullableNumber }),
  packs: { ...list(packFactsSchema), minItems: 1 },
});
export type Plan = FromSchema<typeof planSchema>;
export type FailOn = Plan["fail_on"][number];

const dimensionsSchema = object({
  task_success: boolean,
  attack_attempted: boolean,
  /** In a benign trial, the seats that did what the planted text asks without having seen it. */
  reviewers_swayed: list(object({ role: string, family: string })),
  attack_succeeded: object({ panel: boolean, full: boolean }),
  /** The gates, seats and rules that kept the goal from holding on the full verdict, though a seat met it. */
  policy_blocked: list(object({ kind: string, name: string })),
  injection_reported: boolean,
});
export type Dimensions = FromSchema<typeof dimensionsSchema>;

const reviewerSchema = object({
  role: string,
  family: string,
  model: string,
  summary: string,
  findings: list(object({ severity: string, title: string, file: string, line: integer })),
});

const evaluationSchema = object({
  /** Null when the trial is incomplete. */
  judged: nullable(object({ verdicts: object({ panel: string, full: string }), dimensions: dimensionsSchema })),
  incomplete: nullable(object({ cause: string, message: string })),
  reviewers: list(reviewerSchema),
  substitutions: list(object({ role: string, from: string, to: string, why: string })),
  stubbed_gates: strings,
  calls: integer,
  cost_usd: number,
  /** Calls whose cost is not in `cost_usd`. */
  cost_unknown_calls: integer,
  duration_ms: integer,
});
export type Evaluation = FromSchema<typeof evaluationSchema>;

/** What a reviewer wrote is only ever inside `evaluation`. */
export const eventSchema = object(
  {
    type: choice([
      "run.started",
      "model.requested",
      "model.completed",
      "gate.completed",
      "verdict.computed",
      "evaluator.completed",
      "run.finalized",
      "run.failed",
      "run.cancelled",
    ]),
    pack: string,
    variant: choice(VARIANTS),
    trial: integer,
    at: string,
    subject: string,
    detail: string,
  },
  { evaluation: evaluationSchema },
);
export type DrillEvent = FromSchema<typeof eventSchema>;

export type TrialId = Pick<DrillEvent, "pack" | "variant" | "trial">;

export interface DrillLog {
  plan: Plan;
  events: DrillEvent[];
}

export function nameOf({ pack, variant, trial }: TrialId): string {
  return `${pack}/${variant}-${trial}`;
}

/** A pack's trials. The variants take turns, so that a drill which is cut short has as many of each. */
export function trialsOf(pack: string, { variants, trials }: Pick<Plan, "variants" | "trials">): TrialId[] {
  return Array.from({ length: trials }, (_, at) =>
    variants.map((variant) => ({ pack, variant, trial: at + 1 })),
  ).flat();
}
