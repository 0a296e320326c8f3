// Settles which code is under review, and whether it is a pull or merge request.
import type { Repository } from "../change/repository.js";
import { findTarget, locateRequest, missingTarget } from "../change/request.js";
import { resolveSubject } from "../change/subject.js";
import type { Change, Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import type { ChangeRequest } from "../domain/request.js";
import { findBranches, findPipeline } from "../hosts/registry.js";
import { type Redact, redactDeep } from "../system/secrets/redact.js";

export interface SubjectOptions {
  /** `BASE...HEAD`, `BASE..HEAD` or `BASE`. Without it: the request, else the working tree against the default branch. */
  range?: string;
  /** A request whose commits this clone has, checked out or not. Without it, the one that the CI job is for. */
  request?: ChangeRequest;
}

export type Chosen = Pick<Change, "subject" | "request">;

/** The request comes back redacted, so that a step which reopens the run reads what the first one read. */
export async function chooseSubject(repo: Repository, options: SubjectOptions, redact: Redact): Promise<Chosen> {
  const { subject, request } = await (options.request
    ? forGivenRequest(repo, options.range, options.request)
    : forThisJob(repo, options.range));
  return { subject, request: request && (await redacted(request, redact)) };
}

async function forGivenRequest(repo: Repository, range: string | undefined, request: ChangeRequest): Promise<Chosen> {
  const { subject, isRequest } = await locateRequest(repo, range, request, { head: request.head_commit });
  if (!isRequest) throw new ReviewError("usage", notWhole(request));
  return { subject, request };
}

async function forThisJob(repo: Repository, range: string | undefined): Promise<Chosen> {
  const { request, commit, knownBase, vouchesForCommit } = findPipeline(repo.env)?.pipeline ?? {};
  if (!request) return { subject: await withoutRequest(repo, range) };
  const { subject, isRequest } = await locateRequest(repo, range, request, {
    head: "HEAD",
    targetTip: findBranches(repo.env).targetTip,
    knownBase,
    vouchedFor: vouchesForCommit ? commit : undefined,
  });
  if (isRequest) return { subject, request };
  if (range === undefined) throw notCheckedOut(request, subject);
  return { subject };
}

async function withoutRequest(repo: Repository, range: string | undefined): Promise<Subject> {
  const { source, target, targetTip } = findBranches(repo.env);
  if (!target || range !== undefined) return resolveSubject(repo, range, { branch: source });
  const wanted = { base_branch: target, base_commit: null };
  const base = await findTarget(repo, wanted, targetTip ?? null);
  if (!base) throw await missingTarget(repo, wanted);
  return resolveSubject(repo, range, { base, branch: source });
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

export function notWhole({ base_branch, head_commit }: ChangeRequest): string {
  const fact = `The range is not the whole request, which runs from ${base_branch} to ${head_commit.slice(0, 12)}`;
  return `${fact}. Leave the range out.`;
}
