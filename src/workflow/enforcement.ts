// Asks the code host whether the branch that a change lands on requires our check.
import { tryGit } from "../change/git.js";
import { checkedRef } from "../change/refs.js";
import type { Repository } from "../change/repository.js";
import { type Enforcement, HostError } from "../hosts/code-host.js";
import { findPipeline } from "../hosts/registry.js";
import { addressOfRemote } from "../hosts/remote.js";
import { type HostChoice, whyUnreachable, withCodeHost } from "./code-host.js";
import type { Bound, Matter } from "./intake/matter.js";

const NO_BRANCH =
  "The base of this change is not a branch. Name the branch that it lands on, as in origin/main...HEAD.";

export async function enforcementOf({ host, bound }: Matter): Promise<Enforcement> {
  if (!bound) return unknown("An unbound run has no base branch. Start one with `--bind`.");
  const isInPipeline = findPipeline(host.env) !== null;
  const { remote, branch } = await destinationOf(bound, isInPipeline);
  if (!branch) return unknown(NO_BRANCH);
  const cannotSee = (why: string) => unknown(`Whether ${branch} requires this check is unknown. ${why}`);
  const choice = isInPipeline ? {} : await hostOfRemote(bound.repo, remote);
  if (typeof choice === "string") return cannotSee(choice);
  const obstacle = whyUnreachable(host, choice);
  if (obstacle) return cannotSee(obstacle);
  try {
    return await withCodeHost(host, choice, (api) => api.enforcement(branch));
  } catch (error) {
    if (error instanceof HostError) return cannotSee(error.message);
    throw error;
  }
}

function unknown(why: string): Enforcement {
  return { state: "unknown", why };
}

async function destinationOf(
  { repo, change: { request, subject } }: Bound,
  isInPipeline: boolean,
): Promise<{ remote: string; branch: string | null }> {
  const { stdout } = await tryGit(repo, [
    "rev-parse",
    "--verify",
    "--symbolic-full-name",
    checkedRef(subject.base_ref),
  ]);
  const [, remote = "origin", base] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)/.exec(stdout.toString()) ?? [];
  // A push is reviewed from the commit before it, and has landed on its own branch.
  const pushedTo = isInPipeline ? subject.branch : null;
  return { remote, branch: request?.base_branch ?? base ?? pushedTo };
}

/** The repository that a git remote names, or a sentence that says why there is none. */
async function hostOfRemote(repo: Repository, remote: string): Promise<HostChoice | string> {
  const { ok, stdout } = await tryGit(repo, ["remote", "get-url", "--", remote]);
  if (!ok) return `This clone has no remote named ${remote}. Add it, or run the review in CI.`;
  const found = addressOfRemote(stdout.toString().trim(), repo.env);
  if (found) return { host: found.name, repo: found.repository, apiUrl: found.apiUrl };
  // The remote's URL is not shown, since it may hold a password.
  return (
    `The remote ${remote} is not on a server that a token is meant for, so none was sent. For a server of your own, ` +
    "name it beside its token, as GITHUB_API_URL and GITLAB_HOST do."
  );
}
