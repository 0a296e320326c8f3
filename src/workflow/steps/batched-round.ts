// The rounds in which each seat answers a list of findings, in as many batches as its window needs.
import type { Rebuttal } from "../../domain/replies.js";
import { together } from "../../domain/together.js";
import type { Session, Stop } from "../../panel/calls/ask.js";
import type { Question } from "../../panel/desk.js";
import { inBatches } from "../../panel/rounds/batches.js";
import { Round } from "../../panel/rounds/round.js";
import { modelBudget, noRoom, sharedTokens } from "../../panel/rounds/sizing.js";
import type { Due } from "../../triage/rebuttals.js";
import { type RoundEnd, recordBudgetStops } from "../runs/session.js";
import type { Briefed } from "../runs/workspace.js";

export interface BatchedRound {
  phase: "rebuttal" | "fix_check";
  /** The findings that each seat has yet to answer. */
  due(): Due[];
  /** Null when there is nothing to show the seat. */
  question(batch: Due): Promise<Question<Rebuttal> | null>;
}

export interface Batch {
  findingIds: string[];
  question: Question<Rebuttal>;
}

export async function batchesOf({ desk, settings }: Briefed, round: BatchedRound, due: Due): Promise<Batch[]> {
  // A request needs room for a third as much code as it has context, however many findings it holds.
  const budget = modelBudget(desk, due.reviewer) - (sharedTokens(desk) * 4) / 3;
  const batches = await Promise.all(
    inBatches(due.dossiers, budget, settings.max_tokens.value).map(async (dossiers) => {
      const question = await round.question({ ...due, dossiers });
      return question ? [{ findingIds: dossiers.map(({ finding }) => finding.id), question }] : [];
    }),
  );
  return batches.flat();
}

/** Asks every batch at once. A seat whose model proves to hold less gets what is left again, in smaller batches. */
export async function holdRound(briefed: Briefed, session: Session, batched: BatchedRound): Promise<RoundEnd> {
  const round = new Round();
  const askSeat = async (due: Due): Promise<[string, Stop | null][]> => {
    const budget = modelBudget(session, due.reviewer);
    const batches = await batchesOf(briefed, batched, due).catch(noRoom);
    if ("cause" in batches) return [[due.role, batches]];
    const questions = batches.map(({ question }) => question);
    if (questions.length === 0) return [];
    const stop = await round.ask(session, questions);
    const holdsLess = stop?.cause === "too_long" && modelBudget(session, due.reviewer) < budget;
    const left = holdsLess && batched.due().find(({ role }) => role === due.role);
    return left ? askSeat(left) : [[due.role, stop]];
  };
  const end = new Map((await together(batched.due().map(askSeat))).flat());
  recordBudgetStops(session, batched.phase, end);
  return end;
}
