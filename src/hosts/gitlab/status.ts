// A commit status is a job in a pipeline. Sent without one it starts its own, and if that becomes the merge request's
// pipeline, a lone success stands in for all the jobs that failed. So the pipeline is always found first.
import { type Environment, fieldsOf } from "../../domain/basics.js";
import { oneLine } from "../../domain/text.js";
import { CHECK_NAME, type CommitStatus, HostError, isStatus, unlessRefused } from "../code-host.js";
import { type Fields, itemsOf, unexpected } from "../fields.js";
import { type Project, requestPath } from "./project.js";

/** For a description, and for a URL. */
const MOST_CHARACTERS = 255;

interface Place {
  sha: string;
  /** Absent where no pipeline ran, so that a new one displaces none. */
  pipelineId?: number;
}

export async function setStatus(
  project: Project,
  env: Environment,
  commit: string,
  { verdict, description, targetUrl }: CommitStatus,
): Promise<void> {
  const own = ownPipeline(project, env, commit);
  const { sha, pipelineId } = own ?? (await findPlace(project, commit));
  const status = {
    name: CHECK_NAME,
    // There is no state for an error, and a skipped or canceled job may let the pipeline pass.
    state: verdict === "PASS" ? "success" : "failed",
    description: [...oneLine(description)].slice(0, MOST_CHARACTERS).join(""),
    target_url: targetUrl && targetUrl.length <= MOST_CHARACTERS ? targetUrl : undefined,
    pipeline_id: pipelineId,
  };
  try {
    const path = `${project.path}/statuses/${encodeURIComponent(sha)}`;
    await project.rest.send("POST", path, status, { isRepeatable: true });
  } catch (error) {
    // A status cannot have a job's name. In our own pipeline, the job that has it is the check already.
    if (!(own && isNameTaken(error))) throw error;
  }
}

function isNameTaken(error: unknown): boolean {
  return isStatus(error, 400) && error.message.includes("has already been taken");
}

/** The pipeline that this job is part of, if it is for that commit or for a temporary merge of it. */
function ownPipeline({ name }: Project, env: Environment, commit: string): Place | null {
  const { CI_COMMIT_SHA: sha, CI_PIPELINE_ID: id } = env;
  const isOfProject = [env.CI_PROJECT_PATH, env.CI_PROJECT_ID].includes(name);
  const isOfCommit = [sha, env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA].includes(commit);
  // The statuses API does not see child pipelines.
  const isChild = env.CI_PIPELINE_SOURCE === "parent_pipeline";
  return sha && id && isOfProject && isOfCommit && !isChild ? { sha, pipelineId: Number(id) } : null;
}

async function findPlace(project: Project, sha: string): Promise<Place> {
  const pipelines = await listIfOffered(project, "/pipelines", { sha });
  const newest = pipelines.find(({ source }) => source === "merge_request_event") ?? pipelines[0];
  if (newest) return { sha, pipelineId: numberOf(newest.id) };
  const requests = await listIfOffered(project, `/repository/commits/${encodeURIComponent(sha)}/merge_requests`);
  for (const { iid } of requests.filter((request) => request.state === "opened" && request.sha === sha)) {
    const number = numberOf(iid);
    if (fieldsOf(await project.rest.get(requestPath(project, number))).head_pipeline) {
      const message =
        `No status was set: the pipeline of merge request ${number} is for another commit or runs in a fork, ` +
        "and GitLab would put a new one in its place. Publish from a job of that pipeline, run in this project.";
      throw new HostError(message, null);
    }
  }
  return { sha };
}

function numberOf(id: unknown): number {
  return typeof id === "number" ? id : unexpected("a pipeline");
}

/** A project that has switched off CI or merge requests refuses to list them. */
async function listIfOffered({ rest, path }: Project, part: string, query?: Record<string, string>): Promise<Fields[]> {
  return itemsOf(await unlessRefused([403, 404], rest.list(path + part, query)));
}
