import { userName } from "../change/repository.js";
import { isBlank, timestamp } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { PATHS } from "../domain/layout.js";
import type { Dossier } from "../domain/records/dossier.js";
import { checkDecision, checkExpiry, type DecisionKind, findTarget } from "../triage/decisions.js";
import type { Host } from "./host.js";
import { redactorFor } from "./intake/intake.js";
import {
  concluderFor,
  type OpenRun,
  openWorkspace,
  type RunChoice,
  requireRunRecord,
  withRun,
} from "./runs/open-run.js";
import { brief, standingsOf } from "./runs/workspace.js";
import type { ReviewResult } from "./steps/conclude.js";
import { recordAcceptance, recordDecision, type Word } from "./steps/decisions.js";

export interface TriageOptions extends RunChoice {
  decision: DecisionKind;
  /** A finding's id, or for `accept` also a hit's. */
  id: string;
  evidence?: string;
  /** Who decides. The default is git's `user.name`. */
  by?: string;
  /** An agent decides, not a person. Its dismissal counts only in runs under `triage: auto`. */
  byAgent?: boolean;
  /** For `accept`: the last valid day, as `YYYY-MM-DD`. */
  expires?: string;
}

export function triage(options: TriageOptions, host: Host): Promise<ReviewResult> {
  const { decision } = options;
  return withRun(options, host, async (open) => {
    const { store } = open;
    const tree = requireRunRecord(store).subject?.tree ?? null;
    const { id, standing } = findTarget(options.id, standingsOf(open), store.records.gates);
    const { by, evidence } = await testimony(options, open);
    const expires = checkExpiry(decision, options.expires, timestamp(new Date()));
    checkDecision(decision, { id, standing }, evidence, tree);
    if (store.records.damaged.some(({ file }) => file === PATHS.suppressions)) {
      throw new ReviewError("blocked", `${PATHS.suppressions} in ${store.dir} cannot be read. Mend it first.`);
    }
    const conclude = await concluderFor(open);

    const word = { by, evidence, byAgent: options.byAgent };
    const before = store.records;
    try {
      if (decision === "accept") recordAcceptance(store, id, word, expires);
      else if (standing) await decide(open, decision, standing.dossier, word);
    } catch (error) {
      // Calls that the verdict does not cover would make the run read as altered, and none of its decisions would carry.
      if (store.records !== before) conclude();
      throw error;
    }
    return conclude();
  });
}

async function decide(
  open: OpenRun,
  decision: Exclude<DecisionKind, "accept">,
  dossier: Dossier,
  word: Word,
): Promise<void> {
  const stop = await recordDecision(await brief(await openWorkspace(open)), decision, dossier, word);
  if (stop) throw new ReviewError("blocked", `${stop} Try again, or take the risk on yourself with \`triage accept\`.`);
}

async function testimony(
  options: TriageOptions,
  { host, project }: OpenRun,
): Promise<{ by: string; evidence: string }> {
  const by = options.by ?? (project.repo && (await userName(project.repo)));
  if (!by || isBlank(by)) throw new ReviewError("usage", "A decision needs the name of who makes it. Pass --by NAME.");
  if (!options.evidence || isBlank(options.evidence)) {
    throw new ReviewError("usage", "A decision needs evidence. Say what you saw with --evidence TEXT.");
  }
  return { by: by.trim(), evidence: await redactorFor(host)(options.evidence.trim()) };
}
