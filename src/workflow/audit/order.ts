// A step that comes out of order names the one to run first.
import { ReviewError } from "../../domain/errors.js";
import { seatsOf } from "../../domain/records/plan.js";
import type { Workspace } from "../runs/workspace.js";

export function outOfOrder(what: string, first: string): ReviewError {
  return new ReviewError("usage", `${what} Run \`adversarial-review ${first}\` first.`);
}

export function requireSeats({ store }: Workspace): ReturnType<typeof seatsOf> {
  if (!store.records.plan) throw outOfOrder("No panel is seated.", "panel assign");
  return seatsOf(store.records.plan);
}

export function requireReviews(workspace: Workspace): void {
  const { reports } = workspace.store.records;
  if (requireSeats(workspace).some(({ role }) => reports.has(role))) return;
  throw outOfOrder("No seat has given a review.", "panel run`, or `panel prepare` and `panel ingest");
}
