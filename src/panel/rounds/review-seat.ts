// Takes one seat through every shard, splitting them again or changing its model where it must.
import { PATHS } from "../../domain/layout.js";
import { estimateTokens, type Material } from "../../domain/material.js";
import type { Reviewer } from "../../domain/records/plan.js";
import type { Review } from "../../domain/replies.js";
import { plural } from "../../domain/text.js";
import type { Role } from "../../domain/tiers.js";
import { BEYOND_THE_MODEL, type Session, type Stop } from "../calls/ask.js";
import { summarizeShards } from "../calls/summary.js";
import { substitute } from "../seating/substitute.js";
import { blockingClaims } from "./claims.js";
import { updateReport } from "./report.js";
import { gistOf, reviewQuestion } from "./review.js";
import { numbered, type Round } from "./round.js";
import { halved, modelBudget, noRoom, SMALLEST_SHARD } from "./sizing.js";

export interface Assignment {
  role: Role;
  round: Round;
  /** The size of a shard, unless the model holds less. */
  budget: number;
  /** What a model has still to read in this seat: a substitute starts from nothing. */
  unread(model: string, budget: number): readonly Material[];
}

/** Gets a review of every shard from a seat, giving the seat to a reserve if its model cannot answer. */
export async function reviewSeat(session: Session, assignment: Assignment): Promise<Stop | null> {
  const { store } = session;
  const { role } = assignment;
  let costlyFailures = 0;
  for (;;) {
    const seat = store.records.plan?.roles[role];
    if (!seat) throw new Error(`The plan has no ${role} seat.`);
    const stop = await reviewWith(session, assignment, seat);
    if (stop) tell(session, role, seat, "failed", stop.message);
    if (!stop || !mayReserveDoBetter(session, seat, stop)) return stop;
    // Being turned away is quick and free, so it does not use up the seat's one substitute.
    if (stop.cause !== "unavailable") costlyFailures += 1;
    const { plan } = store.records;
    const next = plan && costlyFailures < 2 ? substitute(plan, role, stop.message, new Date()) : null;
    if (!next) return stop;
    store.write(PATHS.plan, next);
  }
}

/** Seating has weighed the listed windows already, so want of room counts against a model only once a call shows it. */
function mayReserveDoBetter({ store }: Session, seat: Reviewer, { cause }: Stop): boolean {
  if (cause !== "too_long") return !BEYOND_THE_MODEL.includes(cause);
  return [...store.records.calls.values()].some(({ model, outcome }) => model === seat.model && outcome === cause);
}

async function reviewWith(session: Session, assignment: Assignment, seat: Reviewer): Promise<Stop | null> {
  const { role, unread } = assignment;
  for (let most = assignment.budget; ; ) {
    const budget = Math.min(most, modelBudget(session, seat));
    let shards: readonly Material[];
    try {
      shards = unread(seat.model, budget);
    } catch (error) {
      return noRoom(error);
    }
    if (shards.length === 0) {
      tell(session, role, seat, "done", "has already read this code");
      return null;
    }
    const stop = await readShards(session, assignment, seat, shards);
    if (!stop) tell(session, role, seat, "done", gistOf(session.store.records.reports.get(role)));
    if (stop?.cause !== "too_long") return stop;
    const largest = shards.reduce((size, { text }) => Math.max(size, estimateTokens(text)), 0);
    if (Math.min(largest, budget) <= SMALLEST_SHARD) return stop;
    most = halved(Math.min(largest, budget));
  }
}

async function readShards(
  session: Session,
  { role, round }: Assignment,
  seat: Reviewer,
  shards: readonly Material[],
): Promise<Stop | null> {
  const questions = numbered(shards.map((shard) => reviewQuestion(session, role, seat, shard)));
  // The seat is one row to whoever is watching, however many shards it has.
  const quiet = { ...session, onProgress() {} };
  if (shards.length === 1) {
    session.onProgress({ task: `review ${role}`, state: "started", detail: seat.model });
    return round.ask(quiet, questions);
  }

  // A salvaged finding waits for the end, since the whole reply that repeats it may still be on its way.
  const save = () => updateReport(session, role, ({ outcome }) => outcome === "accepted");
  const isDue = { blocking: sparsely(), minor: sparsely(), progress: sparsely() };
  let read = 0;
  const showProgress = (): void => tell(session, role, seat, "started", `${read} of ${plural(shards.length, "shard")}`);
  const takeIn = async (review: Review): Promise<string> => {
    read += 1;
    if (blockingClaims(review).length > 0 ? isDue.blocking() : review.findings.length > 0 && isDue.minor())
      await save();
    if (isDue.progress()) showProgress();
    return "";
  };
  showProgress();
  try {
    return await round.ask(
      quiet,
      questions.map((question) => ({ ...question, takeIn })),
    );
  } finally {
    await save();
    summarizeShards(session, role, seat);
    session.checkpoint();
  }
}

/**
 * True the first eight times, then whenever the count has grown by an eighth. Each save of a report puts the last
 * in the history, and at this pace all of them together are a fixed multiple of the final one.
 */
function sparsely(): () => boolean {
  let count = 0;
  let last = 0;
  return () => {
    count += 1;
    if (count - last <= last / 8) return false;
    last = count;
    return true;
  };
}

function tell(session: Session, role: Role, { model }: Reviewer, state: "started" | "done" | "failed", what: string) {
  session.onProgress({ task: `review ${role}`, state, detail: `${model}: ${what}` });
}
