// What a call used and cost, from the several places where servers say so.
import { fieldsOf, sum } from "../domain/basics.js";
import type { Usage } from "../domain/chat.js";
import { type Answer, amountOf } from "./answer.js";

export function usageOf({ body, headers }: Answer): Usage | null {
  const stated = fieldsOf(fieldsOf(body).usage);
  const counted = tokensOf(stated.prompt_tokens);
  const usage = {
    prompt_tokens: counted === null ? null : counted + uncountedTokens(stated, counted),
    completion_tokens: tokensOf(stated.completion_tokens),
    cost: costOf(stated) ?? amountOf(headers.get("x-litellm-response-cost")),
  };
  return Object.values(usage).some((amount) => amount !== null) ? usage : null;
}

function tokensOf(value: unknown): number | null {
  const amount = amountOf(value);
  return Number.isSafeInteger(amount) ? amount : null;
}

/** The cached tokens that a server leaves out of `prompt_tokens`. Without them, a cache hit would look like a cut. */
function uncountedTokens(stated: Record<string, unknown>, counted: number): number {
  const total = (...counts: unknown[]): number => sum(counts.map((count) => tokensOf(count) ?? 0));
  const details = fieldsOf(stated.prompt_tokens_details);
  const underAnthropicNames = total(stated.cache_read_input_tokens, stated.cache_creation_input_tokens);
  // By Anthropic's rules, these are on top of the count. A gateway that gives details too has folded them in.
  if (details.cached_tokens === undefined) return underAnthropicNames;
  const cached = Math.max(underAnthropicNames, total(details.cached_tokens, details.cache_write_tokens));
  // By OpenAI's rules, they are part of the count, unless they are too many to be.
  return cached > counted ? cached : 0;
}

/** With the user's own provider key, `cost` is only the router's fee; the provider bills the rest. */
function costOf({ cost, is_byok, cost_details }: Record<string, unknown>): number | null {
  if (is_byok !== true) return amountOf(cost);
  const upstream = amountOf(fieldsOf(cost_details).upstream_inference_cost);
  return upstream === null ? null : amountOf(upstream + (amountOf(cost) ?? 0));
}
