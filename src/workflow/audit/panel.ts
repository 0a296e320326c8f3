// The panel's steps, one at a time. `review` runs the same steps in one go.
import { timestamp } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import { type PanelPlan, seatsOf } from "../../domain/records/plan.js";
import { together } from "../../domain/together.js";
import type { Session } from "../../panel/calls/ask.js";
import { toJson } from "../../store/run-store.js";
import { incumbents } from "../continuation/continue.js";
import type { Host } from "../host.js";
import { type NotesOptions, readNotes } from "../intake/notes.js";
import { ProofLab } from "../proofs/lab.js";
import { proofsWanted, runProofs } from "../proofs/prove.js";
import { rerunProofs } from "../proofs/reruns.js";
import { type RunChoice, requireSameRouter, withWorkspace } from "../runs/open-run.js";
import { openSession, type RoundEnd, withRouter } from "../runs/session.js";
import { isKeyless } from "../runs/transport.js";
import { type Briefed, brief, type Workspace } from "../runs/workspace.js";
import { fixChecks, runFixChecks } from "../steps/fix-checks.js";
import { rebuttals, runRebuttals } from "../steps/rebuttals.js";
import { reviewQuestions, runReviews } from "../steps/reviews.js";
import { prepareSeating, type SeatingOptions } from "../steps/seat.js";
import { requireReviews, requireSeats } from "./order.js";
import { listBatches, type Prepared, writeRequests } from "./requests.js";

export interface AssignOptions extends RunChoice, SeatingOptions {
  /** Each is `ROLE=MODEL`. */
  pins?: string[];
}

export function assign(options: AssignOptions, host: Host): Promise<PanelPlan> {
  return withWorkspace(options, host, async (workspace) => {
    const { store, run } = workspace;
    const seatPanel = prepareSeating(workspace, options);
    if (!options.catalogFile) requireSameRouter(workspace);
    const { briefing } = await brief(workspace);
    const request = { authors: run.dev_providers, briefing, incumbents: incumbents(store.records) };
    const plan = await withRouter(workspace, (router) => seatPanel(router, request));
    store.write(PATHS.plan, plan);
    store.retire(PATHS.panelFailure);
    return plan;
  });
}

export interface RoundResult {
  run_dir: string;
  /** The seats or findings that have an answer. */
  answered: string[];
  unanswered: { topic: string; cause: string; message: string }[];
}

export interface RunPanelOptions extends RunChoice, NotesOptions {
  /** Asks again the seats that have already answered. What they raised before stays. */
  force?: boolean;
}

export function runPanel(options: RunPanelOptions, host: Host): Promise<RoundResult | Prepared> {
  return withWorkspace(options, host, async (workspace) => {
    const briefed = await briefWithNotes(workspace, options);
    if (isKeyless(briefed)) return prepareReviews(briefed);
    await rerunProofs(briefed, new ProofLab(briefed));
    return inSession(briefed, (session) =>
      together([runReviews(briefed, session, options.force), runFixChecks(briefed, session)]),
    );
  });
}

export function prepare(options: RunChoice & NotesOptions, host: Host): Promise<Prepared> {
  return withWorkspace(options, host, async (workspace) => prepareReviews(await briefWithNotes(workspace, options)));
}

const NO_KEYLESS_PROOFS = "Prepared requests ask for no test. Run `adversarial-review panel rebuttal` with a router.";

export function rebuttal(options: RunChoice & { prepare?: boolean }, host: Host): Promise<RoundResult | Prepared> {
  return withWorkspace(options, host, async (workspace) => {
    requireReviews(workspace);
    const briefed = await brief(workspace);
    const lab = new ProofLab(briefed);
    await rerunProofs(briefed, lab);
    const wantsProofs = proofsWanted(briefed).length > 0;
    const round = rebuttals(briefed);
    const asked = new Set(round.due().map(({ role }) => role));
    noteIdleSeats(briefed, asked);
    if (options.prepare || isKeyless(briefed)) {
      if (wantsProofs) await lab.skip(NO_KEYLESS_PROOFS);
      return writeRequests(briefed, await listBatches(briefed, round));
    }
    if (asked.size === 0 && !wantsProofs) return { run_dir: briefed.store.dir, answered: [], unanswered: [] };
    return inSession(briefed, async (session) => {
      const rebutted = runRebuttals(briefed, session);
      await together<unknown>([rebutted, runProofs(briefed, session, lab, rebutted)]);
      return [await rebutted];
    });
  });
}

async function prepareReviews(briefed: Briefed): Promise<Prepared> {
  await rerunProofs(briefed, new ProofLab(briefed));
  return writeRequests(briefed, [...reviewQuestions(briefed), ...(await listBatches(briefed, fixChecks(briefed)))]);
}

/** A new context supersedes the last, and the reviews of that one no longer count. */
async function briefWithNotes(workspace: Workspace, options: NotesOptions): Promise<Briefed> {
  const { store, bound } = workspace;
  requireSeats(workspace);
  const notes = await readNotes(workspace, options);
  if (notes) store.writeText(PATHS.notes, notes);
  if (bound || store.files.has(PATHS.notes)) return brief(workspace);
  throw new ReviewError("usage", "An unbound run reviews only what it is given. Pass --context-file with the diff.");
}

export async function inSession(
  briefed: Briefed,
  rounds: (session: Session) => Promise<RoundEnd[]>,
): Promise<RoundResult> {
  requireSameRouter(briefed);
  const ends = (await withRouter(briefed, (router) => rounds(openSession(briefed, router)))).flatMap((end) => [...end]);
  return {
    run_dir: briefed.store.dir,
    answered: [...new Set(ends.filter(([, stop]) => !stop).map(([topic]) => topic))],
    unanswered: ends.flatMap(([topic, stop]) => (stop ? [{ topic, ...stop }] : [])),
  };
}

/** Scripts look for a file from every seat, or for one that says why there is none. */
function noteIdleSeats({ store }: Briefed, asked: ReadonlySet<string>): void {
  const noneRequired = "rebuttal/none-required.json";
  if (asked.size === 0 && store.records.rebuttals.size === 0) {
    const note = { reason: "No finding blocks.", at: timestamp(new Date()) };
    if (!store.files.has(noneRequired)) store.writeText(noneRequired, toJson(note));
    return;
  }
  store.retire(noneRequired);
  for (const { role, seat } of seatsOf(store.records.plan)) {
    if (asked.has(role) || store.records.rebuttals.has(role)) continue;
    store.write(PATHS.rebuttal(role), { role, model_id: seat.model, responses: [] });
  }
}
