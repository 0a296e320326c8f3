import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../domain/basics.js";
import type { ChatRequest, ChatResult } from "../domain/chat.js";
import { ReviewError } from "../domain/errors.js";
import type { Phase } from "../domain/records/calls.js";
import type { Reviewer } from "../domain/records/plan.js";
import type { Role } from "../domain/tiers.js";
import { openHttp } from "../system/http.js";
import { retryDelayMs } from "./backoff.js";
import { readCompletion } from "./completion.js";
import { answerFault, CHECK_ADDRESS, type Fault, fault } from "./faults.js";
import { METADATA_HEADER } from "./metadata.js";
import { createTransport, type Transport } from "./transport.js";
import { readConcurrency, Turns } from "./turns.js";

/** What a call is for. None of it is sent: it serves whatever stands in for a router, or meters one. */
export interface Purpose {
  phase: Phase;
  role: Role | null;
  topic: string;
  shard?: number;
  reviewer: Reviewer;
  worstCost: number | null;
}

export interface Router {
  /** The body of `GET /models`, unchecked. */
  listModels(signal: AbortSignal): Promise<unknown>;
  /** Runs work that makes one call at a time, once the router has room. The wait is no part of any time limit. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
  /** Exactly one attempt, so that the caller can record and pay for each. Throws only the signal's reason. */
  complete(request: ChatRequest, signal: AbortSignal, purpose?: Purpose): Promise<ChatResult>;
  close(): Promise<void>;
}

interface RouterOptions {
  baseUrl: string;
  key: string | null;
  /** For a whole call, from connecting to the last byte. */
  timeoutMs: number;
  env: Environment;
}

const CATALOG_ATTEMPTS = 3;
const LONGEST_CATALOG_WAIT_MS = 10_000;
const CATALOG_CURE = `${CHECK_ADDRESS} If the router lists no models, pass --catalog-file.`;

// llama.cpp drops a connection unannounced after a reply, which would cost the next call on it an attempt.
const CHAT_HEADERS = { ...METADATA_HEADER, Connection: "close" };

const noKey: Transport = async (_, signal) => {
  signal.throwIfAborted();
  const cure = "Set AR_API_KEY (or OPENROUTER_API_KEY, or AR_KEY_FILE), or name another router in AR_BASE_URL.";
  return { fault: fault("unauthorized", `OpenRouter needs a key, and none is set. ${cure}`) };
};

/** A local server needs no key. OpenRouter does, and saying so at once saves sending it the change. */
export function needsKey(baseUrl: string): boolean {
  return /(?:^|\.)openrouter\.ai\.?$/.test(new URL(baseUrl).hostname);
}

export function createRouter({ baseUrl, key, timeoutMs, env }: RouterOptions): Router {
  const turns = new Turns(readConcurrency(env));
  const http = openHttp(env);
  const send = key === null && needsKey(baseUrl) ? noKey : createTransport(baseUrl, key, http);

  async function tryCatalog(signal: AbortSignal): Promise<{ body?: unknown; fault: Fault | null }> {
    const outcome = await send({ method: "get", path: "/models", timeoutMs }, signal);
    return "fault" in outcome
      ? outcome
      : { body: outcome.answer.body, fault: answerFault(outcome.answer, key, CATALOG_CURE) };
  }

  async function tryChat(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const call = { path: "/chat/completions", headers: CHAT_HEADERS, body: request, timeoutMs };
    const outcome = await send({ method: "post", ...call }, signal);
    if ("answer" in outcome) return readCompletion(outcome.answer, key);
    return { content: "", truncated: false, servedModel: null, provider: null, usage: null, fault: outcome.fault };
  }

  return {
    async listModels(signal) {
      for (let attempt = 1; ; attempt++) {
        const { body, fault } = await tryCatalog(signal);
        if (!fault) return body;
        const delay = catalogDelayMs(attempt, fault);
        if (delay === null) throw new ReviewError("blocked", `The list of models could not be read. ${fault.message}`);
        // The next attempt throws the signal's own reason.
        await sleep(delay, undefined, { signal }).catch(() => undefined);
      }
    },

    inTurn: (work) => turns.take(work),
    complete: (request, signal) => turns.watch(() => tryChat(request, signal), signal),
    close: http.close,
  };
}

function catalogDelayMs(attempt: number, { kind, retryAfterMs }: Fault): number | null {
  const passing = kind === "transient" || kind === "rate_limited";
  const brief = attempt < CATALOG_ATTEMPTS && (retryAfterMs ?? 0) <= LONGEST_CATALOG_WAIT_MS;
  return passing && brief ? retryDelayMs(attempt, retryAfterMs) : null;
}
