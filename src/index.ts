/// <reference types="node" preserve="true" />
// The library. Each function is one of the program's commands, and returns what that command prints under --json.
import { type HostOptions, hosted, hostOf } from "./library/hosted.js";
import * as takes from "./library/options.js";
import * as aggregation from "./workflow/aggregate.js";
import * as concurring from "./workflow/audit/concur.js";
import * as gateSteps from "./workflow/audit/gates.js";
import * as ingesting from "./workflow/audit/ingest.js";
import * as starting from "./workflow/audit/init.js";
import * as panelSteps from "./workflow/audit/panel.js";
import * as gateJobs from "./workflow/ci/gate-job.js";
import * as ciPlans from "./workflow/ci/plan.js";
import * as ciReviews from "./workflow/ci/review.js";
import * as dryRuns from "./workflow/dry-run.js";
import { type EvidenceOptions, verifyEvidence } from "./workflow/evidence.js";
import * as doctoring from "./workflow/onboarding/doctor.js";
import * as settingUp from "./workflow/onboarding/setup.js";
import * as exporting from "./workflow/proofs/export.js";
import * as publishing from "./workflow/publish.js";
import * as reporting from "./workflow/report.js";
import * as reviews from "./workflow/review.js";
import * as scanning from "./workflow/scan.js";
import * as statuses from "./workflow/status.js";
import * as trending from "./workflow/trends.js";
import * as triaging from "./workflow/triage.js";
import * as digests from "./workflow/verification/digest-check.js";
import * as outside from "./workflow/verification/outside-signature.js";
import * as trust from "./workflow/verification/trust.js";
import * as verification from "./workflow/verify.js";

export type { Subject } from "./domain/change.js";
export { type ErrorCode, ReviewError } from "./domain/errors.js";
export type { ProgressEvent } from "./domain/progress.js";
export type { GatePlan, GateRecord } from "./domain/records/gates.js";
export type { PanelPlan } from "./domain/records/plan.js";
export type { Role, Tier } from "./domain/tiers.js";
export type {
  Caveat,
  FindingSummary,
  GateSummary,
  ProofSummary,
  ReasonCode,
  Verdict,
  VerdictName,
} from "./domain/verdict.js";
export type { HostOptions } from "./library/hosted.js";
export type { ConcurOptions, Concurred } from "./workflow/audit/concur.js";
export type { GatePlanOptions, GateRunOptions } from "./workflow/audit/gates.js";
export type { Ingested, IngestOptions } from "./workflow/audit/ingest.js";
export type { InitOptions, StartedRun } from "./workflow/audit/init.js";
export type { AssignOptions, RoundResult, RunPanelOptions } from "./workflow/audit/panel.js";
export type { Prepared, PreparedRequest } from "./workflow/audit/requests.js";
export type { CiGatesOptions, GateJobResult } from "./workflow/ci/gate-job.js";
export type { CiReviewOptions, ReviewJobResult } from "./workflow/ci/review.js";
export type { DryRun } from "./workflow/dry-run.js";
export type { EvidenceOptions } from "./workflow/evidence.js";
export type { Diagnosis } from "./workflow/onboarding/doctor.js";
export type { SetupOptions, SetupResult } from "./workflow/onboarding/setup.js";
export type { ExportedProof, ExportOptions } from "./workflow/proofs/export.js";
export type { Publication, PublishOptions } from "./workflow/publish.js";
export type { RenderedReport, ReportOptions } from "./workflow/report.js";
export type { ReviewOptions } from "./workflow/review.js";
export type { RunChoice } from "./workflow/runs/open-run.js";
export type { Scan, ScanOptions } from "./workflow/scan.js";
export type { Findings, Status } from "./workflow/status.js";
export type { ReviewResult } from "./workflow/steps/conclude.js";
export type { TrendsOptions, WrittenTrends } from "./workflow/trends.js";
export type { TriageOptions } from "./workflow/triage.js";
export type { DigestCheck } from "./workflow/verification/digest-check.js";
export type { OutsideSignatureResult } from "./workflow/verification/outside-signature.js";
export type { PublicKey } from "./workflow/verification/trust.js";
export type { Verification, VerifyOptions } from "./workflow/verify.js";

/** From a git change to a signed verdict. FAIL and BLOCKED are results; a `ReviewError` means no verdict. */
export const review = hosted(reviews.review, takes.REVIEW);

/** The seats, files and worst-case cost of a review, with no paid call. */
export const dryRun = hosted(dryRuns.dryRun, takes.REVIEW);

/** The `secrets` and `change-indicators` gates alone, or `trajectory` alone, with no key, network or run. */
export const scan = hosted(scanning.scan, takes.SCAN);

/** `evidence verify` and `evidence verify-run`. */
export const evidence = {
  verify: hosted((options: Omit<EvidenceOptions, "runId">, host) => verifyEvidence(options, host), takes.EVIDENCE),
  verifyRun: hosted(
    (options: EvidenceOptions & { runId: string }, host) => verifyEvidence(options, host),
    takes.EVIDENCE_RUN,
  ),
};

/** Where a run stands, and what to do next. */
export const status = hosted(statuses.status, takes.RUN);

/** A run's findings and hits. */
export const findings = hosted(statuses.findings, takes.RUN);

/** `findings --export`: writes a finding's proof as a regression test, to a new file. */
export const exportProof = hosted(exporting.exportProof, takes.EXPORT);

/** Records a person's decision on a finding, then aggregates and signs again. */
export const triage = hosted(triaging.triage, takes.TRIAGE);

/** A run as HTML, Markdown, SARIF, Code Quality or JUnit. */
export const report = hosted(reporting.report, takes.REPORT);

/** Sums up a folder of runs as trends.html and trends.json. */
export const trends = hosted(trending.trends, takes.TRENDS);

/** Shows a run on its pull or merge request. */
export const publish = hosted(publishing.publish, takes.PUBLISH);

/** The `ci` commands: the jobs of a pipeline. */
export const ci = {
  plan: hosted(ciPlans.ciPlan, takes.INTAKE),
  gates: hosted(gateJobs.ciGates, takes.CI_GATES),
  review: hosted(
    async (options: ciReviews.CiReviewOptions, host) => ciReviews.jobResult(await ciReviews.ciReview(options, host)),
    takes.CI_REVIEW,
  ),
};

/** The `panel` commands: a review, one step at a time. */
export const panel = {
  init: hosted(starting.init, takes.INIT),
  assign: hosted(panelSteps.assign, takes.ASSIGN),
  run: hosted(panelSteps.runPanel, takes.RUN_PANEL),
  prepare: hosted(panelSteps.prepare, takes.PREPARE),
  ingest: hosted(ingesting.ingest, takes.INGEST),
  rebuttal: hosted(panelSteps.rebuttal, takes.REBUTTAL),
  concur: hosted(concurring.concur, takes.CONCUR),
};

/** The `gate` commands. */
export const gate = {
  plan: hosted(gateSteps.planGateStep, takes.GATE_PLAN),
  run: hosted(gateSteps.runGateStep, takes.GATE_RUN),
  record: hosted(gateSteps.recordGateStep, takes.GATE_RECORD),
};

/** Computes a run's verdict from its records, and writes and signs it. */
export const aggregate = hosted(aggregation.aggregateRun, takes.RUN);

/** `aggregate --check-digest`, `--sign` and `--verify-signature`. */
export const checkDigest = hosted(digests.checkDigest, takes.RUN);
export const signOutside = hosted(outside.signOutside, takes.RUN);
export const verifyOutside = hosted(outside.verifyOutside, takes.RUN);

/** Writes a policy for a repository from what it detects. */
export const setup = hosted(settingUp.setup, takes.SETUP);

/** Checks git, keys, router, families and tools, with no paid call. */
export const doctor = hosted(doctoring.doctor, {});

/** Checks a run's signature, digest and verdict. */
export const verify = hosted(verification.verify, takes.VERIFY);

/** The public key that verifies this user's verdicts. */
export function publicKey(options: HostOptions = {}): trust.PublicKey {
  return trust.publicKey(hostOf(options));
}
