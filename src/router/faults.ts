// What kind of fault an answer shows, and how to tell a person.
import { fieldsOf, isBlank, isObject, textOf } from "../domain/basics.js";
import type { CallFault, ChatResult } from "../domain/chat.js";
import { clipped } from "../domain/text.js";
import { type Answer, amountOf } from "./answer.js";
import { readRetryAfterMs } from "./backoff.js";

export type Fault = NonNullable<ChatResult["fault"]>;

export const CHECK_ADDRESS = "Check that AR_BASE_URL is the router's API address, which usually ends in /v1.";
const TRY_LATER = "Try again later.";

const MAX_QUOTED = 500;
// A shorter key is a local server's stand-in, and blanking it would eat ordinary words.
const MIN_SECRET_KEY = 5;

/** Servers share no code for a prompt that is over the window, and each has several wordings. */
const TOO_LONG = [
  /maximum context|string_too_long/i,
  /context[ _]?(?:length|window|size)[ _]?(?:has been )?exceeded/i,
  /(?:exceeds?|longer than)[\w' ]{0,30}(?:context[ _](?:length|window|size|limit)|maximum model length)/i,
  /context length is only|exceeds the maximum number of tokens|input tokens exceed/i,
  /(?:prompt|input)(?: \([\w ]{1,30}\))? (?:is )?too long/i,
];

/** OpenAI's, LiteLLM's and OpenRouter's names for a spent allowance. They come under several statuses. */
const SPENT = /insufficient_quota|budget_exceeded|token_limit_exceeded|openrouter_(?:key_limit|\w+_budget)/;
/** OpenRouter holds credit for the calls in flight. Its 402 under this name passes once they end. */
const CREDIT_HELD = "openrouter_in_flight_budget";

const CURES: Record<CallFault, string> = {
  unauthorized: "Check the key in AR_API_KEY, OPENROUTER_API_KEY or AR_KEY_FILE.",
  unreachable: CHECK_ADDRESS,
  unavailable: "Pin another model, or correct this one's entry in the capabilities file.",
  too_long: "Raise the server's context window, lower AR_MAX_TOKENS, or pin a model with a larger window.",
  rate_limited: "Wait and try again, lower AR_CONCURRENCY, or raise the account's rate limit.",
  timeout: `${TRY_LATER} The limit that ran out is the router's own, so AR_TIMEOUT_S does not lift it.`,
  transient: TRY_LATER,
};

export function fault(kind: CallFault, message: string): Fault {
  return { kind, message, retryAfterMs: null };
}

/** A server's words as one short line, without the key. */
export function quote(words: string, key: string | null): string {
  const safe = key !== null && key.length >= MIN_SECRET_KEY ? words.replaceAll(key, "[key]") : words;
  const line = safe.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").trim();
  return `"${clipped(line, MAX_QUOTED).toWellFormed()}"`;
}

/** The fault of an answer that has a bad status, is no JSON object, or holds an error. */
export function answerFault(answer: Answer, key: string | null, ifUnavailable?: string): Fault | null {
  const { status, headers, body } = answer;
  if (status >= 300 && status < 400) {
    const target = quote(headers.get("location") ?? "", key);
    return fault("unreachable", `The router redirects to ${target}, and redirects are not followed. ${CHECK_ADDRESS}`);
  }
  const { error } = fieldsOf(body);
  if (error || status >= 400) return reportedFault(error || body, answer, key, ifUnavailable);
  if (typeof body === "object" && body !== null) return null;
  const message =
    textOf(body) === null
      ? `The router's answer was empty. ${TRY_LATER}`
      : `The router's answer is not JSON: ${quote(wordsOf(body), key)}. ${CHECK_ADDRESS}`;
  return { ...fault("transient", message), mayBeBilled: true };
}

/** OpenRouter's name for what went wrong, from either of the places where it puts it. */
export function errorTypeOf(error: unknown): string | null {
  const { error_type, metadata } = fieldsOf(error);
  return textOf(fieldsOf(metadata).error_type) ?? textOf(error_type);
}

/** An error that the server describes itself. Inside a 200, the error's own code stands for the status. */
export function reportedFault(error: unknown, answer: Answer, key: string | null, ifUnavailable?: string): Fault {
  const { code, type, http_status, metadata, availability } = fieldsOf(error);
  const { retryable, retry_after } = fieldsOf(availability);
  const status = answer.status >= 400 ? answer.status : (amountOf(code) ?? amountOf(http_status) ?? 0);
  const words = wordsOf(error);
  const labels = [code, type, errorTypeOf(error), fieldsOf(metadata).limit_source].filter(textOf).join(" ");

  const noCredit = !labels.includes(CREDIT_HELD) && (status === 402 || SPENT.test(labels));
  const kind = noCredit ? "unauthorized" : kindOf(status, `${labels} ${words}`, retryable);
  let cure = noCredit ? "Add credit to the account, or raise the key's spending limit." : CURES[kind];
  if (kind === "unavailable") cure = ifUnavailable ?? (isWrongAddress(answer) ? CHECK_ADDRESS : cure);

  const said = isBlank(words) ? "" : `: ${quote(words, key)}`;
  const what = answer.status >= 400 ? `answered ${status}` : "reported an error";
  const seconds = amountOf(retry_after);
  return {
    kind,
    message: `The router ${what}${said}. ${cure}`,
    retryAfterMs: readRetryAfterMs(answer.headers) ?? (seconds === null ? null : Math.ceil(seconds * 1000)),
  };
}

/** A router that lacks a model says so in an error object; a web server that lacks the path does not. */
function isWrongAddress({ status, body }: Answer): boolean {
  return (status === 404 || status === 405) && !isObject(fieldsOf(body).error);
}

function kindOf(status: number, description: string, retryable: unknown): CallFault {
  if (status === 401) return "unauthorized";
  if (status === 407) return "unreachable";
  if (status === 429 || description.includes(CREDIT_HELD)) return "rate_limited";
  if (status === 408 || status === 504 || status === 524) return "timeout";
  if (status === 413 || TOO_LONG.some((wording) => wording.test(description))) return "too_long";
  if (typeof retryable === "boolean") return retryable ? "transient" : "unavailable";
  return status >= 400 && status < 500 && status !== 409 ? "unavailable" : "transient";
}

function wordsOf(error: unknown): string {
  if (typeof error === "string") return /^\s*</.test(error) ? error.replace(/<[^<>]*>/g, " ") : error;
  const { message, detail, metadata } = fieldsOf(error);
  // OpenRouter's own message is often just "Provider returned error"; the provider's is in `raw`.
  const parts = [message, detail, fieldsOf(metadata).raw].filter(textOf);
  return parts.length > 0 ? parts.join(": ") : JSON.stringify(error);
}
