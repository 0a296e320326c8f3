import { disputeMaterial } from "../../context/dispute.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Reviewer } from "../../domain/records/plan.js";
import type { ConcurrenceReply } from "../../domain/replies.js";
import { together } from "../../domain/together.js";
import type { Session, Stop } from "../../panel/calls/ask.js";
import type { Question } from "../../panel/desk.js";
import { concurrenceTask } from "../../panel/prompts/dispute.js";
import { concurrenceQuestion, type Motion } from "../../panel/rounds/concurrence.js";
import { budgetBeside, modelBudget } from "../../panel/rounds/sizing.js";
import { dismissalsToTry, uninvolvedReviewers } from "../../triage/concurrences.js";
import { recordBudgetStops } from "../runs/session.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import { askOneOf, MAX_CANDIDATES, NOBODY } from "./ask-one.js";

/** A dismissal rests on the files that its evidence names. */
export async function motionFor(
  { code }: Briefed,
  dossier: Dossier,
  askedBy: Motion["askedBy"],
  evidence: string,
): Promise<Motion> {
  return { dossier, askedBy, evidence, restsOn: await code.mentionedIn(evidence) };
}

export function candidatesFor(
  { store, run, policy }: Briefed,
  { dossier }: Motion,
  alsoExcluded: readonly string[] = [],
): Reviewer[] {
  const excluded = [...run.dev_providers, ...alsoExcluded];
  return uninvolvedReviewers([dossier], store.records.plan, excluded, policy.families).slice(0, MAX_CANDIDATES);
}

export async function motionQuestion(
  briefed: Briefed,
  motion: Motion,
  reviewer: Reviewer,
): Promise<Question<ConcurrenceReply>> {
  const { run, desk, briefing, code } = briefed;
  const { dossier, evidence, restsOn } = motion;
  const budgetTokens = budgetBeside(concurrenceTask(run.salt, [dossier], evidence), modelBudget(desk, reviewer));
  const material = await disputeMaterial(briefing, code, [dossier], { budgetTokens, alsoShow: restsOn });
  return concurrenceQuestion(desk, motion, reviewer, material);
}

/** Has an uninvolved model judge a dismissal. Null once its answer, whichever it is, is on the record. */
export function seekConcurrence(
  briefed: Briefed,
  session: Session,
  motion: Motion,
  candidates = candidatesFor(briefed, motion),
): Promise<Stop | null> {
  if (candidates.length === 0)
    session.onProgress({ task: `concurrence ${motion.dossier.finding.id}`, state: "failed", detail: NOBODY.message });
  return askOneOf(session, candidates, (reviewer) => motionQuestion(briefed, motion, reviewer));
}

/** Under `triage: auto`, puts each finding that the program has evidence against to an uninvolved family. */
export async function runAutomaticTriage(briefed: Briefed, session: Session): Promise<void> {
  if (briefed.run.settings.triage.value !== "auto") return;
  const ends = await together(
    dismissalsToTry(standingsOf(briefed)).map(async ({ dossier, evidence }) => {
      const motion = await motionFor(briefed, dossier, "program", evidence);
      return [dossier.finding.id, await seekConcurrence(briefed, session, motion)] as const;
    }),
  );
  recordBudgetStops(session, "concurrence", new Map(ends));
}
