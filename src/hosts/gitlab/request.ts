import { fieldsOf, textOf } from "../../domain/basics.js";
import type { ChangeRequest } from "../../domain/request.js";
import { HostError } from "../code-host.js";
import { commitOf } from "../fields.js";
import { type Project, requestPath } from "./project.js";

export async function readRequest(project: Project, number: number): Promise<ChangeRequest> {
  const request = fieldsOf(await project.rest.get(requestPath(project, number)));
  const head = commitOf(request.sha);
  const target = textOf(request.target_branch);
  if (!head || !target) {
    throw new HostError(`GitLab names no commit or no target for merge request ${number} yet. Try again.`, null);
  }
  return {
    host: "gitlab",
    repository: project.name,
    number,
    head_commit: head,
    base_branch: target,
    base_commit: null,
    source_branch: textOf(request.source_branch),
    from_fork: request.source_project_id !== request.target_project_id,
    author: textOf(fieldsOf(request.author).username),
    title: textOf(request.title) ?? "",
    description: textOf(request.description) ?? "",
  };
}
