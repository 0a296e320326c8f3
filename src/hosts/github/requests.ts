// GitHub's descriptions of a change, from an event file or the API. Each gives null for anything else.
import { fieldsOf, textOf } from "../../domain/basics.js";
import type { ChangeRequest } from "../../domain/request.js";
import { commitOf } from "../fields.js";

export function fromPullRequest(pullRequest: unknown, repository: string): ChangeRequest | null {
  const { number, title, body, user, ...sides } = fieldsOf(pullRequest);
  const [head, base] = [fieldsOf(sides.head), fieldsOf(sides.base)];
  const [headCommit, baseBranch] = [commitOf(head.sha), textOf(base.ref)];
  if (typeof number !== "number" || !Number.isSafeInteger(number) || !headCommit || !baseBranch) return null;
  return {
    host: "github",
    repository,
    number,
    head_commit: headCommit,
    base_branch: baseBranch,
    // `base.sha` lags behind the branch, so it is not the commit that the change will land on.
    base_commit: null,
    source_branch: textOf(head.ref),
    // Not `repo.fork`, which is also true within a repository that is itself a fork. A deleted fork has no `repo`.
    from_fork: nameOf(head.repo) !== (nameOf(base.repo) ?? repository),
    author: textOf(fieldsOf(user).login),
    title: textOf(title) ?? "",
    description: textOf(body) ?? "",
  };
}

export function fromMergeGroup(mergeGroup: unknown, repository: string): ChangeRequest | null {
  const group = fieldsOf(mergeGroup);
  const [headCommit, baseCommit] = [commitOf(group.head_sha), commitOf(group.base_sha)];
  const baseBranch = branchOf(group.base_ref);
  if (!headCommit || !baseCommit || !baseBranch) return null;
  const [title = "", ...description] = (textOf(fieldsOf(group.head_commit).message) ?? "").split("\n");
  return {
    host: "github",
    repository,
    number: null,
    head_commit: headCommit,
    base_branch: baseBranch,
    base_commit: baseCommit,
    source_branch: branchOf(group.head_ref),
    from_fork: false,
    author: null,
    title: title.trim(),
    description: description.join("\n").trim(),
  };
}

function branchOf(ref: unknown): string | null {
  return textOf(ref)?.replace(/^refs\/heads\//, "") ?? null;
}

function nameOf(repository: unknown): string | null {
  return textOf(fieldsOf(repository).full_name);
}
