// Finds the prepared question that a reply is handed in for.
import { isDeepStrictEqual } from "node:util";
import { fieldsOf } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { parseJson } from "../../domain/json.js";
import type { Phase } from "../../domain/records/calls.js";
import { seatsOf } from "../../domain/records/plan.js";
import { plural } from "../../domain/text.js";
import type { Role } from "../../domain/tiers.js";
import { buildRequest, FIRST_ATTEMPT } from "../../panel/calls/request.js";
import type { Numbered } from "../../panel/rounds/round.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import type { BatchedRound } from "../steps/batched-round.js";
import { motionFor, motionQuestion } from "../steps/concurrences.js";
import { fixChecks } from "../steps/fix-checks.js";
import { rebuttals } from "../steps/rebuttals.js";
import { reviewQuestions } from "../steps/reviews.js";
import { outOfOrder, requireReviews, requireSeats } from "./order.js";
import { findingsInBatch, type KeylessPhase, requestPath, requestsFor } from "./requests.js";

/** Which request a reply answers. */
export interface ReplyAddress {
  /** The default is `panel`. */
  phase?: KeylessPhase;
  /** The seat that answered. A concurrence has none. */
  role?: string;
  /** The request's number, when the seat has several in the round. */
  shard?: number;
  /** For a concurrence, when more than one is prepared. */
  finding?: string;
}

/** Null when the seat has rightly been asked nothing. */
export const AWAITED_QUESTION: Record<
  KeylessPhase,
  (briefed: Briefed, options: ReplyAddress) => Promise<Numbered<unknown> | null>
> = {
  async panel(briefed, options) {
    const role = roleIn(briefed, options);
    const shard = shardIn(briefed, "panel", role, options);
    const question = reviewQuestions(briefed, role).find((one) => one.shard === shard);
    if (question && wasPrepared(briefed, question)) return question;
    throw outOfOrder(
      `There is no review request for the ${role} seat's present model and context (for another round, pass --phase).`,
      "panel prepare",
    );
  },

  async rebuttal(briefed, options) {
    const role = roleIn(briefed, options);
    requireReviews(briefed);
    const question = await findBatch(briefed, rebuttals(briefed), options, "panel rebuttal --prepare");
    if (question) return question;
    if (!briefed.store.records.rebuttals.get(role)?.responses.length) return null;
    throw new ReviewError("usage", `The ${role} seat has already answered, and an answer is never replaced.`);
  },

  async fix_check(briefed, options) {
    const role = roleIn(briefed, options);
    const question = await findBatch(briefed, fixChecks(briefed), options, "panel prepare");
    if (question) return question;
    throw new ReviewError("usage", `The ${role} seat has no earlier finding left to check on this code.`);
  },

  async concurrence(briefed, { finding }) {
    const { plan, pendingMotions } = briefed.store.records;
    const [pending, ...others] = pendingMotions.filter(
      ({ finding_id }) => !finding || finding_id === finding.trim().toLowerCase(),
    );
    if (others.length > 0) {
      throw new ReviewError(
        "usage",
        `Say with --finding which this answers: ${pendingMotions.map((one) => one.finding_id).join(", ")}.`,
      );
    }
    const dossier = standingsOf(briefed).find((one) => one.dossier.finding.id === pending?.finding_id)?.dossier;
    const reviewer = [...(plan?.reserves ?? []), ...seatsOf(plan).map(({ seat }) => seat)].find(
      ({ model }) => model === pending?.model,
    );
    if (!pending || !dossier || !reviewer)
      throw outOfOrder("No such concurrence is awaited.", "panel concur --prepare");
    return motionQuestion(briefed, await motionFor(briefed, dossier, pending.asked_by, pending.evidence), reviewer);
  },
};

export function roleIn(briefed: Briefed, { role: typed = "" }: ReplyAddress): Role {
  const roles = requireSeats(briefed).map(({ role }) => role);
  const role = roles.find((seated) => seated === typed.trim().toLowerCase());
  if (role) return role;
  throw new ReviewError("usage", `--role must name a seat of this panel: ${roles.join(", ")}.`);
}

/** Undefined unless the seat's requests are numbered. A script that always passes `--shard` may call a lone one 1. */
function shardIn(briefed: Briefed, phase: Phase, topic: Role, { shard }: ReplyAddress): number | undefined {
  const count = requestsFor(briefed, { phase, topic }).length;
  if (count === 0 || (count === 1 && (shard ?? 1) === 1)) return undefined;
  if (shard !== undefined && briefed.store.files.has(requestPath({ phase, topic, shard }))) return shard;
  const cure = count === 1 ? "Leave out --shard" : `Say with --shard which this answers, from 1 to ${count}`;
  throw new ReviewError("usage", `The ${topic} seat has ${plural(count, `${phase} request`)}. ${cure}.`);
}

/** Null when none of the findings that the reply is for still awaits this seat. */
async function findBatch(
  briefed: Briefed,
  round: BatchedRound,
  options: ReplyAddress,
  step: string,
): Promise<Numbered<unknown> | null> {
  const { phase } = round;
  const topic = roleIn(briefed, options);
  const due = round.due().find(({ role }) => role === topic);
  if (!due) return null;
  const shard = shardIn(briefed, phase, topic, options);
  const listed = shard === undefined ? null : findingsInBatch(briefed, { phase, topic, shard });
  const dossiers = due.dossiers.filter(({ finding }) => listed?.includes(finding.id) ?? true);
  const question = dossiers.length > 0 ? await round.question({ ...due, dossiers }) : null;
  if (!question) return null;
  if (briefed.store.files.has(requestPath({ phase, topic, shard }))) return { ...question, shard };
  throw outOfOrder(`There is no ${phase} request for the ${topic} seat.`, step);
}

/** A review vouches for what its seat was sent, so that has to be what the run would send now. */
function wasPrepared({ store, settings }: Briefed, question: Numbered<unknown>): boolean {
  const { model, messages } = buildRequest(question, settings, FIRST_ATTEMPT).body;
  const prepared = fieldsOf(parseJson(store.readText(requestPath(question)) ?? ""));
  return isDeepStrictEqual([prepared.model, prepared.messages], [model, messages]);
}
