import { type ChatMessage, type ChatRequest, textIn } from "../../domain/chat.js";
import { BYTES_PER_TOKEN, estimateTokens } from "../../domain/material.js";
import type { Settings } from "../../domain/policy.js";
import type { Reviewer } from "../../domain/records/plan.js";
import type { Prompt } from "../desk.js";
import { portable } from "../replies/formats.js";
import { MAX_LOOKUP_BYTES, TOOLS, takesTools } from "./lookup-tools.js";
import { type Attempt, messagesFor } from "./messages.js";

/** With less room than this, no model can give a whole answer. */
const MIN_REPLY_TOKENS = 1500;

/** For a model whose window nobody states. If it holds less, its refusal splits the material again. */
const ASSUMED_WINDOW = 128_000;
/** The system prompt, a review's task and schema, the tools and a correction. */
const PROMPT_TOKENS = 3200;
/** Look-ups get an eighth of a window, and none at all of one that is smaller than this. */
const MIN_WINDOW_FOR_LOOKUPS = 16_000;

/** It offers no tools, so it also serves a request that somebody else carries. */
export const FIRST_ATTEMPT: Attempt = { room: 1, correction: null, turns: [], toolSession: null };

export interface SizedRequest {
  body: ChatRequest;
  promptTokens: number;
  replyTokens: number;
  fits: boolean;
  /** How much the prompt can grow before it takes from the reply's room. */
  spareBytes: number;
  /** USD. Null when the model has no known price. */
  worstCost: number | null;
}

/** The tokens of material that fit this model beside the prompt, its look-ups and its reply. */
export function materialBudget(reviewer: Reviewer, settings: Settings): number {
  const window = windowOf(reviewer);
  const hasLookups = takesTools(reviewer, settings) && window >= MIN_WINDOW_FOR_LOOKUPS;
  const lookups = hasLookups ? Math.min(window / 8, MAX_LOOKUP_BYTES / BYTES_PER_TOKEN) : 0;
  return Math.max(Math.floor(window - PROMPT_TOKENS - replyRoom(reviewer, settings) - lookups), 0);
}

function windowOf({ context_tokens }: Reviewer): number {
  return context_tokens ?? ASSUMED_WINDOW;
}

function wantedReply({ capability }: Reviewer, { max_tokens }: Settings): number {
  return Math.max(max_tokens.value, capability.max_tokens_floor ?? 0);
}

/** What neither the material nor look-ups may take. */
function replyRoom(reviewer: Reviewer, settings: Settings): number {
  const share = Math.max(Math.floor(windowOf(reviewer) / 4), MIN_REPLY_TOKENS);
  return Math.min(wantedReply(reviewer, settings), reviewer.max_output_tokens ?? share, share);
}

export function buildRequest<T>(prompt: Prompt<T>, settings: Settings, attempt: Attempt): SizedRequest {
  const { reviewer, format } = prompt;
  const schema = portable(format.asked ?? format.schema);
  const messages = messagesFor(prompt, schema, attempt);
  const offer = attempt.toolSession === null ? null : { tools: TOOLS, session_id: attempt.toolSession };
  const sent = [...messages.map(billedText), JSON.stringify(schema), offer ? JSON.stringify(TOOLS) : ""].join("");
  const promptTokens = estimateTokens(sent);
  const wanted = wantedReply(reviewer, settings) * attempt.room;
  const free = (reviewer.context_tokens ?? Number.POSITIVE_INFINITY) - promptTokens;
  const replyTokens = Math.max(Math.min(wanted, free, reviewer.max_output_tokens ?? wanted), 1);
  const body: ChatRequest = {
    model: reviewer.model,
    messages,
    [limitName(reviewer)]: replyTokens,
    ...(takesTemperature(reviewer) && { temperature: settings.temperature.value }),
    ...(reviewer.capability.reasoning === "mandatory" && { reasoning: { effort: settings.reasoning_effort.value } }),
    ...(reviewer.structured_outputs && {
      response_format: { type: "json_schema", json_schema: { name: format.name, strict: true, schema } },
    }),
    ...offer,
    ...routing(reviewer, settings),
  };
  const { price } = reviewer;
  return {
    body,
    promptTokens,
    replyTokens,
    fits: free >= Math.min(wanted, MIN_REPLY_TOKENS),
    spareBytes: (windowOf(reviewer) - promptTokens - replyRoom(reviewer, settings)) * BYTES_PER_TOKEN,
    // No tokenizer makes more than one token of a byte.
    worstCost: price && Buffer.byteLength(sent) * price.worst_prompt + replyTokens * price.worst_completion,
  };
}

/** Tool calls and reasoning take room too. */
function billedText(message: ChatMessage): string {
  const { role: _role, content: _content, ...rest } = message;
  return textIn(message) + (Object.keys(rest).length > 0 ? JSON.stringify(rest) : "");
}

/** A limit is always sent, since a reply with none could break the cost cap. */
function limitName({ parameters }: Reviewer): string {
  const onlyNewName = parameters?.includes("max_completion_tokens") && !parameters.includes("max_tokens");
  return onlyNewName ? "max_completion_tokens" : "max_tokens";
}

function takesTemperature({ capability, parameters }: Reviewer): boolean {
  return capability.temperature === "supported" || (capability.temperature === "default" && parameters === null);
}

/**
 * Privacy settings go to every router, so that none is dropped unseen. The rest is OpenRouter's own, and goes only
 * where the catalog lists parameters as OpenRouter's does: other servers refuse fields that they do not know.
 */
function routing(reviewer: Reviewer, { privacy }: Settings): Record<string, unknown> {
  const speaksOpenRouter = reviewer.parameters !== null;
  const provider = {
    ...(privacy.value !== "default" && { data_collection: "deny" }),
    ...(privacy.value === "zdr" && { zdr: true }),
    ...(speaksOpenRouter && reviewer.structured_outputs && { require_parameters: true }),
  };
  return {
    ...(Object.keys(provider).length > 0 && { provider }),
    // Compression would cut the middle out of the change without telling us.
    ...(speaksOpenRouter && { plugins: [{ id: "context-compression", enabled: false }] }),
  };
}
