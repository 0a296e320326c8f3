import { isBlank } from "../../domain/basics.js";
import { sharesFamily } from "../../domain/lineage.js";
import type { PanelPlan } from "../../domain/records/plan.js";
import { named } from "../../domain/text.js";
import { MIN_DEGRADED_SEATS, type Role, TIER_RULES, type Tier } from "../../domain/tiers.js";
import { REVIEW_AGAIN } from "../../domain/verdict.js";
import type { Facts } from "../facts.js";
import { blocked, type Reason, type Rule } from "../reason.js";
import type { SeatState } from "../seat-states.js";

const ASSIGN = "Seat the panel: `adversarial-review panel assign`.";

/** Each role of the tier has a seat, and each seat is independent of the authors and of the other seats. */
export const checkSeats: Rule = (facts) => {
  const { plan, panelFailure } = facts.records;
  if (plan) return [...checkRoles(facts), ...facts.seats.flatMap((seat) => checkIndependence(seat, facts))];
  const stop = panelFailure?.stops[0];
  return stop
    ? [blocked("panel-unseated", { cause: stop.cause }, `No panel could be seated. ${stop.message}`, REVIEW_AGAIN)]
    : [blocked("panel-unseated", { cause: "not_assigned" }, "No panel has been seated.", ASSIGN)];
};

function checkRoles({ records, tier, seats }: Facts): Reason[] {
  const roles = TIER_RULES[tier].roles.filter((role) => !seats.some((seat) => seat.role === role));
  if (roles.length === 0 || isSmallerPanelAccepted(records.plan?.degraded, tier, roles)) return [];
  const sentence = `A ${tier} review needs a seat for ${named(roles)}, unless a named person accepts a smaller panel.`;
  return [blocked("role-unfilled", { roles }, sentence, ASSIGN)];
}

export function isSmallerPanelAccepted(
  degraded: PanelPlan["degraded"] | undefined,
  tier: Tier,
  missing: Role[],
): boolean {
  if (!degraded || isBlank(degraded.authorized_by)) return false;
  const seats = TIER_RULES[tier].roles.length - missing.length;
  return seats >= MIN_DEGRADED_SEATS && missing.every((role) => degraded.missing_roles.includes(role));
}

function checkIndependence(
  { role, seat: { model }, families }: SeatState,
  { authors, policy, seats }: Facts,
): Reason[] {
  const allowed = policy.allow_families ?? [];
  const twin = seats.find((other) => sharesFamily(other.families, families));
  const faults: Record<string, string | false> = {
    "seat-lineage-unknown": families.length === 0 && "is of unknown lineage",
    "seat-is-author": sharesFamily(families, authors) && "is of a family that wrote the change",
    "seat-shares-family": twin !== undefined && twin.role !== role && `shares a family with the ${twin.role} seat`,
    "seat-not-allowed":
      allowed.length > 0 && families.some((family) => !allowed.includes(family)) && "is outside allow_families",
  };
  return Object.entries(faults).flatMap(([code, fault]) =>
    fault ? [blocked(code, { role, model }, `The ${role} seat (${model}) ${fault}.`, ASSIGN)] : [],
  );
}
