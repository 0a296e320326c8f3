// Applies one command of someone who may write, or says why not.
import { timestamp } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import { type CommandRecord, targetOf } from "../../domain/records/comments.js";
import type { Decision, Dossier } from "../../domain/records/dossier.js";
import { named } from "../../domain/text.js";
import { type Cures, checkDecision, expiryFault, type Target } from "../../triage/decisions.js";
import { findShown, type PastRun, type Shown } from "../../triage/shown.js";
import type { Bound } from "../intake/matter.js";
import type { Briefed } from "../runs/workspace.js";
import { needsConcurrence, recordAcceptance, recordDecision } from "../steps/decisions.js";
import { editedSince, findAgain } from "./bind.js";

export type Result = Pick<CommandRecord, "outcome" | "why"> & Partial<Pick<CommandRecord, "shown_in" | "target">>;

/** What the commands of one run share. */
export interface Hearing {
  briefed: Briefed;
  bound: Bound;
  past: readonly PastRun[];
  checkpoint: () => void;
  /** How many dismissals have been put to a model. */
  asked: number;
}

type Order = Pick<CommandRecord, "id" | "author" | "written_at" | "evidence" | "expires"> & {
  verb: NonNullable<CommandRecord["verb"]>;
};

const MAX_PAID_DISMISSALS = 10;

const IN_A_COMMENT: Cures = { accept: "comment `/ar accept ID YYYY-MM-DD REASON`", review: "push the fix" };
const AGAIN = "Read this run's findings, and write a new comment if it still holds.";
const APPLIED: Result = { outcome: "applied", why: "" };

export const refused = (why: string): Result => ({ outcome: "refused", why });
export const waiting = (why: string): Result => ({
  outcome: "waiting",
  why: `${why} Run the review again to take it up.`,
});

export async function applyCommand(hearing: Hearing, order: Order): Promise<Result> {
  const fault = order.expires !== null && expiryFault(order.expires, timestamp(new Date()));
  if (fault) return refused(`The word after the id ${fault}, in a new comment.`);
  const shown = findShown(hearing.past, order.written_at);
  if (typeof shown === "string") return { outcome: "lost", why: `${shown} ${AGAIN}` };
  const shown_in = shown.id;
  const target = findAgain(hearing.briefed, shown.records, order.id);
  if (target === "unknown") return { ...refused(`${shown_in} showed nothing with that id. ${AGAIN}`), shown_in };
  if (target === "gone") {
    return { outcome: "lost", why: `What ${shown_in} showed under that id is not in this run. ${AGAIN}`, shown_in };
  }
  const result = (await objection(hearing, order, shown, target)) ?? (await decide(hearing, order, shown, target));
  return { ...result, shown_in, target: target.standing ? targetOf(target.standing.dossier.origin) : target.id };
}

/** A confirmation speaks against the change, so it holds whatever has been edited since. */
async function objection(
  { briefed, bound }: Hearing,
  order: Order,
  shown: Shown,
  target: Target,
): Promise<Result | null> {
  const { verb, evidence } = order;
  try {
    checkDecision(verb, target, evidence, bound.change.subject.tree, IN_A_COMMENT);
  } catch (error) {
    if (error instanceof ReviewError) return refused(error.message);
    throw error;
  }
  if (verb === "confirm" || !target.standing) return null;
  const { dossier, status } = target.standing;
  if (verb === "dismiss" && status === "dismissed")
    return refused("The finding is dismissed already. Nothing is needed.");
  const edited = await editedSince(
    briefed,
    bound,
    shown.records,
    dossier.finding.file,
    verb === "dismiss" ? evidence : "",
  );
  if (edited.length > 0)
    return refused(`The code that it rests on has changed since ${shown.id}: ${named(edited)}. ${AGAIN}`);
  if (verb === "accept" || !shown.gap) return null;
  const why = `${shown.gap} may have put it to a model already, and is lost or not signed by a trusted key. ${AGAIN}`;
  return { outcome: "lost", why };
}

async function decide(hearing: Hearing, order: Order, shown: Shown, { id, standing }: Target): Promise<Result> {
  const { briefed, bound } = hearing;
  const word = { by: order.author, evidence: order.evidence };
  const tree = shown.records.run?.subject?.tree ?? null;
  if (order.verb === "accept" || !standing) recordAcceptance(briefed.store, id, word, order.expires);
  else if (order.verb === "dismiss") return dismiss(hearing, standing.dossier, order);
  else if (tree === bound.change.subject.tree) await recordDecision(briefed, "confirm", standing.dossier, word);
  else carryDecision(briefed, id, { classification: "confirmed", ...word, tree, cites: [] });
  return APPLIED;
}

async function dismiss(hearing: Hearing, dossier: Dossier, { author: by, evidence }: Order): Promise<Result> {
  const { briefed, checkpoint } = hearing;
  if (needsConcurrence(dossier) && ++hearing.asked > MAX_PAID_DISMISSALS) {
    return waiting(`A run puts at most ${MAX_PAID_DISMISSALS} dismissals to a model.`);
  }
  const stop = await recordDecision(briefed, "dismiss", dossier, { by, evidence }, checkpoint);
  if (stop) return waiting(stop);
  const isAnswer = ({ finding_id, turn }: { finding_id: string; turn: number }): boolean =>
    finding_id === dossier.finding.id && turn > dossier.concurrences.length;
  const answer = briefed.store.records.concurrences.find(isAnswer);
  if (!answer || answer.agrees_false_positive) return APPLIED;
  const why = `${answer.model} dissents: ${answer.reasoning} Give new evidence, or ${IN_A_COMMENT.accept}.`;
  return { outcome: "dissented", why };
}

/** A decision on an earlier tree joins the finding's history. Recorded against this tree, it would rule out a fix here. */
function carryDecision({ store }: Briefed, id: string, decision: Decision): void {
  const { carried } = store.records;
  if (!carried) throw new Error("A finding of an earlier run was not carried.");
  const dossiers = carried.dossiers.map((dossier) =>
    dossier.finding.id === id ? { ...dossier, decisions: [...dossier.decisions, decision] } : dossier,
  );
  store.write(PATHS.carried, { ...carried, dossiers });
}
