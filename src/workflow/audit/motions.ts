// Which dismissals `panel concur` puts to a model, and on what evidence.
import { isBlank } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import type { Standing } from "../../domain/verdict.js";
import type { Motion } from "../../panel/rounds/concurrence.js";
import { dismissalsToTry } from "../../triage/concurrences.js";
import { checkDecision, findTarget, type Target } from "../../triage/decisions.js";
import { readUserFile } from "../files.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import { motionFor } from "../steps/concurrences.js";

export interface CaseOptions {
  /** A person's case for dismissing. Without one, the program puts the counter-evidence that it has checked. */
  promptFile?: string;
  /** The same, as text. */
  prompt?: string;
  /** The default is each finding that the prompt names, or else each open one. */
  finding?: string;
}

export async function motionsFor(briefed: Briefed, options: CaseOptions): Promise<Motion[]> {
  const { store, run, host, redact } = briefed;
  const standings = standingsOf(briefed);
  const named = options.finding === undefined ? undefined : findTarget(options.finding, standings, store.records.gates);
  const text = options.promptFile ? readUserFile(host.cwd, options.promptFile, "--prompt-file") : options.prompt;
  if (text === undefined && run.settings.triage.value === "auto" && run.subject) {
    const tries = dismissalsToTry(standings).filter(({ dossier }) => !named || named.id === dossier.finding.id);
    if (!named || tries.length > 0)
      return Promise.all(tries.map(({ dossier, evidence }) => motionFor(briefed, dossier, "program", evidence)));
  }
  if (!text || isBlank(text))
    throw new ReviewError("usage", "Make the case for the dismissal in a file, and pass it with --prompt-file.");

  const evidence = await redact(text.replaceAll("\r\n", "\n").trim());
  const targets = named ? [named] : targetsOf(evidence, standings);
  if (targets.length === 0) throw new ReviewError("usage", "This run has no finding to dismiss.");
  for (const target of targets) checkDecision("dismiss", target, evidence, run.subject?.tree ?? null);
  return Promise.all(
    targets.flatMap(({ standing }) => (standing ? motionFor(briefed, standing.dossier, "person", evidence) : [])),
  );
}

/** The findings that the case names, else the open ones, else all. */
function targetsOf(evidence: string, standings: readonly Standing[]): Target[] {
  const words = new Set(evidence.toLowerCase().match(/[a-z_]+-\d+/g));
  const all = standings.map((standing) => ({ id: standing.dossier.finding.id, standing }));
  const guesses = [all.filter(({ id }) => words.has(id)), all.filter(({ standing }) => standing.status === "open")];
  return guesses.find((some) => some.length > 0) ?? all;
}
