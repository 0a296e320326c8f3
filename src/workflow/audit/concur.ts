import { isBlank } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import { familiesOf, parseFamilies, sharesFamily } from "../../domain/lineage.js";
import type { Reviewer } from "../../domain/records/plan.js";
import { together } from "../../domain/together.js";
import type { Motion } from "../../panel/rounds/concurrence.js";
import type { Host } from "../host.js";
import { type RunChoice, withWorkspace } from "../runs/open-run.js";
import { recordBudgetStops } from "../runs/session.js";
import { isKeyless } from "../runs/transport.js";
import { type Briefed, brief, standingsOf } from "../runs/workspace.js";
import { candidatesFor, motionQuestion, seekConcurrence } from "../steps/concurrences.js";
import { type CaseOptions, motionsFor } from "./motions.js";
import { requireReviews } from "./order.js";
import { inSession, type RoundResult } from "./panel.js";
import { type Prepared, requestPath, writeRequests } from "./requests.js";

export interface ConcurOptions extends RunChoice, CaseOptions {
  /** Comma-separated families that must not be asked, beside those that are involved. */
  excludeFamilies?: string;
  prepare?: boolean;
}

interface Opinion {
  agrees_false_positive: boolean;
  reasoning: string;
  model_id: string;
  family: string;
}

/** With several findings, the top-level opinion is a dissent if there is one. With none, it is absent. */
export interface Concurred extends RoundResult, Partial<Opinion> {
  opinions: (Opinion & { finding_id: string })[];
}

export function concur(options: ConcurOptions, host: Host): Promise<Concurred | Prepared> {
  return withWorkspace(options, host, async (workspace) => {
    requireReviews(workspace);
    const briefed = await brief(workspace);
    const excluded = isBlank(options.excludeFamilies)
      ? []
      : parseFamilies([options.excludeFamilies ?? ""], briefed.policy.families);
    const hearings = (await motionsFor(briefed, options)).map((motion) => hearingOf(briefed, motion, excluded));
    return options.prepare || isKeyless(briefed) ? prepareHearings(briefed, hearings) : holdHearings(briefed, hearings);
  });
}

interface Hearing {
  motion: Motion;
  candidates: [Reviewer, ...Reviewer[]];
}

function hearingOf(briefed: Briefed, motion: Motion, excluded: string[]): Hearing {
  const dissent = motion.dossier.concurrences.find(
    ({ agrees_false_positive, model }) =>
      !agrees_false_positive && sharesFamily(familiesOf(model, briefed.policy.families), excluded),
  );
  if (dissent) {
    const rule = "so new evidence goes back to it. Take its family out of --exclude-families";
    throw new ReviewError("usage", `${dissent.model} has dissented on ${dissent.finding_id}, ${rule}.`);
  }
  const [first, ...others] = candidatesFor(briefed, motion, excluded);
  if (first) return { motion, candidates: [first, ...others] };
  const why = "every one wrote the change, raised the finding, refuted it or is excluded";
  throw new ReviewError(
    "blocked",
    `No family can concur on ${motion.dossier.finding.id}: ${why}. Add one to the catalog, then assign again.`,
  );
}

async function prepareHearings(briefed: Briefed, hearings: Hearing[]): Promise<Prepared> {
  const { store } = briefed;
  const questions = await Promise.all(
    hearings.map(({ motion, candidates }) => motionQuestion(briefed, motion, candidates[0])),
  );
  const prepared = writeRequests(briefed, questions);
  for (const { motion, candidates } of hearings) {
    const { id } = motion.dossier.finding;
    store.write(PATHS.pendingMotion(id), {
      finding_id: id,
      model: candidates[0].model,
      asked_by: motion.askedBy,
      evidence: motion.evidence,
    });
  }
  // Scripts that handle one request at a time look for it here.
  if (questions[0]) store.writeText("validation/concur-request.json", store.readText(requestPath(questions[0])) ?? "");
  return prepared;
}

async function holdHearings(briefed: Briefed, hearings: Hearing[]): Promise<Concurred> {
  const round = await inSession(briefed, async (session) => {
    const ask = async ({ motion, candidates }: Hearing) =>
      [motion.dossier.finding.id, await seekConcurrence(briefed, session, motion, candidates)] as const;
    const end = new Map(await together(hearings.map(ask)));
    recordBudgetStops(session, "concurrence", end);
    return [end];
  });
  // A request that was prepared earlier has had its answer, and another may not be handed in over it.
  for (const id of round.answered) briefed.store.retire(PATHS.pendingMotion(id));
  const opinions = standingsOf(briefed).flatMap(({ dossier: { finding, concurrences } }) => {
    const last = concurrences.at(-1);
    if (!last || !round.answered.includes(finding.id)) return [];
    const [family = ""] = familiesOf(last.model, briefed.policy.families);
    return [
      {
        finding_id: finding.id,
        agrees_false_positive: last.agrees_false_positive,
        reasoning: last.reasoning,
        model_id: last.model,
        family,
      },
    ];
  });
  const lead = opinions.find(({ agrees_false_positive }) => !agrees_false_positive) ?? opinions[0];
  return { ...(round.unanswered.length === 0 && lead), opinions, ...round };
}
