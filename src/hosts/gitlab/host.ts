import { type Environment, fieldsOf } from "../../domain/basics.js";
import { type CodeHost, type HostComment, unlessRefused } from "../code-host.js";
import { readEnforcement } from "./enforcement.js";
import { addLineNotes, addNote, editNote, listNotes, setResolved } from "./notes.js";
import { DEFAULT_API_URL, readBranches, readPipeline } from "./pipeline.js";
import { openProject, type Project } from "./project.js";
import { readRequest } from "./request.js";
import { setStatus } from "./status.js";

const DEVELOPER = 30;

export const gitlab: CodeHost = {
  name: "gitlab",
  // CI_JOB_TOKEN can write nothing, and cannot see members or settings.
  tokenVariables: ["GITLAB_TOKEN"],
  otherTokens: [/^(?:GITLAB|GL|GLAB)_(?:\w+_)?(?:TOKEN|PAT)$/, /^CI_JOB_(?:TOKEN|JWT)/],
  repositoryVariable: "CI_PROJECT_PATH",
  defaultApiUrl: DEFAULT_API_URL,
  apiUrlIn: (env) => env.CI_API_V4_URL?.trim() || apiOfServer(env),
  readPipeline,
  readBranches,
  connect(address, access) {
    const project = openProject(address, access);
    return {
      request: (number) => readRequest(project, number),
      comments: (number) => listNotes(project, number),
      addComment: (number, body) => addNote(project, number, body),
      editComment: (number, comment, body) => editNote(project, number, comment, body),
      addLineComments: (number, commit, comments) => addLineNotes(project, number, commit, comments),
      setResolved: (number, comment, resolved) => setResolved(project, number, comment, resolved),
      setStatus: (commit, status) => setStatus(project, access.env, commit, status),
      canWrite: (author) => canWrite(project, author),
      enforcement: (branch) => readEnforcement(project, branch),
      close: project.rest.close,
    };
  },
};

/** GITLAB_HOST is how GitLab's own command line is told which server GITLAB_TOKEN is for. */
function apiOfServer(env: Environment): string | undefined {
  const server = env.GITLAB_HOST?.trim().replace(/\/+$/, "");
  return server && `${server.includes("://") ? "" : "https://"}${server}/api/v4`;
}

async function canWrite({ rest, path }: Project, { id }: HostComment["author"]): Promise<boolean> {
  // `all` takes in the members of the groups above the project, and of those that it is shared with.
  const member = fieldsOf(await unlessRefused([404], rest.get(`${path}/members/all/${encodeURIComponent(id)}`)));
  const isActive = member.state === "active" && member.membership_state !== "awaiting";
  return isActive && typeof member.access_level === "number" && member.access_level >= DEVELOPER;
}
