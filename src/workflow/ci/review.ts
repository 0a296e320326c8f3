import { messageOf } from "../../domain/errors.js";
import { addSummary, inActions, setOutputs, workflowCommands } from "../../hosts/github/actions.js";
import type { Block } from "../../reports/document.js";
import { RunStore } from "../../store/run-store.js";
import { createRedactor } from "../../system/secrets/redact.js";
import type { Host } from "../host.js";
import type { Publication } from "../publish.js";
import { jobSummary, OUTCOME_CODES, type Outcome, outcomeDocument, remarksOn, stopFor } from "./outcome.js";
import { asPublished, publishOutcome, refusalsIn } from "./publish.js";
import { writeReports, writeStopReport } from "./report-files.js";
import { type ReviewJobOptions, reviewInJob } from "./review-job.js";

export interface CiReviewOptions extends ReviewJobOptions {
  /** `fail` lets a BLOCKED change through. Anything else acts as `blocked`. */
  failOn?: string;
  publish?: boolean;
}

export interface CiReviewResult {
  outcome: Outcome;
  /** What the job exits with. */
  exitCode: number;
  warnings: string[];
  publication: Publication | null;
  document: Block[];
  /** Lines for the runner to read in the log. Empty outside GitHub Actions. */
  commands: string;
}

/** What a program gets of it. */
export type ReviewJobResult = Outcome & Pick<CiReviewResult, "warnings" | "publication"> & { exit_code: number };

export function jobResult({ outcome, exitCode, warnings, publication }: CiReviewResult): ReviewJobResult {
  return { ...outcome, exit_code: exitCode, warnings, publication };
}

const TOLERATED =
  "The change is BLOCKED, not passed: the job succeeds only because of `--fail-on fail`. Read what is open before merging.";

/** A review that always ends with a verdict. Nothing that goes wrong in showing the verdict changes it. */
export async function ciReview(options: CiReviewOptions, host: Host): Promise<CiReviewResult> {
  const { env } = host;
  const redact = createRedactor(env);
  const warnings: string[] = [];
  async function attempt<T>(what: string, work: () => T | Promise<T>): Promise<T | null> {
    try {
      return await work();
    } catch (error) {
      warnings.push(await redact(`${what} failed, which does not change the verdict. ${messageOf(error)}`));
      return null;
    }
  }

  const reviewed = await reviewInJob(options, host).catch((error) => stopFor(error, redact));
  const publication = options.publish
    ? await attempt("Publishing", () => publishOutcome(reviewed, options.request, host))
    : null;
  const outcome = publication && reviewed.run_dir !== null ? asPublished(reviewed, publication) : reviewed;
  const { verdict, run_dir: run } = outcome;
  const failOn = options.failOn?.toLowerCase() ?? "blocked";
  const isTolerated = verdict === "BLOCKED" && failOn === "fail";
  if (isTolerated) warnings.unshift(TOLERATED);
  if (!["fail", "blocked"].includes(failOn))
    warnings.push(`--fail-on is fail or blocked, so ${failOn} acts as blocked.`);
  if (publication) warnings.push(...refusalsIn(publication));

  const summary = () => jobSummary(outcomeDocument(outcome, warnings));
  const outputs = { verdict, "exit-code": String(OUTCOME_CODES[verdict]), "run-dir": run ?? "" };
  await attempt("Setting the outputs", () => setOutputs(env, outputs));
  const { reports } = options;
  if (reports) {
    await attempt("Writing the reports", () =>
      run ? writeReports(reports, run, host) : writeStopReport(reports, summary(), host),
    );
  }
  await attempt("Writing the job summary", () => addSummary(env, summary()));
  const records = run && inActions(env) ? await attempt("Reading the run", () => new RunStore(run).records) : null;

  return {
    outcome,
    exitCode: isTolerated ? 0 : OUTCOME_CODES[verdict],
    warnings,
    publication,
    document: outcomeDocument(outcome, warnings),
    commands: inActions(env) ? workflowCommands(remarksOn(outcome, warnings, isTolerated, records)) : "",
  };
}
