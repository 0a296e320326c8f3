// What a review job tells the code host, and what its reader must hear of that.
import { worstStatus } from "../../domain/records/gates.js";
import { findPipeline } from "../../hosts/registry.js";
import { whyUnreachable, withCodeHost } from "../code-host.js";
import type { Host } from "../host.js";
import { type Publication, publish } from "../publish.js";
import type { ReviewResult } from "../steps/conclude.js";
import type { Outcome } from "./outcome.js";

/** `pr` is the request that `--request` names. Null when there is no run to show. */
export async function publishOutcome(
  outcome: Outcome,
  pr: string | undefined,
  host: Host,
): Promise<Publication | null> {
  if (outcome.run_dir !== null) return publish({ run: outcome.run_dir, pr }, host);
  // Under --request the job's own request, if it has one, may be another.
  if (!pr) await publishStop(outcome, host);
  return null;
}

/** With no run there is nothing to show, but a success that an earlier job gave the request's head must not stand. */
async function publishStop({ verdict }: Outcome, host: Host): Promise<void> {
  const { request, url = null } = findPipeline(host.env)?.pipeline ?? {};
  if (!request || whyUnreachable(host)) return;
  const status = {
    verdict: "BLOCKED",
    description: `${verdict}: the change was not reviewed`,
    targetUrl: url,
  } as const;
  await withCodeHost(host, {}, (api) => api.setStatus(request.head_commit, status));
}

/**
 * The job is often the check itself, so it may not end better than the request is shown: the request may have been
 * given another base while the review ran.
 */
export function asPublished(result: ReviewResult, { verdict, notes }: Publication): ReviewResult {
  if (verdict === "PASS" || worstStatus([result.verdict, verdict]) === result.verdict) return result;
  const reason = [`The run's ${result.verdict} does not count for the request as it now stands.`, ...notes].join(" ");
  return {
    ...result,
    verdict,
    reasons: [reason, ...result.reasons],
    reason_codes: [{ code: "verdict-outdated", effect: verdict }, ...result.reason_codes],
    next_steps: ["Review the request again, in a new pipeline."],
  };
}

export function refusalsIn({ steps }: Publication): string[] {
  const refusals = new Set(steps.flatMap(({ error }) => error ?? []));
  return [...refusals].map((error) => `Not everything was published, which does not change the verdict. ${error}`);
}
