import { setTimeout as sleep } from "node:timers/promises";
import { type Call, type Outcome, PHASE_NAMES } from "../../domain/records/calls.js";
import { clipped } from "../../domain/text.js";
import { retryDelayMs } from "../../router/backoff.js";
import type { Question } from "../desk.js";
import { firstAttempt, mayBeDueToTools, nextRequest } from "./lookup-offer.js";
import { type Turn, takeTurn } from "./lookup-turns.js";
import type { Attempt } from "./messages.js";
import type { SizedRequest } from "./request.js";
import { type Reply, type Sender, sendPaid } from "./send.js";
import { writeSummary } from "./summary.js";

/** A desk with a router to send its questions to. */
export interface Session extends Sender {
  /** Called after each answer is recorded, so that the next run can reuse it if this one is killed. */
  checkpoint(): void;
}

/** Why a question went unanswered. */
export interface Stop {
  cause: Exclude<Outcome, "accepted"> | "over_budget";
  message: string;
}

export const OVER_BUDGET: Stop = { cause: "over_budget", message: "The cost cap cannot cover this call." };

/** How many attempts in all a question gets when its latest one ends this way. */
const MAX_ATTEMPTS: Partial<Record<Outcome, number>> = {
  rate_limited: 5,
  transient: 4,
  truncated: 3,
  invalid: 3,
  ambiguous: 3,
  unreachable: 2,
  timeout: 2,
};

/** No other model would fare better after one of these. */
export const BEYOND_THE_MODEL: Stop["cause"][] = ["unauthorized", "unreachable", "over_budget", "redacted"];

const MAX_CORRECTION = 800;

/** Asks until there is an answer on the record, or a reason why not. Throws if the signal fires or the disk fails. */
export async function ask<T>(session: Session, question: Question<T>): Promise<Stop | null> {
  const task = `${PHASE_NAMES[question.phase]} ${question.topic}`;
  const { model } = question.reviewer;
  session.onProgress({ task, state: "started", detail: model });
  const end = await askUntilDone(session, question);
  if ("cause" in end) {
    session.onProgress({ task, state: "failed", detail: `${model}: ${end.message}` });
    return end;
  }
  const gist = await question.takeIn(end.answer, end.call.id);
  writeSummary(session, question, end.call);
  session.checkpoint();
  session.onProgress({ task, state: "done", detail: `${model}: ${gist}` });
  return null;
}

async function askUntilDone<T>(session: Session, question: Question<T>): Promise<{ call: Call; answer: T } | Stop> {
  let attempt = firstAttempt(session, question);
  let failures = 0;
  for (;;) {
    const sent = await session.router.inTurn(() => send(session, question, attempt));
    if ("cause" in sent) return sent;
    const { call, answer, turn } = sent;
    if (call.outcome === "accepted") return { call, answer: answer as T };
    if (!turn) failures += 1;
    const next = turn ? { ...attempt, turns: [...attempt.turns, turn] } : await retry(session, attempt, sent, failures);
    if (!next) return { cause: call.outcome, message: call.detail };
    attempt = next;
  }
}

/** The attempt that follows a failed one, once it is due. Null if there is to be none. */
async function retry<T>(
  { signal }: Session,
  attempt: Attempt,
  { call, result }: Sent<T>,
  failures: number,
): Promise<Attempt | null> {
  const delay = retryDelayMs(failures, result.fault?.retryAfterMs ?? null);
  const dropsTools = mayBeDueToTools(call, failures);
  if (delay === null || (!dropsTools && failures >= (MAX_ATTEMPTS[call.outcome] ?? 1))) return null;
  const adjusted = adjust(attempt, call);
  // Only a busy server is waited for: a changed request answers a bad reply or a refusal.
  if (adjusted === attempt && call.outcome in MAX_ATTEMPTS) await sleep(delay, undefined, { signal });
  return dropsTools ? { ...adjusted, toolSession: null } : adjusted;
}

function adjust(attempt: Attempt, { outcome, detail }: Call): Attempt {
  if (outcome === "truncated") return { ...attempt, room: attempt.room * 2 };
  if (outcome !== "invalid" && outcome !== "ambiguous") return attempt;
  // A tool call that the server failed to parse arrives as an invalid reply.
  return { ...attempt, correction: clipped(detail, MAX_CORRECTION), toolSession: null };
}

interface Sent<T> extends Reply<T> {
  /** Set if the reply asked for look-ups. */
  turn: Turn | null;
}

/** One attempt, with the look-ups that its reply asks for. */
async function send<T>(session: Session, question: Question<T>, attempt: Attempt): Promise<Sent<T> | Stop> {
  const { budget, lookups } = session;
  const offer = nextRequest(session, budget, question, attempt);
  const { request, roomBytes } = offer;
  if (!request.fits) return tooLong(question, request);
  const reply = await sendPaid(session, question, offer, attempt);
  if (!reply) return OVER_BUDGET;
  const looksUp = reply.call.outcome === "looked_up" && lookups && roomBytes !== null;
  return { ...reply, turn: looksUp ? await takeTurn(session, lookups, { ...reply, roomBytes }) : null };
}

function tooLong<T>({ reviewer }: Question<T>, { promptTokens }: SizedRequest): Stop {
  const size = `about ${promptTokens} tokens, and ${reviewer.model} holds ${reviewer.context_tokens} with its reply`;
  return { cause: "too_long", message: `The request takes ${size}. Pin a model with a larger window.` };
}
