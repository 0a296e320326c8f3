// A rebuttal or a concurrence that the cost cap stops blocks the change, and a proof does not. So proofs get what is spare.
import { needsPerson } from "../../domain/findings.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Reviewer } from "../../domain/records/plan.js";
import { OVER_BUDGET, type Session, type Stop } from "../../panel/calls/ask.js";
import { Budget } from "../../panel/calls/budget.js";
import { buildRequest, FIRST_ATTEMPT } from "../../panel/calls/request.js";
import type { AnyQuestion } from "../../panel/desk.js";
import type { Motion } from "../../panel/rounds/concurrence.js";
import { noRoom } from "../../panel/rounds/sizing.js";
import { dismissalsToTry } from "../../triage/concurrences.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import { askOneOf, type QuestionFor } from "../steps/ask-one.js";
import { batchesOf } from "../steps/batched-round.js";
import { candidatesFor, motionQuestion } from "../steps/concurrences.js";
import { rebuttals } from "../steps/rebuttals.js";

/** Of what the other rounds' first attempts leave. The rest is for their retries and look-ups. */
const SHARE_OF_SPARE = 0.5;

/** A cap within the run's cap. */
class Allowance extends Budget {
  constructor(
    usd: number,
    private readonly whole: Budget,
  ) {
    super(usd, 0);
  }

  override async reserve(worstUsd: number | null, model: string): ReturnType<Budget["reserve"]> {
    const bookHere = await super.reserve(worstUsd, model);
    if (!bookHere) return null;
    const bookInWhole = await this.whole.reserve(worstUsd, model);
    if (!bookInWhole) {
      bookHere(0);
      return null;
    }
    return (costUsd) => {
      bookInWhole(costUsd);
      bookHere(costUsd);
    };
  }
}

export type AskSparingly = <T>(candidates: readonly Reviewer[], questionFor: QuestionFor<T>) => Promise<Stop | null>;

/** A question that does not fit beside the rebuttal round is asked after it, when its real cost is known. */
export async function sparingly(briefed: Briefed, session: Session, rebutted: Promise<unknown>): Promise<AskSparingly> {
  const { budget, settings } = session;
  const { capUsd } = budget;
  if (capUsd === null) return (candidates, questionFor) => askOneOf(session, candidates, questionFor);

  const beside = (owed: AnyQuestion[], unpricedUsd: number): Session | null => {
    const costs = owed.map((question) => buildRequest(question, settings, FIRST_ATTEMPT).worstCost ?? unpricedUsd);
    const spare = costs.reduce((left, cost) => left - cost, capUsd - budget.spentUsd);
    return spare > 0 ? { ...session, budget: new Allowance(spare * SHARE_OF_SPARE, budget) } : null;
  };
  const during = beside(await owedDuringRebuttals(briefed), Number.POSITIVE_INFINITY);
  let after: Promise<Session | null> | undefined;
  return async (candidates, questionFor) => {
    const stop = during ? await askOneOf(during, candidates, questionFor) : OVER_BUDGET;
    if (stop?.cause !== "over_budget") return stop;
    after ??= rebutted.then(async () =>
      beside(await concurrencesOn(briefed, dismissalsToTry(standingsOf(briefed))), 0),
    );
    const later = await after;
    return later ? askOneOf(later, candidates, questionFor) : stop;
  };
}

/** Until the round ends, any open finding may come to need a concurrence. */
async function owedDuringRebuttals(briefed: Briefed): Promise<AnyQuestion[]> {
  const round = rebuttals(briefed);
  const open = standingsOf(briefed).filter(({ dossier, status }) => status === "open" && !needsPerson(dossier));
  const [concurrences, ...seats] = await Promise.all([
    concurrencesOn(briefed, open),
    ...round.due().map((due) => ifItFits(batchesOf(briefed, round, due).then((all) => all.map((one) => one.question)))),
  ]);
  return [...concurrences, ...seats.flat()];
}

async function concurrencesOn(
  briefed: Briefed,
  cases: { dossier: Dossier; evidence?: string }[],
): Promise<AnyQuestion[]> {
  if (briefed.run.settings.triage.value !== "auto") return [];
  const questions = cases.flatMap(({ dossier, evidence = "" }) => {
    const motion: Motion = { dossier, evidence, askedBy: "program", restsOn: [] };
    const [reviewer] = candidatesFor(briefed, motion);
    return reviewer ? ifItFits(motionQuestion(briefed, motion, reviewer).then((question) => [question])) : [];
  });
  return (await Promise.all(questions)).flat();
}

/** What does not fit its model is never sent, and so costs nothing. */
async function ifItFits(questions: Promise<AnyQuestion[]>): Promise<AnyQuestion[]> {
  const built = await questions.catch(noRoom);
  return "cause" in built ? [] : built;
}
