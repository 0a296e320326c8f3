// Whether a run may speak for a commit. A success status lets code merge, so any doubt withholds it.
import { findObject } from "../../change/refs.js";
import type { Repository } from "../../change/repository.js";
import { isAncestor } from "../../change/subject.js";
import type { ChangeRecord } from "../../domain/records/run.js";
import type { ChangeRequest } from "../../domain/request.js";
import type { Verdict } from "../../domain/verdict.js";
import { short } from "../../reports/comments/summary.js";

export interface Fitness {
  /** What the run reviewed: the commit's own tree, a test merge of it, or neither. */
  reviewed: "tree" | "test_merge" | null;
  /** Why the run does not count for the commit, with the cure. */
  unfit: string | null;
}

interface Claim {
  kind: Verdict["kind"];
  change: ChangeRecord | undefined;
  /** Null only for an unbound run. */
  commit: string | null;
  /** `unread`: one is named, but neither the host, the CI nor the run has said where it starts. */
  request: ChangeRequest | "unread" | null;
}

export async function judgeFitness(
  { kind, change, commit, request }: Claim,
  repo: Repository | null,
): Promise<Fitness> {
  if (!change || !commit) {
    return { reviewed: null, unfit: "This run is unbound: it names no code. Run `adversarial-review review`." };
  }
  const reviewed = await relationOf(commit, change, repo);
  if (!reviewed) return { reviewed, unfit: await whyOtherCode(commit, change, repo) };
  if (kind !== "review") return { reviewed, unfit: `This is a ${kind} run. Run \`adversarial-review review\`.` };
  return { reviewed, unfit: request && (await whyNotWhole(change, request, repo)) };
}

async function relationOf(commit: string, change: ChangeRecord, repo: Repository | null): Promise<Fitness["reviewed"]> {
  const { subject, request } = change;
  if (commit === subject.head_commit && !subject.working_tree) return "tree";
  if (repo && (await findObject(repo, commit, "tree")) === subject.tree) return "tree";
  // A run records a request only when its subject is that request's head, or a test merge of it.
  return commit === request?.head_commit && !subject.working_tree ? "test_merge" : null;
}

async function whyOtherCode(commit: string, { subject }: ChangeRecord, repo: Repository | null): Promise<string> {
  const other = `not the code of \`${short(commit)}\``;
  if (!subject.working_tree)
    return `This run reviewed \`${short(subject.head_commit)}\`, ${other}. Review that commit.`;
  const head = repo && (await findObject(repo, "HEAD", "commit"));
  if (!head || (await findObject(repo, head, "tree")) !== subject.tree)
    return `This run reviewed uncommitted work, ${other}. Review that commit.`;
  const cure = `Push \`${short(head)}\`, and publish with \`--sha ${short(head)}\`.`;
  return `This run reviewed what is now commit \`${short(head)}\`, ${other}. ${cure}`;
}

/** Null only if the run is known to have begun on the request's base, and not at one of the request's own commits. */
async function whyNotWhole(
  { subject, request: recorded }: ChangeRecord,
  request: ChangeRequest | "unread",
  repo: Repository | null,
): Promise<string | null> {
  const doubt = `This run may have left out the commits before \`${short(subject.merge_base)}\`.`;
  if (request === "unread") return `${doubt} The request could not be read: check its number and the token.`;
  const base = `\`${request.base_branch}\``;
  // A run records a request only when it holds all of it.
  if (recorded?.repository.toLowerCase() === request.repository.toLowerCase()) {
    if (recorded.base_branch === request.base_branch) return null;
    // Even if the new base has the run's start, it has rules of its own.
    return `This run is against \`${recorded.base_branch}\`, but the request now goes to ${base}. Start a new review.`;
  }
  if (!repo) return `${doubt} Publish it from a clone that has ${base}, where that can be checked.`;
  if (await startsOnBase(subject.merge_base, request, repo)) return null;
  return `${doubt} Fetch ${base}, and review the request against it.`;
}

async function startsOnBase(
  start: string,
  { base_branch, base_commit }: ChangeRequest,
  repo: Repository,
): Promise<boolean> {
  const names = base_commit ? [base_commit] : [`refs/remotes/origin/${base_branch}`, `refs/heads/${base_branch}`];
  const base = (await Promise.all(names.map((name) => findObject(repo, name, "commit")))).find(Boolean);
  return !!base && isAncestor(repo, start, base);
}
