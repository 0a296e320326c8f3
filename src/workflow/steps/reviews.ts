import { shardsFor } from "../../context/shards/shards.js";
import { timestamp } from "../../domain/basics.js";
import { PATHS } from "../../domain/layout.js";
import type { Material } from "../../domain/material.js";
import type { Reading } from "../../domain/records/calls.js";
import { seatsOf } from "../../domain/records/plan.js";
import type { Review } from "../../domain/replies.js";
import type { Role } from "../../domain/tiers.js";
import { together } from "../../domain/together.js";
import type { Session } from "../../panel/calls/ask.js";
import { updateReport } from "../../panel/rounds/report.js";
import { reviewQuestion } from "../../panel/rounds/review.js";
import { reviewSeat } from "../../panel/rounds/review-seat.js";
import { type Numbered, numbered, Round } from "../../panel/rounds/round.js";
import { modelBudget, panelBudget, sharedTokens } from "../../panel/rounds/sizing.js";
import { type RoundEnd, recordBudgetStops } from "../runs/session.js";
import type { Briefed } from "../runs/workspace.js";

/** Seats that have read the same and hold the same share their shards, which are cut once. */
function shardCutter({ briefing }: Briefed): (budget: number, read?: readonly Reading[]) => Material[] {
  const cut = new Map<string, Material[]>();
  return (budget, read = []) => {
    const key = [budget, ...read.map(({ context_sha256 }) => context_sha256).sort()].join();
    const shards = cut.get(key) ?? shardsFor(briefing, budget, read);
    cut.set(key, shards);
    return shards;
  };
}

function readingsOf({ store }: Briefed, role: Role, model: string, setAside: ReadonlySet<string>): Reading[] {
  const notes = store.records.hashes.get(PATHS.notes) ?? null;
  return [...store.records.calls.values()]
    .filter((call) => call.phase === "panel" && call.outcome === "accepted" && !setAside.has(call.id))
    .filter((call) => call.role === role && call.model === model && call.reading.notes_sha256 === notes)
    .map(({ reading }) => reading);
}

/** Has every seat review what it has not yet read, all at once. With `again`, each reads everything once more. */
export async function runReviews(briefed: Briefed, session: Session, again = false): Promise<RoundEnd> {
  const { store, settings } = briefed;
  const { plan, calls } = store.records;
  const setAside = new Set(again ? calls.keys() : []);
  const cut = shardCutter(briefed);
  const shared = { round: new Round(), budget: panelBudget(plan, settings, sharedTokens(session)) };
  const ends = await together(
    seatsOf(plan).map(async ({ role }) => {
      const unread = (model: string, budget: number) => cut(budget, readingsOf(briefed, role, model, setAside));
      try {
        return { role, stop: await reviewSeat(session, { ...shared, role, unread }) };
      } finally {
        await updateReport(session, role);
      }
    }),
  );
  const stops = ends.flatMap(({ role, stop }) => (stop ? [{ role, ...stop }] : []));
  if (stops.length > 0) store.write(PATHS.panelFailure, { stops, at: timestamp(new Date()) });
  else store.retire(PATHS.panelFailure);
  const end = new Map(ends.map(({ role, stop }) => [role, stop]));
  recordBudgetStops(session, "panel", end);
  return end;
}

/** For requests that are carried by hand: every shard, read or not, so that each keeps its number as replies come in. */
export function reviewQuestions(briefed: Briefed, only?: Role): Numbered<Review>[] {
  const { store, desk, settings } = briefed;
  const cut = shardCutter(briefed);
  const budget = panelBudget(store.records.plan, settings, sharedTokens(desk));
  return seatsOf(store.records.plan)
    .filter(({ role }) => role === (only ?? role))
    .flatMap(({ role, seat }) =>
      numbered(cut(Math.min(budget, modelBudget(desk, seat))).map((shard) => reviewQuestion(desk, role, seat, shard))),
    );
}
