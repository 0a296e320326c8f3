import { inCi } from "../domain/basics.js";
import type { Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import { workingTree } from "./checkout.js";
import { askGit, tryGit } from "./git.js";
import { fetchCommand, findObject, firstExistingRef, isShallow, requireObject, unknownRef } from "./refs.js";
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
  const shallow = isShallow(repo);
  const uncommitted = range === undefined && !inCi(repo.env);
  const [mergeBase, cutOff, tree, branch] = await Promise.all([
    askGit(repo, ["merge-base", baseCommit, headCommit]),
    // A commit whose parents were not fetched hides earlier ones, and perhaps the true merge base.
    shallow && askGit(repo, ["rev-list", "--max-parents=0", headCommit, `^${baseCommit}`, "--"]),
    uncommitted ? workingTree(repo) : treeOf(repo, headCommit),
    branchNamedBy(repo, head, implied.branch ?? null),
  ]);
  if (!mergeBase || cutOff) {
    const message = shallow
      ? `This clone is too shallow to show where ${head} left ${base}. Fetch the history: ${fetchCommand(repo)}`
      : `${base} and ${head} have no commit in common. Name the base that the change started from.`;
    throw new ReviewError("blocked", message);
  }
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

/**
 * Whether merging `ref` into `base` would start from a commit that the subject never held. With the subject's own tree,
 * it would then undo that commit unreviewed, as after a conflict that was settled by keeping the branch's side.
 */
export async function hasLaterMergeBase(
  repo: Repository,
  subject: Subject,
  ref: string,
  base: string,
): Promise<boolean> {
  const [commit, tip] = await Promise.all([findObject(repo, ref, "commit"), requireObject(repo, base, "commit")]);
  const mergeBase = commit && (await askGit(repo, ["merge-base", tip, commit]));
  // A commit that the base already holds has nothing left to merge.
  if (!mergeBase || mergeBase === commit) return false;
  // After a squash or a test merge, this clone may lack the head that was reviewed.
  const reviewed = (await findObject(repo, subject.head_commit, "commit")) ?? subject.merge_base;
  return !(await isAncestor(repo, mergeBase, reviewed));
}

/** What the subject's tree is now. It differs from `subject.tree` once the code has moved. */
export async function currentTree(repo: Repository, subject: Subject): Promise<string> {
  if (subject.working_tree) return workingTree(repo);
  return treeOf(repo, (await branchToFollow(repo, subject)) ?? subject.head_commit);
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
