import { fieldsOf } from "../../domain/basics.js";
import { clipped, oneLine } from "../../domain/text.js";
import { CHECK_NAME, type CodeHost, type CommitStatus, type HostComment, unlessRefused } from "../code-host.js";
import { idOf, unexpected } from "../fields.js";
import { type Client, openClient } from "./client.js";
import { listComments, setResolved } from "./comments.js";
import { readEnforcement } from "./enforcement.js";
import { addLineComments } from "./line-comments.js";
import { DEFAULT_API_URL, readBranches, readPipeline } from "./pipeline.js";
import { fromPullRequest } from "./requests.js";

const STATES = { PASS: "success", FAIL: "failure", BLOCKED: "error" } as const;
const MOST_DESCRIPTION = 140;

export const github: CodeHost = {
  name: "github",
  tokenVariables: ["GITHUB_TOKEN", "GH_TOKEN"],
  otherTokens: [/^(?:GITHUB|GH)_(?:\w+_)?(?:TOKEN|PAT)$/, /^ACTIONS_\w*TOKEN/],
  repositoryVariable: "GITHUB_REPOSITORY",
  defaultApiUrl: DEFAULT_API_URL,
  apiUrlIn: (env) => env.GITHUB_API_URL?.trim(),
  readPipeline,
  readBranches,
  connect(address, access) {
    const client = openClient(address, access);
    const { rest, repo } = client;
    return {
      async request(number) {
        const request = fromPullRequest(await rest.get(`${repo}/pulls/${number}`), address.repository);
        return request ?? unexpected(`pull request ${number}`);
      },
      comments: (number) => listComments(client, number),
      async addComment(number, body) {
        await rest.send("POST", `${repo}/issues/${number}/comments`, { body });
      },
      async editComment(_number, { id, thread }, body) {
        await rest.send("PATCH", `${repo}/${thread ? "pulls" : "issues"}/comments/${id}`, { body });
      },
      addLineComments: (number, commit, comments) => addLineComments(client, number, commit, comments),
      setResolved: (_number, comment, resolved) => setResolved(client, comment, resolved),
      setStatus: (commit, status) => setStatus(client, commit, status),
      canWrite: (author) => canWrite(client, author),
      enforcement: (branch) => readEnforcement(client, branch),
      close: rest.close,
    };
  },
};

async function setStatus({ rest, repo }: Client, commit: string, status: CommitStatus): Promise<void> {
  // GitHub refuses a character that takes four bytes, as most emoji do.
  const line = oneLine(status.description.replace(/[\u{10000}-\u{10FFFF}]/gu, ""));
  const body = {
    context: CHECK_NAME,
    state: STATES[status.verdict],
    description: clipped(line, MOST_DESCRIPTION),
    target_url: status.targetUrl,
  };
  // Only the newest status of a name counts, so a second copy does no harm.
  await rest.send("POST", `${repo}/statuses/${commit}`, body, { isRepeatable: true });
}

async function canWrite({ rest, repo }: Client, { id, name }: HostComment["author"]): Promise<boolean> {
  const path = `${repo}/collaborators/${encodeURIComponent(name)}/permission`;
  const { permission, user } = fieldsOf(await unlessRefused([404], rest.get(path)));
  // Maintainers and custom roles are reported by their base role. A login can pass to another account; an id cannot.
  return (permission === "admin" || permission === "write") && idOf(fieldsOf(user).id) === id;
}
