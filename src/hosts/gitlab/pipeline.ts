// What GitLab CI's predefined variables say about a job.
import type { Environment } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import type { ChangeRequest } from "../../domain/request.js";
import type { Branches, Pipeline } from "../code-host.js";

export const DEFAULT_API_URL = "https://gitlab.com/api/v4";

const CUT_NOTICE = "\n\n[GitLab gives a job only the first 2,700 characters of a description. The rest is missing.]";

export function readPipeline(env: Environment): Pipeline | null {
  const variable = (name: string) => env[`CI_${name}`]?.trim() || undefined;
  // The pipeline of a fork's request runs in the fork, but the request is in the project that it aims at.
  const repository = variable("MERGE_REQUEST_PROJECT_PATH") ?? variable("PROJECT_PATH") ?? variable("PROJECT_ID");
  const [commit, server] = [variable("COMMIT_SHA"), variable("SERVER_URL")];
  if (!env.GITLAB_CI || !repository || !commit) return null;
  return {
    apiUrl: variable("API_V4_URL") ?? (server ? `${server}/api/v4` : DEFAULT_API_URL),
    repository,
    url: variable("JOB_URL") ?? variable("PIPELINE_URL") ?? null,
    commit,
    request: readRequest(env, repository, commit),
    knownBase: variable("MERGE_REQUEST_DIFF_BASE_SHA"),
    // A merge train may rebase, squash or stack the request.
    vouchesForCommit: true,
  };
}

export function readBranches(env: Environment): Branches {
  return {
    source: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_BRANCH,
    target: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME,
    targetTip: env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA,
  };
}

function readRequest(env: Environment, repository: string, commit: string): ChangeRequest | null {
  const field = (name: string): string | null => env[`CI_MERGE_REQUEST_${name}`]?.trim() || null;
  const [number, target] = [field("IID"), field("TARGET_BRANCH_NAME")];
  if (!number) return null;
  if (!/^[1-9]\d{0,9}$/.test(number)) throw unusable("IID");
  if (!target) throw unusable("TARGET_BRANCH_NAME");
  return {
    host: "gitlab",
    repository,
    number: Number(number),
    // Set only where the job runs on a temporary merge.
    head_commit: field("SOURCE_BRANCH_SHA") ?? commit,
    base_branch: target,
    base_commit: field("EVENT_TYPE") === "merge_train" ? field("TARGET_BRANCH_SHA") : null,
    source_branch: field("SOURCE_BRANCH_NAME"),
    from_fork: field("SOURCE_PROJECT_ID") !== field("PROJECT_ID"),
    // GITLAB_USER_LOGIN is whoever started the pipeline, and no variable names the request's author.
    author: null,
    title: field("TITLE") ?? "",
    description: (field("DESCRIPTION") ?? "") + (field("DESCRIPTION_IS_TRUNCATED") === "true" ? CUT_NOTICE : ""),
  };
}

/** Going on without the request would let a part of it pass for the whole, and treat a fork's code as the project's. */
function unusable(field: string): ReviewError {
  const cure = "Do not override GitLab's CI_MERGE_REQUEST_ variables; in a container, pass them all on.";
  return new ReviewError(
    "usage",
    `This job is for a merge request, but CI_MERGE_REQUEST_${field} is unusable. ${cure}`,
  );
}
