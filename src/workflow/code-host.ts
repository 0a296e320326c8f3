// Finds the code host that a command is about, and lends a connection to it.
import type { Environment } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import type { Address, CodeHost, HostApi, Pipeline } from "../hosts/code-host.js";
import { CODE_HOSTS, findPipeline, tokenFor } from "../hosts/registry.js";
import type { Host } from "./host.js";

/** What a caller says of the host. Whatever is absent or blank comes from the CI. */
export interface HostChoice {
  host?: string;
  repo?: string;
  apiUrl?: string;
}

interface Whereabouts {
  codeHost: CodeHost;
  address: Address;
  /** Null outside this host's CI. */
  pipeline: Pipeline | null;
}

/** Why `withCodeHost` would refuse for want of a repository or a token, as a sentence with the cure. Else null. */
export function whyUnreachable({ env }: Pick<Host, "env">, choice: HostChoice = {}): string | null {
  const access = findAccess(env, choice);
  return typeof access === "string" ? access : null;
}

export async function withCodeHost<T>(
  { env, signal }: Host,
  choice: HostChoice,
  work: (api: HostApi) => Promise<T>,
): Promise<T> {
  const access = findAccess(env, choice);
  if (typeof access === "string") throw new ReviewError("usage", access);
  const { where, token } = access;
  const api = where.codeHost.connect(where.address, { token, env, signal });
  try {
    return await work(api);
  } finally {
    await api.close();
  }
}

/** Null when nothing names a repository. Makes no call. */
export function locate(env: Environment, choice: HostChoice): Whereabouts | null {
  const codeHost = chooseHost(env, choice.host?.trim());
  const pipeline = codeHost.readPipeline(env);
  const repo = choice.repo?.trim() || (pipeline ? "" : env[codeHost.repositoryVariable]?.trim());
  const api = choice.apiUrl?.trim() || (pipeline ? "" : codeHost.apiUrlIn(env));
  const repository = repo ? checkedRepository(repo) : pipeline?.repository;
  const apiUrl = api ? checkedApiUrl(api) : (pipeline?.apiUrl ?? codeHost.defaultApiUrl);
  return repository ? { codeHost, address: { apiUrl, repository }, pipeline } : null;
}

/** The number of a request as people type it, with or without the host's sign. */
export function requestNumber(text: string, flag: string): number {
  const digits = /^[#!]?([1-9]\d{0,9})$/.exec(text.trim())?.[1];
  if (digits) return Number(digits);
  throw new ReviewError("usage", `Give ${flag} the number of a pull or merge request, such as 42.`);
}

function findAccess(env: Environment, choice: HostChoice): { where: Whereabouts; token: string } | string {
  const where = locate(env, choice);
  if (!where) return "No repository is named. Run this in a job of the host's CI, or pass --repo OWNER/NAME.";
  const token = tokenFor(where.codeHost, env);
  return token ? { where, token } : `There is no token. Set ${where.codeHost.tokenVariables.join(" or ")}.`;
}

function chooseHost(env: Environment, name: string | undefined): CodeHost {
  const cure = `Pass --host ${CODE_HOSTS.map((codeHost) => codeHost.name).join(" or --host ")}.`;
  if (name) {
    const named = CODE_HOSTS.find((codeHost) => codeHost.name === name.toLowerCase());
    if (!named) throw new ReviewError("usage", `${JSON.stringify(name)} is not a known code host. ${cure}`);
    return named;
  }
  const ofPipeline = findPipeline(env)?.codeHost;
  if (ofPipeline) return ofPipeline;
  const withToken = CODE_HOSTS.filter((codeHost) => tokenFor(codeHost, env));
  // A guess could send one host's token to the other.
  if (withToken.length > 1) throw new ReviewError("usage", `There are tokens for more than one code host. ${cure}`);
  return withToken[0] ?? CODE_HOSTS[0];
}

function checkedRepository(text: string): string {
  const path = text.trim().replace(/^\/|(?:\.git)?\/?$/g, "");
  const isPath = /^\d+$|^[\w.-]+(?:\/[\w.-]+)+$/.test(path) && !/(?:^|\/)\.\.?(?:\/|$)/.test(path);
  if (isPath) return path;
  throw new ReviewError("usage", "That is not a repository's path. Write --repo OWNER/NAME or GROUP/SUBGROUP/NAME.");
}

function checkedApiUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash)) {
    return url.href.replace(/\/$/, "");
  }
  // The text is not repeated, since it may hold a password.
  const cure = "Write --api-url https://HOST/api/v3 for GitHub Enterprise Server, or https://HOST/api/v4 for GitLab.";
  throw new ReviewError("usage", `The API's URL must be an http or https address with no password or query. ${cure}`);
}
