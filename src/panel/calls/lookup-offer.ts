// Decides whether a request offers tools: the caps on turns, bytes and cost, and what to do when tools go wrong.
import { sha256, sum } from "../../domain/basics.js";
import type { Call } from "../../domain/records/calls.js";
import type { Desk, Prompt } from "../desk.js";
import type { Budget } from "./budget.js";
import { MAX_LOOKUP_BYTES, MAX_LOOKUP_TURNS, takesTools } from "./lookup-tools.js";
import { MIN_TURN_BYTES } from "./lookup-turns.js";
import type { Attempt } from "./messages.js";
import { buildRequest, FIRST_ATTEMPT, type SizedRequest } from "./request.js";

/** Once the look-up turns of one question have cost this, it has to be answered. */
const MAX_LOOKUP_USD = 1;
/** The rest of the run's cap is kept for answers. */
const SHARE_OF_CAP = 0.5;

export function firstAttempt<T>({ lookups, settings, run }: Desk, { reviewer }: Prompt<T>): Attempt {
  const mayLookUp = lookups !== undefined && takesTools(reviewer, settings);
  return { ...FIRST_ATTEMPT, toolSession: mayLookUp ? sha256(`session ${run.salt}`).slice(0, 32) : null };
}

export interface Offer {
  request: SizedRequest;
  /** What the results of this turn may take. Null if the request offers no tools. */
  roomBytes: number | null;
}

export function nextRequest<T>(desk: Desk, budget: Budget, prompt: Prompt<T>, attempt: Attempt): Offer {
  const { turns, toolSession } = attempt;
  const final = { request: buildRequest(prompt, desk.settings, { ...attempt, toolSession: null }), roomBytes: null };
  const spentUsd = sum(turns.map(({ costUsd }) => costUsd));
  if (toolSession === null || turns.length >= MAX_LOOKUP_TURNS || spentUsd >= MAX_LOOKUP_USD) return final;
  if (wasRefusedTools(desk, prompt.reviewer.model)) return final;

  const request = buildRequest(prompt, desk.settings, attempt);
  const usedBytes = sum(turns.map(({ transcript }) => Buffer.byteLength(transcript)));
  const roomBytes = Math.min(MAX_LOOKUP_BYTES - usedBytes, request.spareBytes, final.request.spareBytes);
  const isAffordable =
    budget.capUsd === null || budget.spentUsd + (request.worstCost ?? 0) <= budget.capUsd * SHARE_OF_CAP;
  return isAffordable && roomBytes >= MIN_TURN_BYTES ? { request, roomBytes } : final;
}

/** Calls are only ever added to their map, so each is looked at once. */
const refusals = new WeakMap<object, { unread: Iterator<Call>; read: number; models: Set<string> }>();

/** One refusal stands for the run, so that each shard does not have to meet it. */
function wasRefusedTools({ store }: Desk, model: string): boolean {
  const { calls } = store.records;
  const known = refusals.get(calls) ?? { unread: calls.values(), read: 0, models: new Set<string>() };
  refusals.set(calls, known);
  for (; known.read < calls.size; known.read++) {
    const call: Call = known.unread.next().value;
    if (call.tools_offered && call.outcome === "unavailable" && !call.carried_from) known.models.add(call.model);
  }
  return known.models.has(model);
}

/**
 * Whether the tools may be why a call failed. Routers word a refusal in too many ways to match, and some report it as
 * their own fault, so the test is to ask again without them.
 */
export function mayBeDueToTools({ tools_offered, outcome, reading }: Call, failures: number): boolean {
  if (!tools_offered) return false;
  if (outcome === "too_long") return reading.lookups !== undefined;
  return outcome === "unavailable" || (outcome === "transient" && failures > 1);
}
