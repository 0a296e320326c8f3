import { isBlank, sortedSet } from "../domain/basics.js";
import { Readings } from "../domain/coverage.js";
import { PATHS } from "../domain/layout.js";
import { familiesOf, isSameModel } from "../domain/lineage.js";
import type { Call, PanelFailure } from "../domain/records/calls.js";
import { type Seat, seatsOf } from "../domain/records/plan.js";
import type { Role } from "../domain/tiers.js";
import type { Terms } from "./terms.js";
import { hasLookups, isStored } from "./voices.js";

export interface SeatState {
  role: Role;
  seat: Seat;
  /** From the model's id, widened by its other name and the plan's labels. Empty when the id shows no lineage. */
  families: string[];
  /** The calls in which this seat's model gave a whole review of what it was shown. */
  reviews: Call[];
  readings: Readings;
  /** Why it did not finish, if the run says. */
  stop: PanelFailure["stops"][number] | undefined;
}

export function seatStates({ records, policy }: Terms): SeatState[] {
  return seatsOf(records.plan).map(({ role, seat }) => {
    const derived = familiesOf(seat.model, policy.families);
    const labelled = [seat.family, ...seat.families, ...familiesOf(seat.canonical_slug ?? "", policy.families)];
    const report = records.reports.get(role);
    const isReview = ({ phase, outcome, model, served_model, reading, review, ...call }: Call): boolean =>
      phase === "panel" &&
      outcome === "accepted" &&
      call.role === role &&
      model === seat.model &&
      review?.areas_reviewed.some((area) => !isBlank(area)) === true &&
      (served_model === null || isSameModel(seat, served_model)) &&
      isStored(reading.context_sha256, records) &&
      hasLookups(reading, records) &&
      reading.notes_sha256 === (records.hashes.get(PATHS.notes) ?? null);
    const reviews = (report?.calls ?? []).flatMap((id) => records.calls.get(id) ?? []).filter(isReview);
    return {
      role,
      seat,
      families: derived.length === 0 ? [] : sortedSet([...derived, ...labelled]),
      reviews,
      readings: new Readings(reviews.map(({ reading }) => reading)),
      stop: records.panelFailure?.stops.find((stop) => (stop.role ?? role) === role),
    };
  });
}
