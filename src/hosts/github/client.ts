// GitHub's two APIs, for one repository.
import { fieldsOf, isObject, textOf } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { oneLine } from "../../domain/text.js";
import type { Answer } from "../../router/answer.js";
import { type Access, type Address, HostError } from "../code-host.js";
import { itemsOf } from "../fields.js";
import { createRest, type Rest } from "../rest.js";
import { wordsOf } from "../rest-answers.js";

export interface Client {
  rest: Rest;
  /** The path that the repository's REST calls start with. */
  repo: string;
  owner: string;
  name: string;
  /** For operations that do no harm when sent twice. Gives the answer's `data`. */
  graphql(query: string, variables: object, cureIfForbidden?: string): Promise<Record<string, unknown>>;
}

export function openClient({ apiUrl, repository }: Address, access: Access): Client {
  const [, owner, name] = /^([\w-]+)\/(?!\.\.?$)([\w.-]+)$/.exec(repository) ?? [];
  if (!owner || !name) {
    throw new ReviewError("usage", `"${oneLine(repository)}" is not a GitHub repository. Write it as owner/name.`);
  }
  const headers = {
    authorization: `Bearer ${access.token}`,
    accept: "application/vnd.github+json",
    "x-github-api-version": "2022-11-28",
  };
  const rest = createRest({ name: "GitHub", apiUrl, headers, isRateLimited, cure }, access);
  // Enterprise Server has REST under /api/v3 and GraphQL at /api/graphql.
  const graphqlPath = /\/api\/v3\/*$/.test(apiUrl.trim()) ? "/../graphql" : "/graphql";

  return {
    rest,
    repo: `/repos/${owner}/${name}`,
    owner,
    name,
    async graphql(query, variables, cureIfForbidden) {
      const body = await rest.send("POST", graphqlPath, { query, variables }, { isRepeatable: true });
      const { data, errors } = fieldsOf(body);
      if (isObject(data) && itemsOf(errors).length === 0) return data;
      // GraphQL refuses with a 200.
      const isForbidden = hasError(body, /^FORBIDDEN$/);
      const parts = ["GitHub's GraphQL API gave no data.", wordsOf(body, access.token), isForbidden && cureIfForbidden];
      throw new HostError(parts.filter(Boolean).join(" "), isForbidden ? 403 : 200);
    },
  };
}

function isRateLimited({ status, headers, body }: Answer): boolean {
  if (status === 422) return itemsOf(fieldsOf(body).errors).some(isTooFast);
  if (status !== 403) return hasError(body, /^RATE_LIMIT/);
  const saysSo = /rate limit/i.test(textOf(fieldsOf(body).message) ?? "");
  return saysSo || headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0";
}

/** The limit on new comments can come as a failed validation. */
function isTooFast({ code, message }: Record<string, unknown>): boolean {
  return code === "abuse" || message === "was submitted too quickly";
}

function hasError(body: unknown, type: RegExp): boolean {
  return itemsOf(fieldsOf(body).errors).some((error) => type.test(textOf(error.type) ?? ""));
}

function cure({ status, headers }: Answer): string | null {
  if (status === 401) return "Check GITHUB_TOKEN or GH_TOKEN.";
  if (status === 404) return "GitHub also says this of what the token may not see.";
  const needed = headers.get("x-accepted-github-permissions");
  return status === 403 && needed
    ? `The token needs the permission ${oneLine(needed).replaceAll("; ", " or ")}.`
    : null;
}
