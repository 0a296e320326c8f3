// The CI job that holds the keys and gives the verdict.
import { relative, sep } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import { JOB_RESULTS } from "../../domain/records/gates.js";
import type { ChangeRequest } from "../../domain/request.js";
import { named } from "../../domain/text.js";
import { findPipeline } from "../../hosts/registry.js";
import { oneOf } from "../../policy/typed.js";
import { runRoot } from "../../store/run-root.js";
import type { Host } from "../host.js";
import { chooseSubject, requireWholeRequest } from "../intake/choose-subject.js";
import { redactorFor, requireRepository } from "../intake/intake.js";
import { type ReviewOptions, review } from "../review.js";
import type { ReviewResult } from "../steps/conclude.js";
import { prepareGates } from "../steps/gates.js";
import { prepareSeating } from "../steps/seat.js";
import { keysIn } from "./keys.js";
import { asCiJob, type BoundMatter } from "./plan.js";
import { reportFiles } from "./report-files.js";
import { fetchRequest } from "./request.js";
import { type Handover, prepareTakenInGates } from "./take-in.js";

export interface ReviewJobOptions extends Omit<ReviewOptions, "request"> {
  /** The folder that the gate jobs filled, and how the CI says that they ended. */
  gateRecords?: string;
  gateJobs?: string;
  /** The number of a request to read through the host's API, and the head that a maintainer has looked at. */
  request?: string;
  head?: string;
  /** The folder that will get the report files. */
  reports?: string;
}

const FORK_CURE =
  "This request comes from a fork, so its jobs get no keys. A maintainer who has read it starts the fork review, " +
  "which runs `adversarial-review ci review --request NUMBER --head SHA`.";

export async function reviewInJob(typed: ReviewJobOptions, caller: Host): Promise<ReviewResult> {
  const host = asCiJob(caller);
  const handover = readHandover(typed);
  const options = { ...typed, request: await fetchRequest(typed, host) };
  await requireWholeChange(options, host);
  const isFork = isForkJob(options.request, host);
  const hasKeys = keysIn(host.env).length > 0;
  const runsNoCode = handover !== null || options.request !== undefined || (isFork && hasKeys);
  return review(options, host, "review", {
    async prepareGates(matter) {
      requireUntouched(matter, [runRoot(matter.bound.repo.root, host.env), ...reportFiles(typed.reports, host)]);
      return runsNoCode ? prepareTakenInGates(matter, handover) : prepareGates(matter);
    },
    prepareSeating: isFork && !hasKeys ? () => refuseFork : prepareSeating,
    runsNoCode,
  });
}

function isForkJob(fetched: ChangeRequest | undefined, { env }: Host): boolean {
  return !fetched && findPipeline(env)?.pipeline.request?.from_fork === true;
}

async function refuseFork(): Promise<never> {
  throw new ReviewError("blocked", FORK_CURE);
}

function readHandover({ gateRecords, gateJobs }: ReviewJobOptions): Handover | null {
  if (!gateRecords && !gateJobs) return null;
  if (!gateRecords || !gateJobs) {
    const cure = `Give both: the folder that the gate jobs filled, and the CI's word on them (${JOB_RESULTS.join(", ")}).`;
    throw new ReviewError("usage", `--gate-records and --gate-jobs go together. ${cure}`);
  }
  return { folder: gateRecords, jobs: oneOf(JOB_RESULTS)({ name: "--gate-jobs", source: "cli", text: gateJobs }) };
}

async function requireWholeChange(options: ReviewOptions, host: Host): Promise<void> {
  const repo = await requireRepository(host);
  const chosen = await chooseSubject(repo, options, redactorFor(host)).catch((cause) => {
    // At a terminal an unknown ref is a slip of the hand. In CI it is a checkout that left the change unread.
    throw cause instanceof ReviewError && cause.code === "usage"
      ? new ReviewError("blocked", cause.message, { cause })
      : cause;
  });
  if (options.range !== undefined) await requireWholeRequest(repo, chosen);
}

/** A file or a link that the change puts where this job writes could pose as a record, or redirect the writing. */
function requireUntouched({ bound: { repo, change } }: BoundMatter, places: string[]): void {
  const asFolder = (path: string) => `${path.toLowerCase()}/`;
  const folders = places.map((place) => asFolder(relative(repo.root, place).replaceAll(sep, "/")));
  const isInTheWay = (path: string) => folders.some((folder) => folder.startsWith(path) || path.startsWith(folder));
  const paths = change.files.filter(({ path, after }) => after && isInTheWay(asFolder(path))).map(({ path }) => path);
  if (paths.length === 0) return;
  const cure = "Take that out of the change, or move AR_RUN_DIR and --reports out of the checkout.";
  throw new ReviewError("blocked", `The change holds ${named(paths)}, where this job writes its results. ${cure}`);
}
