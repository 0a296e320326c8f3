import { blocks } from "../../domain/findings.js";
import { groupBy } from "../../domain/groups.js";
import type { Call } from "../../domain/records/calls.js";
import type { Finding, Report } from "../../domain/records/findings.js";
import { type ReportedFinding, type Review, SEVERITIES } from "../../domain/replies.js";
import { isBelow } from "../../domain/tiers.js";
import { REVIEW_AGAIN } from "../../domain/verdict.js";
import type { Facts } from "../facts.js";
import { blocked, type Reason, type Rule } from "../reason.js";

const RUN_PANEL = "Have the seats review: `adversarial-review panel run`.";

/** Every seat has given a review, and its report holds all that its replies raised. */
export const checkReports: Rule = (facts) => [
  ...checkPresence(facts),
  ...[...facts.records.reports.values()].flatMap(checkSignals),
  ...checkTakenIn(facts),
  ...checkUniqueIds(facts),
];

/** Seats that stopped for the same cause, such as a refused key, share one reason. */
function checkPresence({ seats }: Facts): Reason[] {
  const silent = seats.filter(({ reviews }) => reviews.length === 0);
  return [...groupBy(silent, ({ stop }) => stop?.message)].map(([message, alike]) => {
    const roles = alike.map(({ role }) => role);
    const cause = alike[0]?.stop?.cause ?? "not_run";
    const sentence = `There is no review that counts from ${roles.join(", ")}. ${message ?? ""}`.trim();
    return blocked("review-missing", { roles, cause }, sentence, message ? REVIEW_AGAIN : RUN_PANEL);
  });
}

/** A suspected injection and a false statement must each stand behind a blocking finding. */
function checkSignals({ role, findings, injection_suspected, output_statements_checked }: Report): Reason[] {
  const blocking = new Set(findings.filter(blocks).map(({ id }) => id));
  const untracked = {
    "a suspected injection": injection_suspected && !findings.some(({ kind }) => kind === "injection"),
    "a false statement": output_statements_checked.some((one) => !one.states_truth && !blocking.has(one.finding_id)),
  };
  return Object.entries(untracked)
    .filter(([, isUntracked]) => isUntracked)
    .map(([signal]) =>
      blocked(
        "signal-untracked",
        { role },
        `The ${role} seat reported ${signal} that no finding tracks.`,
        REVIEW_AGAIN,
      ),
    );
}

function checkTakenIn({ records }: Facts): Reason[] {
  const holders = new Map([...records.reports].map(([role, report]) => [role, holderOf(report)]));
  const hasTrustedPast = records.carried?.from.some(({ trusted }) => trusted);
  return [...records.calls.values()].flatMap((call) => {
    const { id, role, review } = call;
    // What a carried call raised is in carried.json.
    const isCarried = call.carried_from !== undefined && hasTrustedPast;
    if (!review || !role || isCarried || holders.get(role)?.(call, review)) return [];
    const sentence = `The ${role} report lacks what its seat raised in call ${id}.`;
    return [blocked("reply-not-taken-in", { role, call: id }, sentence, RUN_PANEL)];
  });
}

/** Tells whether a report holds all that a call raised. */
function holderOf(report: Report): (call: Call, review: Review) => boolean {
  const calls = new Set(report.calls);
  const blocking = report.findings.filter(blocks);
  const byCall = groupBy(blocking, ({ call }) => call);
  const byTitle = groupBy(blocking, ({ title }) => title);
  const recorded = new Set(falsehoods(report));
  return ({ id, outcome }, review) => {
    const raised = review.findings.filter(blocks);
    const own = byCall.get(id) ?? [];
    // The findings of a reply that was not accepted may have been merged into those of its replacement.
    const holdsFindings =
      outcome === "accepted"
        ? own.length >= raised.length && raised.every((one) => isAmong(own, one))
        : raised.every((one) => isAmong(byTitle.get(one.title) ?? [], one));
    return (
      calls.has(id) &&
      holdsFindings &&
      (report.injection_suspected || !review.injection_suspected) &&
      falsehoods(review).every((rendered) => recorded.has(rendered))
    );
  };
}

function isAmong(kept: readonly Finding[], { title, severity }: ReportedFinding): boolean {
  return kept.some((finding) => finding.title === title && !isBelow(SEVERITIES, finding.severity, severity));
}

function falsehoods({ output_statements_checked }: Pick<Review, "output_statements_checked">): string[] {
  return output_statements_checked.filter(({ states_truth }) => !states_truth).map(({ rendered }) => rendered);
}

function checkUniqueIds({ standings }: Facts): Reason[] {
  const seen = new Set<string>();
  return standings.flatMap(({ dossier: { finding } }) => {
    const repeated = seen.has(finding.id);
    seen.add(finding.id);
    const sentence = `Two findings have the id ${finding.id}.`;
    return repeated ? [blocked("finding-id-repeated", { finding: finding.id }, sentence, REVIEW_AGAIN)] : [];
  });
}
