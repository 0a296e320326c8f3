// Takes in a reply that somebody else carried. It is judged and recorded like one from the router.
import { isObject } from "../../domain/basics.js";
import type { ChatResult } from "../../domain/chat.js";
import { parseJson } from "../../domain/json.js";
import { type FamilyAliases, familiesOf, sharesFamily } from "../../domain/lineage.js";
import { ROLES } from "../../domain/tiers.js";
import { readCompletion } from "../../router/completion.js";
import type { AnyQuestion, Desk } from "../desk.js";
import { updateReport } from "../rounds/report.js";
import { costOf } from "./cost.js";
import { type Judgement, judge, recordReply, unansweredCall } from "./record.js";
import { writeSummary } from "./summary.js";

/** `text` is a chat completion, bare JSON, or prose around JSON. Resolves to the answer's gist, or to what is wrong. */
export async function ingestReply(
  desk: Desk,
  question: AnyQuestion,
  text: string,
  aliases: FamilyAliases | undefined,
): Promise<{ accepted: boolean; detail: string }> {
  const result = asResult(text);
  const judgement = checkClaimedAuthor(judge(question, result), question, aliases);
  const sent = unansweredCall(desk, question, { transport: "ingest", ...costOf(result, question.reviewer, null) });
  const { call, answer } = await recordReply(desk, sent, result, judgement);
  if (call.outcome !== "accepted") {
    // What blocks in a reply that is refused still counts.
    if (question.role && call.review) await updateReport(desk, question.role);
    return { accepted: false, detail: call.detail };
  }
  const detail = await question.takeIn(answer, call.id);
  writeSummary(desk, question, call);
  return { accepted: true, detail };
}

function asResult(text: string): ChatResult {
  const body = parseJson(text);
  const isCompletion = isObject(body) && ("choices" in body || "error" in body);
  if (isCompletion) return readCompletion({ status: 200, headers: new Headers(), body }, null);
  return { content: text, truncated: false, servedModel: null, provider: null, usage: null, fault: null };
}

/** We did not see who wrote it, so a reply that says it is another seat's or another family's is believed. */
function checkClaimedAuthor(
  judgement: Judgement<unknown>,
  { role, reviewer }: AnyQuestion,
  aliases: FamilyAliases | undefined,
): Judgement<unknown> {
  if (judgement.outcome !== "accepted" || !isObject(judgement.answer)) return judgement;
  const claimedRole = String(judgement.answer.role).trim().toLowerCase();
  if (claimedRole !== role && ROLES.some((known) => known === claimedRole)) {
    return { outcome: "invalid", detail: `The reply is from the ${claimedRole} seat, not the ${role} seat.` };
  }
  const claimedModel = String(judgement.answer.model_id ?? "");
  const foreign = familiesOf(claimedModel, aliases).some((family) => !sharesFamily([family], reviewer.families));
  return foreign
    ? { outcome: "wrong_model", detail: `The reply is from ${claimedModel}, and the seat is ${reviewer.model}'s.` }
    : judgement;
}
