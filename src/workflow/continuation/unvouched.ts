// What an earlier run holds against the change beyond what a trusted key vouches for.
import { openDossier } from "../../domain/findings.js";
import type { RunRecords } from "../../domain/layout.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Finding } from "../../domain/records/findings.js";
import { type ReportedFinding, SEVERITIES } from "../../domain/replies.js";
import { isBelow, type Role } from "../../domain/tiers.js";
import type { FindingSummary } from "../../domain/verdict.js";
import { blockingClaims } from "../../panel/rounds/claims.js";
import { isAtPlace } from "../../panel/rounds/report.js";
import { distrust } from "../../triage/carry.js";
import { standingsIn } from "../runs/workspace.js";
import type { EarlierRun } from "./earlier-runs.js";

/** The ids of the calls whose findings are in their seat's report. A run that was cut short can hold others. */
export function reportedCalls({ reports }: RunRecords): Set<string> {
  return new Set([...reports.values()].flatMap(({ calls }) => calls));
}

/** Any record may have been edited, so the reports, the calls and the signed verdict each add what the others lack. */
export function unvouchedDossiers({ id: run_id, store: { records }, trusted, signedFindings }: EarlierRun): Dossier[] {
  const tree = (records.run ?? records.change)?.subject?.tree ?? null;
  const reported = standingsIn(records)
    .flatMap(distrust)
    .map((dossier) => (dossier.origin.run_id ? dossier : { ...dossier, origin: { ...dossier.origin, run_id, tree } }));
  const salvage = (claim: Claim, role: Role, id: string): Dossier =>
    openDossier({ quote: "", ...claim, id: "", anchor: { place: "unquoted", side: "new", code: "" } }, role, {
      run_id,
      id,
      tree,
    });
  const vouched = trusted && reportedCalls(trusted);
  const called = [...records.calls.values()].flatMap(({ id: call, role, model, review, carried_from }) =>
    review && role && !carried_from && !vouched?.has(call)
      ? blockingClaims(review).map((claim, at) => salvage({ ...claim, model, call }, role, `${call}#${at + 1}`))
      : [],
  );
  const signed = signedFindings
    .filter(({ blocking, raised_in }) => blocking && raised_in === run_id)
    .map((summary) => salvage(claimOf(summary), summary.role, `verdict#${summary.id}`));
  return withUnlisted(withUnlisted(reported, called), signed);
}

type Claim = ReportedFinding & Pick<Finding, "kind" | "model" | "call">;

function claimOf({ id, kind, model, title, severity, file, line, evidence, scenario, fix }: FindingSummary): Claim {
  const unrecorded = { call: "", confidence: 1, reproduction: [], regression_test: "" };
  return {
    id,
    kind,
    model,
    title,
    severity,
    file,
    line,
    evidence,
    scenario,
    fix,
    release_blocking: true,
    ...unrecorded,
  };
}

function withUnlisted(listed: Dossier[], others: Dossier[]): Dossier[] {
  const isListed = (other: Finding): boolean =>
    listed.some(
      ({ finding }) =>
        finding.title === other.title &&
        // Grounding may have moved a finding from the place that its own call gave.
        ((other.call !== "" && finding.call === other.call) || isAtPlace(finding, other)) &&
        !isBelow(SEVERITIES, finding.severity, other.severity),
    );
  return [...listed, ...others.filter(({ finding }) => !isListed(finding))];
}
