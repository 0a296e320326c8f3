// GitLab has no required checks by name. It requires the whole pipeline, of changes that come by merge request.
import { fieldsOf } from "../../domain/basics.js";
import { type Enforcement, unlessRefused } from "../code-host.js";
import type { Project } from "./project.js";

const UNSEEN = [401, 403, 404];

interface Condition {
  of: "project" | "branch";
  field: string;
  wanted: boolean;
  /** What is wrong otherwise, and the cure. */
  gap: string;
}

const CONDITIONS: readonly Condition[] = [
  {
    of: "project",
    field: "only_allow_merge_if_pipeline_succeeds",
    wanted: true,
    gap: 'A request whose pipeline failed can be merged: turn on "Pipelines must succeed" in Settings > Merge requests.',
  },
  {
    of: "project",
    field: "allow_merge_on_skipped_pipeline",
    wanted: false,
    gap: '[skip ci] gets a request past its pipeline: turn off "Skipped pipelines are considered successful" in Settings > Merge requests.',
  },
  {
    of: "branch",
    field: "protected",
    wanted: true,
    gap: "The branch takes direct pushes: protect it in Settings > Repository.",
  },
  {
    of: "branch",
    field: "developers_can_push",
    wanted: false,
    gap: 'Developers can push to the branch: set "Allowed to push and merge" to "No one" in every rule that matches it.',
  },
];

export async function readEnforcement({ rest, path }: Project, branch: string): Promise<Enforcement> {
  const [ofProject, ofBranch] = await Promise.all([
    unlessRefused(UNSEEN, rest.get(path)),
    // Unlike the list of rules, this has wildcards and the group's rules worked in, and any reader may see it.
    unlessRefused(UNSEEN, rest.get(`${path}/repository/branches/${encodeURIComponent(branch)}`)),
  ]);
  const settings = { project: fieldsOf(ofProject), branch: fieldsOf(ofBranch) };
  const seen = CONDITIONS.filter(({ of, field }) => settings[of][field] !== undefined);
  // A switch that was never touched is null, which is off.
  const gaps = seen.filter(({ of, field, wanted }) => (settings[of][field] === true) !== wanted).map(({ gap }) => gap);
  if (gaps.length > 0) return { state: "absent", why: `A change can reach ${branch} unchecked. ${gaps.join(" ")}` };
  if (seen.length < CONDITIONS.length) {
    const why =
      `The token cannot see the project's merge settings or the branch ${branch}. Check that the branch is pushed, ` +
      "and set GITLAB_TOKEN to an access token with the Reporter role and the read_api scope.";
    return { state: "unknown", why };
  }
  const why =
    `A merge into ${branch} needs a pipeline that succeeded, and the Developer role cannot push to it. ` +
    "Which jobs that pipeline has is up to the project's CI file.";
  return { state: "required", why };
}
