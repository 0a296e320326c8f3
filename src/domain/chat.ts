// The words in which the panel and a router speak of one model call.
import { isObject } from "./basics.js";
import { parseJson } from "./json.js";

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  /** In parts only to carry a cache breakpoint. Null in a reply that holds nothing but tool calls. */
  content: string | { type: "text"; text: string; cache_control: { type: "ephemeral" } }[] | null;
  [field: string]: unknown;
}

export function textIn({ content }: ChatMessage): string {
  return typeof content === "string" ? content : (content ?? []).map(({ text }) => text).join("");
}

export interface ToolCall {
  id: string;
  name: string;
  /** Meant to be a JSON object. */
  arguments: string;
}

/** Null unless a tool call's arguments are a JSON object. */
export function argumentsIn(written: string): Record<string, unknown> | null {
  const value = parseJson(written);
  return isObject(value) ? value : null;
}

/** The body of `POST /chat/completions`. */
export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  [parameter: string]: unknown;
}

export interface Usage {
  prompt_tokens: number | null;
  completion_tokens: number | null;
  /** USD, when the router states it. */
  cost: number | null;
}

/**
 * - `unauthorized`: no key, a bad key or no credit; no other call can succeed.
 * - `unreachable`: no connection, a refused certificate or a redirect.
 * - `unavailable`: this model cannot serve the request; another may.
 * - `too_long`: the prompt is over the model's window.
 * - `rate_limited`, `timeout`, `transient`: worth another try.
 */
export const CALL_FAULTS = [
  "unauthorized",
  "unreachable",
  "unavailable",
  "too_long",
  "rate_limited",
  "timeout",
  "transient",
] as const;
export type CallFault = (typeof CALL_FAULTS)[number];

/** What one attempt gave. A fault can come with part of a reply, and with a bill. */
export interface ChatResult {
  content: string;
  /** The reply stopped at the token limit. */
  truncated: boolean;
  servedModel: string | null;
  provider: string | null;
  usage: Usage | null;
  toolCalls?: ToolCall[];
  /** The fields of the reply that hold its reasoning. They go back unchanged with the results of its tool calls. */
  reasoning?: Record<string, unknown>;
  /** How the router says that it changed the prompt, if it did. A smaller prompt cures only `too_long`. */
  altered?: { outcome: "too_long" | "redacted"; detail: string };
  /** `mayBeBilled`: the answer was lost on the way, which does not stop the bill. */
  fault: { kind: CallFault; message: string; retryAfterMs: number | null; mayBeBilled?: boolean } | null;
}
