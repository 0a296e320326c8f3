import { inCi } from "../domain/basics.js";
import type { Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import { workingTree } from "./checkout.js";
import { askGit, tryGit } from "./git.js";
import { requireMergeBase } from "./merge-base.js";
import { fetchCommand, findObject, firstExistingRef, requireObject, unknownRef } from "./refs.js";
import type { Repository } from "./repository.js";

const DEFAULT_BRANCHES = [
  "refs/remotes/origin/HEAD",
  "refs/heads/main",
  "refs/remotes/origin/main",
  "refs/heads/master",
  "refs/remotes/origin/master",
];

/** What a CI job says where the range and the checkout do not. */
interface Implied {
  /** In place of the default branch. */
  base?: string;
  /** The name for a detached head or a commit id. */
  branch?: string | null;
}

export async function resolveSubject(
  repo: Repository,
  range: string | undefined,
  implied: Implied = {},
): Promise<Subject> {
  const { base, head } =
    range === undefined
      ? { base: implied.base ?? (await requireDefaultBranch(repo)), head: "HEAD" }
      : parseRange(range);
  const [baseCommit, headCommit] = await Promise.all([
    findObject(repo, base, "commit"),
    requireObject(repo, head, "commit"),
  ]);
  if (!baseCommit) throw unknownRef(repo, base);
  const uncommitted = range === undefined && !inCi(repo.env);
  const [mergeBase, tree, branch] = await Promise.all([
    requireMergeBase(repo, { ref: base, commit: baseCommit }, { ref: head, commit: headCommit }),
    uncommitted ? workingTree(repo) : treeOf(repo, headCommit),
    branchNamedBy(repo, head, implied.branch ?? null),
  ]);
  return {
    tree,
    merge_base: mergeBase,
    base_ref: base,
    base_commit: baseCommit,
    head_commit: headCommit,
    branch,
    working_tree: uncommitted,
  };
}

export function defaultBranch(repo: Repository): Promise<string | null> {
  return firstExistingRef(repo, DEFAULT_BRANCHES);
}

export function treeOf(repo: Repository, ref: string): Promise<string> {
  return requireObject(repo, ref, "tree");
}

/** Whether `commit` is `ref` or in its history. One that this clone lacks is not. */
export async function isAncestor(repo: Repository, commit: string, ref: string): Promise<boolean> {
  const [older, newer] = await Promise.all([findObject(repo, commit, "commit"), requireObject(repo, ref, "commit")]);
  return older !== null && (await askGit(repo, ["merge-base", "--is-ancestor", older, newer])) !== null;
}

/** What the subject's tree is now. It differs from `subject.tree` once the code has moved. */
export async function currentTree(repo: Repository, subject: Subject): Promise<string> {
  if (subject.working_tree) return workingTree(repo);
  const head = (await branchToFollow(repo, subject)) ?? subject.head_commit;
  // After a squash, a fresh clone lacks the head that was reviewed.
  return (await findObject(repo, head, "tree")) ?? treeOf(repo, "HEAD");
}

async function branchToFollow(repo: Repository, { branch, head_commit }: Subject): Promise<string | null> {
  if (branch === null) return null;
  const [tip, attached, checkedOut] = await Promise.all([
    firstExistingRef(repo, [`refs/heads/${branch}`, `refs/remotes/${branch}`]),
    askGit(repo, ["symbolic-ref", "--quiet", "HEAD"]),
    findObject(repo, "HEAD", "commit"),
  ]);
  // A CI's test merge goes by its source branch's name, but was never that branch's tip.
  return !attached && checkedOut === head_commit ? null : tip;
}

function parseRange(range: string): { base: string; head: string } {
  const [base = "", head = "", ...rest] = range.split(/\.{2,3}/).map((side) => side.trim());
  if (base === "" || rest.length > 0) {
    throw new ReviewError("usage", `${JSON.stringify(range)} is not a range. Write BASE...HEAD, BASE..HEAD or BASE.`);
  }
  return { base, head: head || "HEAD" };
}

async function requireDefaultBranch(repo: Repository): Promise<string> {
  const base = await defaultBranch(repo);
  if (base) return base;
  await requireObject(repo, "HEAD", "commit");
  const cure = `Name the base, as in BASE...HEAD, or fetch it: ${fetchCommand(repo)}`;
  throw new ReviewError("usage", `This clone has no default branch (origin/HEAD, main or master). ${cure}`);
}

async function branchNamedBy(repo: Repository, head: string, implied: string | null): Promise<string | null> {
  const { stdout } = await tryGit(repo, ["rev-parse", "--verify", "--symbolic-full-name", head]);
  const name = stdout.toString().trim();
  if (!name.startsWith("refs/")) return implied;
  return /^refs\/(?:heads|remotes)\/(.+)/.exec(name)?.[1] ?? null;
}
