import { randomBytes } from "node:crypto";
import { sha256, timestamp } from "../../domain/basics.js";
import type { ChatResult } from "../../domain/chat.js";
import { PATHS } from "../../domain/layout.js";
import { isSameModel } from "../../domain/lineage.js";
import type { Call, Outcome } from "../../domain/records/calls.js";
import { isLookupTool, type Lookup } from "../../domain/records/lookups.js";
import type { Review } from "../../domain/replies.js";
import { clipped, plural } from "../../domain/text.js";
import { redactDeep } from "../../system/secrets/redact.js";
import type { Desk, Question } from "../desk.js";
import { readReply } from "../replies/read.js";
import { salvageReview } from "../replies/salvage.js";
import type { Cost } from "./cost.js";
import { MAX_LOOKUPS_A_TURN } from "./lookup-tools.js";
import { promptCut } from "./prompt-cut.js";

export type Judgement<T> =
  { outcome: "accepted"; answer: T } | { outcome: Exclude<Outcome, "accepted">; detail: string };

const MAX_TOOL_NAME = 64;
const MAX_ARGUMENTS = 2000;

/** Some models hand in their answer as the arguments of a tool that they made up. */
function replyIn({ content, toolCalls = [] }: ChatResult): string {
  const strays = toolCalls.filter(({ name }) => !isLookupTool(name)).map((call) => call.arguments);
  return [content, ...strays].join("\n");
}

/** Decides whether what came back is an answer to the question, from the model that was asked. */
export function judge<T>(question: Question<T>, result: ChatResult, offeredTools = false): Judgement<T> {
  const { reviewer, format } = question;
  if (result.fault) return { outcome: result.fault.kind, detail: result.fault.message };
  if (result.servedModel !== null && !isSameModel(reviewer, result.servedModel)) {
    return { outcome: "wrong_model", detail: `${result.servedModel} answered in place of ${reviewer.model}.` };
  }
  if (result.altered) return result.altered;
  const cut = promptCut(question, result);
  if (cut) return { outcome: "too_long", detail: cut };
  if (result.truncated)
    return { outcome: "truncated", detail: "The reply was cut off at the token limit (AR_MAX_TOKENS)." };
  if (offeredTools && result.toolCalls)
    return { outcome: "looked_up", detail: `The reply asked for ${plural(result.toolCalls.length, "look-up")}.` };
  return readReply(replyIn(result), format);
}

/** Stores what a model is about to read, under its hash. */
export function storeMaterial<T>({ store }: Desk, { material }: Question<T>): string {
  const hash = sha256(material.text);
  store.writeText(PATHS.context(hash), material.text);
  return hash;
}

interface Sending extends Cost, Pick<Call, "transport" | "tools_offered"> {
  lookups?: Lookup[];
}

/** The record of a call as it stands until a reply arrives. What the call puts in front of the model is stored. */
export function unansweredCall<T>(desk: Desk, question: Question<T>, { lookups = [], ...sending }: Sending): Call {
  const { phase, role, topic, reviewer, material } = question;
  const { records, reservations } = desk.store;
  // The count keeps a run's calls in order; the random part keeps them apart from those of other runs.
  const count = String(records.calls.size + reservations + 1).padStart(4, "0");
  return {
    id: `${count}-${phase}-${topic}-${randomBytes(4).toString("hex")}`,
    phase,
    role,
    model: reviewer.model,
    outcome: "interrupted",
    detail: "The review was interrupted.",
    reply: "",
    served_model: null,
    provider: null,
    reading: {
      context_sha256: storeMaterial(desk, question),
      notes_sha256: records.hashes.get(PATHS.notes) ?? null,
      terms_sha256: desk.terms,
      files: material.files,
      ...(material.parts && { parts: material.parts }),
      ...(lookups.length > 0 && { lookups }),
    },
    usage: null,
    ...sending,
    latency_ms: 0,
    privacy_mode: desk.settings.privacy.value,
    completed_at: timestamp(new Date()),
  };
}

/** Puts a reply on the record, whatever came of it. The answer is redacted, like everything that is stored. */
export async function recordReply<T>(
  desk: Desk,
  sent: Call,
  result: ChatResult,
  judgement: Judgement<T>,
): Promise<{ call: Call; answer: T | null }> {
  const isReview = sent.phase === "panel";
  const isAccepted = judgement.outcome === "accepted";
  const reply = replyIn(result).toWellFormed();
  const { answer, salvaged, toolCalls, ...said } = await redactDeep(
    {
      answer: isAccepted ? judgement.answer : null,
      salvaged: isReview && !isAccepted ? salvageReview(reply) : null,
      detail: isAccepted ? "" : judgement.detail,
      reply,
      toolCalls: result.toolCalls?.slice(0, MAX_LOOKUPS_A_TURN),
      served_model: result.servedModel,
      provider: result.provider,
    },
    desk.redact,
  );
  const review = isReview ? ((answer as Review | null) ?? salvaged) : null;
  const asked = toolCalls?.map((one) => ({
    tool: clipped(one.name, MAX_TOOL_NAME),
    arguments: clipped(one.arguments, MAX_ARGUMENTS),
  }));
  const call: Call = {
    ...sent,
    outcome: judgement.outcome,
    ...said,
    usage: result.usage,
    ...(review && { review }),
    ...(asked && { asked }),
  };
  desk.store.write(PATHS.call(call.id), call);
  return { call, answer };
}
