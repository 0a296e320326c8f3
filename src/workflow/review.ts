import { timestamp } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { PATHS } from "../domain/layout.js";
import { together } from "../domain/together.js";
import type { Router } from "../router/client.js";
import { withLock } from "../store/lock.js";
import { sealExclusive } from "../store/seal.js";
import { takeInComments } from "./comments/take-in.js";
import { withCheckpoints } from "./continuation/checkpoint.js";
import { continueFromEarlierRuns, continueFromNothing, incumbents } from "./continuation/continue.js";
import { acceptRepeats } from "./continuation/repeats.js";
import type { Host } from "./host.js";
import { createRun, type IntakeOptions, type RunLabels, takeInChange } from "./intake/intake.js";
import { type NotesOptions, readNotes } from "./intake/notes.js";
import { ProofLab } from "./proofs/lab.js";
import { runProofs } from "./proofs/prove.js";
import { rerunProofs } from "./proofs/reruns.js";
import { openSession, withRouter } from "./runs/session.js";
import { requireOwnTransport } from "./runs/transport.js";
import { type Briefed, brief } from "./runs/workspace.js";
import { conclude, type ReviewResult, signingKeyFor } from "./steps/conclude.js";
import { runAutomaticTriage } from "./steps/concurrences.js";
import { runFixChecks } from "./steps/fix-checks.js";
import { prepareGates } from "./steps/gates.js";
import { runRebuttals } from "./steps/rebuttals.js";
import { runReviews } from "./steps/reviews.js";
import { prepareSeating, type SeatingOptions } from "./steps/seat.js";

export interface ReviewOptions extends IntakeOptions, SeatingOptions, NotesOptions {
  /** Reuses no review from an earlier run. Findings and decisions carry over all the same. */
  full?: boolean;
}

/** The steps that a CI job or a drill may have to take in its own way. */
export interface ReviewSteps {
  prepareGates: typeof prepareGates;
  prepareSeating: typeof prepareSeating;
  withRouter?: typeof withRouter;
  /** The job runs none of the change's code, so proofs are off unless the policy turns them on. */
  runsNoCode?: boolean;
}

/** From a git change to a signed verdict. FAIL and BLOCKED are results; it throws only when there is no verdict. */
export async function review(
  options: ReviewOptions,
  host: Host,
  kind: RunLabels["kind"] = "review",
  steps: ReviewSteps = { prepareGates, prepareSeating },
): Promise<ReviewResult> {
  requireOwnTransport(host, "`panel init`, `panel prepare` and `panel ingest`");
  const intake = await takeInChange(options, host);
  const seatPanel = steps.prepareSeating(intake, options);
  const notes = await readNotes(intake, options);
  const isDrill = kind === "drill";
  const key = isDrill ? null : signingKeyFor(host);
  const gates = await steps.prepareGates(intake);

  const { store, run } = await createRun(intake, { kind, product: options.product, diffRef: options.range });
  return withLock(store.dir, host.signal, async () => {
    try {
      store.write(PATHS.gatePlan, gates.plan);
      if (notes) store.writeText(PATHS.notes, notes);
      const briefed = await brief({ ...intake, store, run });
      if (isDrill) continueFromNothing(briefed);
      else await continueFromEarlierRuns(briefed, intake.bound, { key, full: options.full ?? false });
      await withCheckpoints(store, key, (checkpoint) => {
        // Cut short before its first answer, the run would otherwise pass on what it inherited as untrusted.
        checkpoint();
        const gatesEnded = gates.run(briefed);
        const lab = new ProofLab(briefed, { gatesEnded, runsNoCode: steps.runsNoCode });
        const reruns = rerunProofs(briefed, lab);
        const panel = (steps.withRouter ?? withRouter)(briefed, (router) =>
          runPanel(briefed, router, seatPanel, { lab, reruns, checkpoint }),
        );
        return together([panel, gatesEnded, reruns]);
      });
      await takeInComments(briefed);
      host.signal.throwIfAborted();
    } catch (cause) {
      if (!host.signal.aborted) throw cause;
      throw new ReviewError(
        "interrupted",
        `The review was interrupted. What it had recorded is kept in ${store.dir}, and the next review resumes from it.`,
        { cause },
      );
    } finally {
      sealExclusive(store);
    }
    return conclude(store, key);
  });
}

async function runPanel(
  briefed: Briefed,
  router: Router,
  seatPanel: ReturnType<typeof prepareSeating>,
  { lab, reruns, checkpoint }: { lab: ProofLab; reruns: Promise<void>; checkpoint: () => void },
): Promise<void> {
  const { store, run, briefing, redact } = briefed;
  try {
    store.write(
      PATHS.plan,
      await seatPanel(router, { authors: run.dev_providers, briefing, incumbents: incumbents(store.records) }),
    );
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    const stops = [{ role: null, cause: "unseated", message: await redact(error.message) }];
    return store.write(PATHS.panelFailure, { stops, at: timestamp(new Date()) });
  }
  const session = openSession(briefed, router, checkpoint);
  await together<unknown>([runReviews(briefed, session), reruns.then(() => runFixChecks(briefed, session))]);
  await acceptRepeats(briefed);
  const rebuttals = runRebuttals(briefed, session);
  await together<unknown>([rebuttals, runProofs(briefed, session, lab, rebuttals)]);
  await runAutomaticTriage(briefed, session);
}
