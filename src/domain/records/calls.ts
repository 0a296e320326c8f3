import type { FromSchema } from "json-schema-to-ts";
import { sum } from "../basics.js";
import { CALL_FAULTS } from "../chat.js";
import { partSchema } from "../material.js";
import { sourceSchema } from "../policy.js";
import { reviewSchema } from "../replies.js";
import {
  boolean,
  choice,
  integer,
  list,
  map,
  nullable,
  nullableNumber,
  nullableString,
  number,
  object,
  string,
  strings,
} from "../schema.js";
import { PRIVACY_MODES, ROLES } from "../tiers.js";
import { askedSchema, lookupSchema } from "./lookups.js";

const PHASES = ["panel", "rebuttal", "concurrence", "fix_check", "proof", "proof_check"] as const;
export type Phase = (typeof PHASES)[number];

/** As people read them. */
export const PHASE_NAMES: Record<Phase, string> = {
  panel: "review",
  rebuttal: "rebuttal",
  concurrence: "concurrence",
  fix_check: "fix check",
  proof: "proof",
  proof_check: "proof check",
};

const OUTCOMES = [
  "accepted",
  "looked_up",
  "truncated",
  "invalid",
  "ambiguous",
  "wrong_model",
  "redacted",
  "interrupted",
  ...CALL_FAULTS,
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a call put in front of the model. */
const readingSchema = object(
  {
    /** The text is stored as `context/<sha256>.md`. */
    context_sha256: string,
    /** Of `context.md`, the context that a person added. */
    notes_sha256: nullableString,
    /** Of all else that shapes a review: the prompt version, policy, tier and instructions. */
    terms_sha256: string,
    /** The identity of each file's diff, by path. */
    files: map(string),
  },
  {
    parts: list(partSchema),
    /** Those of the question's earlier turns, whose results this call was sent. */
    lookups: list(lookupSchema),
  },
);
export type Reading = FromSchema<typeof readingSchema>;

/** One attempt to get one answer, whatever came of it. */
export const callSchema = object(
  {
    id: { type: "string", pattern: "^[\\w.-]+$" },
    phase: choice(PHASES),
    role: nullable(choice(ROLES)),
    model: string,
    served_model: nullableString,
    provider: nullableString,
    /** An ingested reply was handed to us: we did not see who wrote it. */
    transport: choice(["http", "ingest"]),
    outcome: choice(OUTCOMES),
    detail: string,
    reply: string,
    reading: readingSchema,
    usage: nullable(object({ prompt_tokens: nullableNumber, completion_tokens: nullableNumber, cost: nullableNumber })),
    cost: { ...nullableNumber, minimum: 0 },
    cost_source: choice(["router", "catalog", "worst_case", "unbilled", "unknown"]),
    privacy_mode: choice(PRIVACY_MODES),
    latency_ms: integer,
    completed_at: string,
  },
  {
    /** The review that an accepted reply gave, or what blocks in a reply that was not accepted. */
    review: reviewSchema,
    /** Set if the request offered tools. */
    tools_offered: boolean,
    /** The look-ups that the reply asked for. */
    asked: list(askedSchema),
    /** The run that paid for it, if that is an earlier one. */
    carried_from: string,
  },
);
export type Call = FromSchema<typeof callSchema>;

/** What this run paid for its calls, to the millionth of a dollar, and how many had no known price. */
export function spentOn(calls: Iterable<Call>): { usd: number; unknownCalls: number } {
  const paidHere = [...calls].filter(({ carried_from }) => carried_from === undefined);
  // Whole billionths add up the same in any order.
  const billionths = sum(paidHere.map(({ cost }) => Math.round((cost ?? 0) * 1e9)));
  return { usd: Math.round(billionths / 1e3) / 1e6, unknownCalls: paidHere.filter(({ cost }) => cost === null).length };
}

export const costPolicySchema = object({ cap_usd: nullableNumber, source: sourceSchema, recorded_at: string });
export type CostPolicy = FromSchema<typeof costPolicySchema>;

export const costAbortSchema = object({
  cap_usd: number,
  spent_usd: number,
  phase: choice(PHASES),
  not_run: strings,
  at: string,
});
export type CostAbort = FromSchema<typeof costAbortSchema>;

/** Why the panel, or one seat of it, gave no review. */
export const panelFailureSchema = object({
  stops: list(object({ role: nullable(choice(ROLES)), cause: string, message: string })),
  at: string,
});
export type PanelFailure = FromSchema<typeof panelFailureSchema>;
