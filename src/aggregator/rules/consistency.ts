import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../../domain/basics.js";
import type { RunRecord } from "../../domain/records/run.js";
import { tierOfPaths } from "../../domain/scope.js";
import { isBelow, TIERS } from "../../domain/tiers.js";
import { REVIEW_AGAIN } from "../../domain/verdict.js";
import type { Facts } from "../facts.js";
import { blocked, type Rule } from "../reason.js";

/** The records agree on the tier, the policy and the code, so that editing one of them gains nothing. */
export const checkConsistency: Rule = (facts) => {
  const { run } = facts.records;
  if (!run) return [];
  const agreement = {
    tier: agreesOnTier(run, facts),
    "rebuttal policy": run.rebuttal_policy === run.settings.rebuttal_policy.value,
    policy: agreesOnPolicy(run, facts),
    subject: agreesOnSubject(run, facts),
  };
  return Object.entries(agreement)
    .filter(([, agrees]) => !agrees)
    .map(([about]) =>
      blocked("records-disagree", { about }, `The run's records disagree on its ${about}.`, REVIEW_AGAIN),
    );
};

function agreesOnTier(run: RunRecord, { records, policy }: Facts): boolean {
  const { value, source } = run.settings.risk;
  const stated = [value, records.gatePlan?.tier, records.plan?.risk, source === "policy" ? policy.risk : undefined];
  const paths = records.change?.files.flatMap(({ path, old_path }) => [path, old_path ?? path]) ?? [];
  const raisedByPath = isBelow(TIERS, run.risk, tierOfPaths(policy, paths) ?? run.risk);
  return stated.every((tier) => tier === undefined || tier === run.risk) && !raisedByPath;
}

function agreesOnPolicy(run: RunRecord, { records: { snapshot } }: Facts): boolean {
  return !snapshot || (snapshot.sha256 === run.policy?.sha256 && snapshot.sha256 === sha256(snapshot.text));
}

function agreesOnSubject(run: RunRecord, { records: { change } }: Facts): boolean {
  return !change || (change.files.length > 0 && isDeepStrictEqual(change.subject, run.subject));
}
