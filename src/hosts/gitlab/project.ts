import type { Access, Address } from "../code-host.js";
import { createRest, type Rest } from "../rest.js";

/** A connection to one project. */
export interface Project {
  rest: Rest;
  /** As it was given: a full path or a numeric id. */
  name: string;
  /** Where the project is in the API. */
  path: string;
}

const CURES: Readonly<Record<number, string>> = {
  401: "Set GITLAB_TOKEN to an access token that has not expired. CI_JOB_TOKEN cannot do this.",
  403: "The token needs the Developer role and the api scope; for a status on a protected branch, the right to merge.",
};

export function openProject({ apiUrl, repository }: Address, access: Access): Project {
  const headers = { "private-token": access.token };
  const rest = createRest({ name: "GitLab", apiUrl, headers, cure: ({ status }) => CURES[status] ?? null }, access);
  return { rest, name: repository, path: `/projects/${encodeURIComponent(repository)}` };
}

export function requestPath({ path }: Project, number: number): string {
  return `${path}/merge_requests/${number}`;
}
