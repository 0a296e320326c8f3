// Where a pull or merge request stands in this clone.
import type { Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import type { ChangeRequest } from "../domain/request.js";
import { git } from "./git.js";
import { checkedRef, fetchCommand, findObject, firstExistingRef } from "./refs.js";
import type { Repository } from "./repository.js";
import { isAncestor, resolveSubject } from "./subject.js";

type Target = Pick<ChangeRequest, "base_branch" | "base_commit">;

interface Bearings {
  /** Where the subject ends when there is no range. */
  head: string;
  targetTip?: string | null;
  /** A commit that the host says the target has. In a clone without the target, it shows where the request starts. */
  knownBase?: string;
  /** A commit that the host says it made from the request. */
  vouchedFor?: string;
}

/** The subject of the range, or with none of the request, and whether it holds that request from end to end. */
export async function locateRequest(
  repo: Repository,
  range: string | undefined,
  request: ChangeRequest,
  { head, targetTip, knownBase, vouchedFor }: Bearings,
): Promise<{ subject: Subject; isRequest: boolean }> {
  const target = await findTarget(repo, request, targetTip);
  if (!target && range === undefined) throw missingTarget(repo, request);
  const found = await resolveSubject(repo, range ?? `${target}...${head}`);
  const [endsAtHead, startsAtBase] = await Promise.all([
    found.head_commit === vouchedFor ||
      isHeadOrTestMerge(repo, found.head_commit, request, target ?? found.base_commit),
    range === undefined ||
      (target ? isAncestor(repo, found.merge_base, target) : startsOutside(repo, found, request, knownBase)),
  ]);
  // A fork's branch is not the branch of that name here.
  const branch = found.branch ?? (endsAtHead && !request.from_fork ? request.source_branch : null);
  return { subject: { ...found, branch }, isRequest: endsAtHead && startsAtBase };
}

/** Whether a range leaves out none of the request, as far as the host's word and a test merge's first parent tell. */
async function startsOutside(
  repo: Repository,
  { merge_base, head_commit }: Subject,
  request: ChangeRequest,
  knownBase: string | undefined,
): Promise<boolean> {
  if (knownBase === undefined) return false;
  for (const ref of head_commit === request.head_commit ? [knownBase] : [knownBase, `${head_commit}^`]) {
    const base = await findObject(repo, ref, "commit");
    if (base && (await isAncestor(repo, merge_base, base))) return true;
  }
  return false;
}

/** What a request will land on, as a ref, or null. `tip` stands in for a branch that was not fetched. */
export async function findTarget(
  repo: Repository,
  { base_branch, base_commit }: Target,
  tip?: string | null,
): Promise<string | null> {
  if (base_commit) return findObject(repo, base_commit, "commit");
  const branch = await firstExistingRef(repo, [`refs/remotes/origin/${base_branch}`]);
  return branch ?? (tip ? findObject(repo, tip, "commit") : null);
}

export function missingTarget(repo: Repository, { base_branch, base_commit }: Target): ReviewError {
  const lacks = `This clone lacks ${base_commit ?? `origin/${base_branch}`}, which the change is to be merged into`;
  const cure = `Check out the whole history, or fetch it: ${fetchCommand(repo)}`;
  return new ReviewError("blocked", `${lacks}. ${cure}`);
}

/** Whether a commit is a request's head, or merges that head into something that `target` has. */
async function isHeadOrTestMerge(
  repo: Repository,
  commit: string,
  { head_commit }: ChangeRequest,
  target: string,
): Promise<boolean> {
  if (commit === head_commit) return true;
  const listing = await git(repo, ["rev-parse", `${checkedRef(commit)}^@`]);
  const parents = listing.toString().trim().split("\n");
  const [other] = parents.filter((parent) => parent !== head_commit);
  return parents.length === 2 && parents.includes(head_commit) && !!other && isAncestor(repo, other, target);
}
