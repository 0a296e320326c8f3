// One paid call. It is on the record before it is sent, so that no kill or full disk can hide its cost or its reply.
import { timestamp } from "../../domain/basics.js";
import type { ChatResult } from "../../domain/chat.js";
import { PATHS } from "../../domain/layout.js";
import type { Call } from "../../domain/records/calls.js";
import type { Router } from "../../router/client.js";
import type { Desk, Question } from "../desk.js";
import type { Budget } from "./budget.js";
import { assumeWorst, costOf } from "./cost.js";
import type { Offer } from "./lookup-offer.js";
import type { Attempt } from "./messages.js";
import { judge, recordReply, unansweredCall } from "./record.js";

export interface Sender extends Desk {
  router: Router;
  budget: Budget;
  signal: AbortSignal;
}

export interface Reply<T> {
  call: Call;
  result: ChatResult;
  /** Null unless the reply was accepted. */
  answer: T | null;
}

/** A token is about four bytes, and a record holds a review twice: as it was written and as it was read. */
const RECORD_BYTES_A_TOKEN = 16;
/** Limits beyond this are for reasoning, which is not recorded. */
const MAX_RECORDED_TOKENS = 64_000;

/** Null if the cap cannot cover the call. */
export async function sendPaid<T>(
  sender: Sender,
  question: Question<T>,
  offer: Offer,
  attempt: Attempt,
): Promise<Reply<T> | null> {
  const { store, router, budget, signal } = sender;
  const { body, worstCost } = offer.request;
  const book = await budget.reserve(worstCost, question.reviewer.model);
  if (!book) return null;
  let sent: Call;
  try {
    signal.throwIfAborted();
    sent = reserveRecord(sender, question, offer, attempt);
  } catch (error) {
    book(0);
    throw error;
  }
  const started = performance.now();
  const timing = () => ({ latency_ms: Math.round(performance.now() - started), completed_at: timestamp(new Date()) });
  const result = await router.complete(body, signal, { ...question, worstCost }).catch((error: unknown) => {
    // A real router throws only when it is interrupted. One that stands in for it may refuse a call unsent.
    book(signal.aborted ? worstCost : 0);
    if (signal.aborted) store.write(PATHS.call(sent.id), { ...sent, ...timing() });
    else store.cancelReservation(PATHS.call(sent.id));
    throw error;
  });
  const cost = costOf(result, question.reviewer, worstCost);
  book(cost.cost);
  const judgement = judge(question, result, sent.tools_offered);
  return { result, ...(await recordReply(sender, { ...sent, ...cost, ...timing() }, result, judgement)) };
}

/** Records the call as unanswered, at its worst case, with the room on disk that its reply will need. */
function reserveRecord<T>(desk: Desk, question: Question<T>, { request, roomBytes }: Offer, { turns }: Attempt): Call {
  const call = unansweredCall(desk, question, {
    ...assumeWorst(request.worstCost),
    transport: "http",
    lookups: turns.flatMap(({ lookups }) => lookups),
    ...(roomBytes !== null && { tools_offered: true }),
  });
  const replyBytes = Math.min(request.replyTokens, MAX_RECORDED_TOKENS) * RECORD_BYTES_A_TOKEN;
  desk.store.reserve(PATHS.call(call.id), call, replyBytes);
  return call;
}
