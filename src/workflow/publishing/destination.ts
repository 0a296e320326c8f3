// Where a run is published. A flag comes first, then the CI, then what the run recorded.
import { findObject, isObjectId } from "../../change/refs.js";
import type { Repository } from "../../change/repository.js";
import { ReviewError } from "../../domain/errors.js";
import type { ChangeRecord } from "../../domain/records/run.js";
import type { ChangeRequest } from "../../domain/request.js";
import { findPipeline } from "../../hosts/registry.js";
import { type HostChoice, locate, requestNumber } from "../code-host.js";
import type { Host } from "../host.js";

/** A blank value counts as not given, since a pipeline passes one for a variable that its event lacks. */
export interface DestinationOptions extends HostChoice {
  /** The number of the pull or merge request. */
  pr?: string | number;
  /** The commit that takes the status. */
  sha?: string;
  /** The page that the status and the summary link to. */
  targetUrl?: string;
}

export interface Destination {
  choice: HostChoice;
  /** Null for a push or a merge queue, which take only a status. */
  number: number | null;
  /** What the run or the CI knows of that request. */
  request: ChangeRequest | null;
  commit: string | null;
  link: string | null;
}

export async function findDestination(
  options: DestinationOptions,
  change: ChangeRecord | undefined,
  repo: Repository | null,
  { env }: Host,
): Promise<Destination> {
  const recorded = change?.request;
  const host = options.host?.trim() || (findPipeline(env)?.codeHost.name ?? recorded?.host);
  const named = { host, repo: options.repo, apiUrl: options.apiUrl };
  const choice = locate(env, named) ? named : { ...named, repo: recorded?.repository };
  const where = locate(env, choice);
  const pipeline = where?.pipeline;

  const known = [pipeline?.request, recorded].filter(
    (request) => request?.repository.toLowerCase() === where?.address.repository.toLowerCase(),
  );
  const pr = String(options.pr ?? "").trim();
  const number = pr ? requestNumber(pr, "--pr") : (known.find(Boolean)?.number ?? null);
  // The CI's head comes first, so that an older run from a cache cannot pass the job of a newer commit.
  const request = known.find((one) => one?.number === number) ?? null;
  const sha = options.sha?.trim();
  const commit = sha
    ? await commitNamed(sha, repo)
    : (request?.head_commit ?? change?.subject.head_commit ?? pipeline?.commit);
  return { choice, number, request, commit: commit ?? null, link: pageUrl(options.targetUrl) ?? pipeline?.url ?? null };
}

async function commitNamed(sha: string, repo: Repository | null): Promise<string> {
  if (isObjectId(sha.toLowerCase())) return sha.toLowerCase();
  const commit = repo && (await findObject(repo, sha, "commit"));
  if (commit) return commit;
  throw new ReviewError("usage", `${JSON.stringify(sha)} is no commit here. Give --sha a commit's full id.`);
}

function pageUrl(given: string | undefined): string | null {
  if (!given?.trim()) return null;
  const url = URL.parse(given.trim());
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new ReviewError("usage", "--target-url must be an http or https address with no user name or password.");
}
