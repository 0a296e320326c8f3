import { isBlank } from "../../domain/basics.js";
import { isHigh } from "../../domain/findings.js";
import { familiesOf, sharesFamily } from "../../domain/lineage.js";
import { named } from "../../domain/text.js";
import { REBUTTAL_POLICIES, type RebuttalPolicy, TIER_RULES } from "../../domain/tiers.js";
import { isSmallerPanelAccepted } from "../rules/seats.js";
import { type BareReason, blocked } from "./reason.js";
import { keyOf, type Records, type Seat } from "./records.js";

/** Each role of the tier has an independent seat, which reviewed, answered the others and left no signal untracked. */
export function checkPanel(records: Records): BareReason[] {
  if (!records.plan) return [blocked("panel-unseated", { cause: "not_assigned" }, "No panel has been seated.")];
  return [checkRoles, checkIndependence, checkReviews, checkRebuttals, checkSignals].flatMap((rule) => rule(records));
}

function checkRoles({ tier, plan }: Records): BareReason[] {
  const roles = TIER_RULES[tier].roles.filter((role) => !plan?.roles[role]);
  const authorized = plan?.degraded ? isSmallerPanelAccepted(plan.degraded, tier, roles) : roles.length === 0;
  const sentence = `A ${tier} review needs a seat for ${named(roles) || "each role"}, unless a named person accepts a smaller panel.`;
  return authorized ? [] : [blocked("role-unfilled", { roles }, sentence)];
}

function checkIndependence({ seats, authors, reports }: Records): BareReason[] {
  return seats.flatMap(({ role, model, families }) => {
    const twin = seats.find((other) => sharesFamily(other.families, families));
    // A reply that was handed in keeps the name that its writer gave.
    const answeredBy = familiesOf(reports.get(role)?.model_id ?? "");
    const faults: Record<string, string | false> = {
      "seat-lineage-unknown": families.length === 0 && "is of unknown lineage",
      "seat-is-author":
        sharesFamily([...families, ...answeredBy], authors) && "was filled by a family that wrote the change",
      "seat-shares-family": twin !== undefined && twin.role !== role && `shares a family with the ${twin.role} seat`,
    };
    return Object.entries(faults).flatMap(([code, fault]) =>
      fault ? [blocked(code, { role, model }, `The ${role} seat (${model}) ${fault}.`)] : [],
    );
  });
}

export function hasReviewed({ role }: Seat, { reports }: Records): boolean {
  const report = reports.get(role);
  return report?.role === role && report.areas_reviewed.some((area) => !isBlank(area));
}

function checkReviews(records: Records): BareReason[] {
  const roles = records.seats.filter((seat) => !hasReviewed(seat, records)).map(({ role }) => role);
  const sentence = `There is no review that counts from ${named(roles)}.`;
  return roles.length > 0 ? [blocked("review-missing", { roles, cause: "not_run" }, sentence)] : [];
}

export function rebuttalPolicyOf(stated: unknown): RebuttalPolicy {
  return REBUTTAL_POLICIES.find((policy) => policy === stated) ?? "contention";
}

export function isRebuttalRequired({ tier, run, findings }: Records): boolean {
  const isInScope = TIER_RULES[tier].rebuttalUnder.includes(rebuttalPolicyOf(run?.rebuttal_policy));
  return isInScope && findings.some(({ severity }) => isHigh(severity));
}

function checkRebuttals(records: Records): BareReason[] {
  if (!isRebuttalRequired(records)) return [];
  return records.seats.flatMap(({ role }) => {
    const rebuttal = records.rebuttals.get(role);
    const answered = new Set(rebuttal?.responses.map(({ finding_id }) => keyOf(finding_id)));
    const findings = records.findings
      .filter((finding) => isHigh(finding.severity) && finding.role !== role && !answered.has(finding.key))
      .map(({ id }) => id);
    const sentence = `The ${role} seat has no rebuttal on record for ${named(findings) || "the round"}.`;
    return rebuttal && findings.length === 0 ? [] : [blocked("rebuttal-missing", { role, findings }, sentence)];
  });
}

export const collapse = (text: string): string => text.trim().replace(/\s+/g, " ");

function checkSignals({ reports, validations }: Records): BareReason[] {
  const decided = [...validations.values()].filter(({ classification }) => classification !== "unresolved");
  return [...reports].flatMap(([role, report]) => {
    const isTracked = (key: string, rendered: string): boolean =>
      key.startsWith(`${role}-`) &&
      report.findings.some(({ id }) => keyOf(id) === key) &&
      decided.some(
        ({ finding_ids, output_statements_confirmed: confirmed }) =>
          finding_ids.includes(key) && confirmed?.map(collapse).includes(collapse(rendered)),
      );
    const signals = (report.output_statements_checked ?? [])
      .filter((one) => !one.states_truth && !isTracked(keyOf(one.finding_id ?? ""), one.rendered))
      .map(({ rendered }) => `a false statement that no decision lists in output_statements_confirmed: ${rendered}`);
    if (report.injection_suspected) signals.push("a suspected injection.");
    return signals.map((signal) => blocked("signal-untracked", { role }, `The ${role} seat reported ${signal}`));
  });
}
