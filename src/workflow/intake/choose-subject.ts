// Settles which code is under review, and whether it is a pull or merge request.
import { findObject, requireObject } from "../../change/refs.js";
import type { Repository } from "../../change/repository.js";
import { findTarget, locateRequest, missingTarget } from "../../change/request.js";
import { isAncestor, resolveSubject } from "../../change/subject.js";
import type { Change, Subject } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import type { ChangeRequest } from "../../domain/request.js";
import { findBranches, findPipeline } from "../../hosts/registry.js";
import { type Redact, redactDeep } from "../../system/secrets/redact.js";

export interface SubjectOptions {
  /** `BASE...HEAD`, `BASE..HEAD` or `BASE`. Without it: the request, else the working tree against the default branch. */
  range?: string;
  /** @internal A request whose commits this clone has, checked out or not. Without it, the one that the CI job is for. */
  request?: ChangeRequest;
}

export type Chosen = Pick<Change, "subject" | "request">;

type Target = Pick<ChangeRequest, "base_branch" | "base_commit">;

/** The request comes back redacted, so that a step which reopens the run reads what the first one read. */
export async function chooseSubject(repo: Repository, options: SubjectOptions, redact: Redact): Promise<Chosen> {
  const { subject, request } = await (options.request
    ? forGivenRequest(repo, options.range, options.request)
    : forThisJob(repo, options.range));
  return { subject, request: request && (await redacted(request, redact)) };
}

/**
 * For a job whose success lets a whole request merge. A range that starts inside the request would leave code unread
 * and take its rules from the request, and only a clone that has the target can tell.
 */
export async function requireWholeRequest(repo: Repository, { subject, request }: Chosen): Promise<void> {
  const { target, targetTip } = findBranches(repo.env);
  const ofJob = request ?? findPipeline(repo.env)?.pipeline.request;
  const wanted = ofJob ?? (target && { base_branch: target, base_commit: null });
  if (!wanted) return;
  const base = await requireTarget(repo, wanted, targetTip);
  // A job that was handed the names of the branches alone has only its checkout to say where the request ends.
  const isWhole = ofJob
    ? request !== undefined
    : subject.head_commit === (await findObject(repo, "HEAD", "commit")) &&
      (await isAncestor(repo, subject.merge_base, base));
  if (!isWhole) throw new ReviewError("blocked", notWhole(wanted));
}

async function forGivenRequest(repo: Repository, range: string | undefined, request: ChangeRequest): Promise<Chosen> {
  const target = range === undefined ? null : await requireTarget(repo, request);
  const { subject, isRequest } = await locateRequest(repo, range, request, { head: request.head_commit });
  if (!isRequest) throw new ReviewError("usage", notWhole(request));
  return { subject: await ruledBy(repo, target, subject), request };
}

async function forThisJob(repo: Repository, range: string | undefined): Promise<Chosen> {
  const { request, commit, knownBase, vouchesForCommit } = findPipeline(repo.env)?.pipeline ?? {};
  if (!request) return { subject: await withoutRequest(repo, range) };
  const { targetTip } = findBranches(repo.env);
  const bearings = { head: "HEAD", targetTip, knownBase, vouchedFor: vouchesForCommit ? commit : undefined };
  const { subject, isRequest } = await locateRequest(repo, range, request, bearings);
  if (range === undefined) {
    if (!isRequest) throw notCheckedOut(request, subject);
    return { subject, request };
  }
  if (!isRequest) return { subject };
  return { subject: await ruledBy(repo, await findTarget(repo, request, targetTip), subject), request };
}

async function withoutRequest(repo: Repository, range: string | undefined): Promise<Subject> {
  const { source, target, targetTip } = findBranches(repo.env);
  if (!target || range !== undefined) return resolveSubject(repo, range, { branch: source });
  const base = await requireTarget(repo, { base_branch: target, base_commit: null }, targetTip);
  return resolveSubject(repo, range, { base, branch: source });
}

async function requireTarget(repo: Repository, wanted: Target, tip?: string): Promise<string> {
  const target = await findTarget(repo, wanted, tip);
  if (target) return target;
  throw missingTarget(repo, wanted);
}

/** A range may start at an old commit of the target. Were the rules read there, branching early would pick them. */
async function ruledBy(repo: Repository, target: string | null, subject: Subject): Promise<Subject> {
  if (!target) return subject;
  return { ...subject, base_ref: target, base_commit: await requireObject(repo, target, "commit") };
}

async function redacted(request: ChangeRequest, redact: Redact): Promise<ChangeRequest> {
  const { title, description, author, source_branch } = request;
  return { ...request, ...(await redactDeep({ title, description, author, source_branch }, redact)) };
}

function notCheckedOut({ number, head_commit }: ChangeRequest, subject: Subject): ReviewError {
  const fact =
    `This job is for a request at ${head_commit.slice(0, 12)}, but the checkout is ${subject.head_commit.slice(0, 12)}, ` +
    "which is neither that commit nor a test merge of it (pull_request_target checks out the default branch).";
  const read = number === null ? "Check it out" : `Read it with \`adversarial-review ci review --request ${number}\``;
  return new ReviewError("blocked", `${fact} ${read}, or give \`review\` a range to review other code.`);
}

function notWhole({ base_branch }: Target): string {
  return `The range is not the whole request, which runs from ${base_branch} to its newest commit. Leave the range out.`;
}
