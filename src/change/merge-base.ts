import type { Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import { askGit, git } from "./git.js";
import { fetchCommand, findObject, isShallow, requireObject } from "./refs.js";
import type { Repository } from "./repository.js";

interface Named {
  ref: string;
  commit: string;
}

/** Where `head` left `base`. It blocks if this clone cannot show that. */
export async function requireMergeBase(repo: Repository, base: Named, head: Named): Promise<string> {
  const shallow = isShallow(repo);
  const [mergeBase, cutOff] = await Promise.all([
    askGit(repo, ["merge-base", base.commit, head.commit]),
    // A commit whose parents were not fetched hides earlier ones, and perhaps the true merge base.
    shallow && askGit(repo, ["rev-list", "--max-parents=0", head.commit, `^${base.commit}`, "--"]),
  ]);
  if (mergeBase && !cutOff) return mergeBase;
  const message = shallow
    ? `This clone is too shallow to show where ${head.ref} left ${base.ref}. Fetch the history: ${fetchCommand(repo)}`
    : `${base.ref} and ${head.ref} have no commit in common. Name the base that the change started from.`;
  throw new ReviewError("blocked", message);
}

/**
 * The files that merging `ref`, which has the subject's tree, would change from another version than the review started
 * from. Settling a conflict by keeping the branch's side leaves the tree as it was, yet undoes the base's commits.
 */
export async function unreviewedInMerge(
  repo: Repository,
  subject: Subject,
  ref: string,
  base: string,
): Promise<string[]> {
  const [commit, tip] = await Promise.all([findObject(repo, ref, "commit"), requireObject(repo, base, "commit")]);
  if (!commit) return [];
  const mergeBase = await requireMergeBase(repo, { ref: base, commit: tip }, { ref, commit });
  if (mergeBase === subject.merge_base) return [];
  const merged = await differingPaths(repo, mergeBase, subject.tree);
  if (merged.length === 0) return [];
  const reviewedFrom = await requireObject(repo, subject.merge_base, "commit");
  const shifted = new Set(await differingPaths(repo, reviewedFrom, mergeBase));
  return merged.filter((path) => shifted.has(path));
}

async function differingPaths(repo: Repository, from: string, to: string): Promise<string[]> {
  const listing = await git(repo, ["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", from, to, "--"]);
  return listing.toString().split("\0").slice(0, -1);
}
