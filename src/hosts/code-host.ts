// What the product needs of a code host. A new host implements this and takes a line in registry.ts.
import type { Environment } from "../domain/basics.js";
import type { ChangeRequest } from "../domain/request.js";
import type { VerdictName } from "../domain/verdict.js";

/** The name of the commit status, and of the check that a branch should require. */
export const CHECK_NAME = "adversarial-review";

/** Redaction knows a secret by its variable's name, so a token may not be read from a name that it would miss. */
type TokenVariable = `${string}${"TOKEN" | "PASSWORD" | "_PAT"}`;

export interface CodeHost {
  /** In lower case. `--host` takes it, and runs record it. */
  name: string;
  /** Where the token is looked for, in order. No gate gets these variables, whatever the policy says. */
  tokenVariables: readonly [TokenVariable, ...TokenVariable[]];
  /** Match the upper-case names of the host's other tokens, such as those that its CI gives a job. No gate gets them. */
  otherTokens: readonly RegExp[];
  /** The variable that may name the repository. */
  repositoryVariable: string;
  defaultApiUrl: string;
  /** The server that the environment says the token is for, so that a company's token never goes to the public one. */
  apiUrlIn(env: Environment): string | undefined;
  /** What this host's CI says about the job. Null outside it. Makes no call. */
  readPipeline(env: Environment): Pipeline | null;
  /** For a job whose request does not say enough: a push, or a clone that lacks the target branch. */
  readBranches?(env: Environment): Branches;
  connect(address: Address, access: Access): HostApi;
}

export interface Address {
  apiUrl: string;
  repository: string;
}

export interface Pipeline extends Address {
  /** The page of this job or pipeline. */
  url: string | null;
  /** The commit that the pipeline is for. */
  commit: string;
  /** Null for a push, a schedule or a manual start. */
  request: ChangeRequest | null;
  /** A commit of the target branch, at or after the one that the request left from. It may be old, so it sets no rules. */
  knownBase?: string;
  /** Whether the host always makes `commit` from the request, even where git cannot show it, as after a rebase. */
  vouchesForCommit?: boolean;
}

export interface Branches {
  source?: string;
  target?: string;
  /** The target's newest commit. Never a merge base: by branching early, a change could pick old rules. */
  targetTip?: string;
}

export interface Access {
  token: string;
  env: Environment;
  signal: AbortSignal;
}

/** Every call throws a `HostError` with the host's own words when it is refused, and obeys rate limits first. */
export interface HostApi {
  request(number: number): Promise<ChangeRequest>;
  /** Every comment on a request, on its page and on its lines, oldest first. */
  comments(number: number): Promise<HostComment[]>;
  /** Bodies are sent as given: making them inert is the caller's work. */
  addComment(number: number, body: string): Promise<void>;
  editComment(number: number, comment: HostComment, body: string): Promise<void>;
  /** Puts comments on lines of the diff up to `commit`. Returns those that the host would not place. */
  addLineComments(number: number, commit: string, comments: readonly LineComment[]): Promise<LineComment[]>;
  setResolved(number: number, comment: HostComment, resolved: boolean): Promise<void>;
  setStatus(commit: string, status: CommitStatus): Promise<void>;
  /** Whether someone may push to the repository. */
  canWrite(author: HostComment["author"]): Promise<boolean>;
  /** Whether a change can reach this branch without our check. */
  enforcement(branch: string): Promise<Enforcement>;
  close(): Promise<void>;
}

export interface HostComment {
  id: string;
  body: string;
  author: { id: string; name: string };
  /** Written by the token's own account. Anyone can copy a marker, so only these are ever edited. */
  isOurs: boolean;
  createdAt: string;
  /** Others with write access can edit a comment under its author's name. */
  isEdited: boolean;
  /** Null for a comment on the request's page. */
  thread: { id: string; isFirst: boolean; isResolved: boolean } | null;
}

/** An added line has only `newLine`, a removed one only `oldLine`, and an unchanged one both. */
export interface LineComment {
  body: string;
  oldPath: string;
  newPath: string;
  oldLine: number | null;
  newLine: number | null;
}

export interface CommitStatus {
  verdict: VerdictName;
  /** The host cuts it to what it accepts. */
  description: string;
  targetUrl: string | null;
}

/** `unknown`: the token cannot see the setting. `why` is a sentence, with the cure unless it is `required`. */
export interface Enforcement {
  state: "required" | "absent" | "unknown";
  why: string;
}

export class HostError extends Error {
  override readonly name = "HostError";

  /** Null when no answer came. */
  readonly status: number | null;

  constructor(message: string, status: number | null, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

/** The answer, or null if the host refuses with one of these statuses. */
export async function unlessRefused<T>(statuses: readonly number[], call: Promise<T>): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (statuses.some((status) => isStatus(error, status))) return null;
    throw error;
  }
}

export function isStatus(error: unknown, status: number): error is HostError {
  return error instanceof HostError && error.status === status;
}
