// What GitHub Actions tells a job, in its variables and its event file.
import { type Environment, fieldsOf } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { oneLine } from "../../domain/text.js";
import { readText } from "../../system/files.js";
import type { Branches, Pipeline } from "../code-host.js";
import { commitOf } from "../fields.js";
import { inActions } from "./actions.js";
import { fromMergeGroup, fromPullRequest } from "./requests.js";

export const DEFAULT_API_URL = "https://api.github.com";

export function readPipeline(env: Environment): Pipeline | null {
  const variable = (name: string) => env[`GITHUB_${name}`]?.trim() ?? "";
  const [repository, commit] = [variable("REPOSITORY"), variable("SHA")];
  if (!inActions(env) || !repository || !commit) return null;
  const [server, run] = [variable("SERVER_URL"), variable("RUN_ID")];
  return {
    apiUrl: variable("API_URL") || DEFAULT_API_URL,
    repository,
    url: server && run ? `${server}/${repository}/actions/runs/${run}` : null,
    // Not a pull request's head: its test merge, or under `pull_request_target` the tip of the default branch.
    commit,
    ...readRequest(variable("EVENT_NAME"), variable("EVENT_PATH"), repository),
  };
}

export function readBranches(env: Environment): Branches {
  const pushed = /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? "")?.[1];
  return { source: env.GITHUB_HEAD_REF || pushed, target: env.GITHUB_BASE_REF };
}

function readRequest(eventName: string, path: string, repository: string): Pick<Pipeline, "request" | "knownBase"> {
  const isQueued = eventName === "merge_group";
  if (!isQueued && !eventName.startsWith("pull_request")) return { request: null };
  const event = readEvent(path);
  const request = isQueued
    ? fromMergeGroup(event.merge_group, repository)
    : fromPullRequest(event.pull_request, repository);
  const knownBase = commitOf(fieldsOf(fieldsOf(event.pull_request).base).sha) ?? undefined;
  if (request) return { request, knownBase };
  throw unusable(`it does not describe a ${oneLine(eventName)} event`);
}

function readEvent(path: string): Record<string, unknown> {
  if (!path) throw unusable("the variable is not set");
  try {
    return fieldsOf(JSON.parse(readText(path)));
  } catch (error) {
    throw unusable(oneLine(messageOf(error)));
  }
}

/** Going on without the request would treat a fork's change as the project's own. */
function unusable(why: string): ReviewError {
  const cure = "Point it at the file that the runner wrote; in a container, mount that file.";
  return new ReviewError("usage", `The event file that GITHUB_EVENT_PATH names cannot be used (${why}). ${cure}`);
}
