import { existsSync } from "node:fs";
import { ReviewError } from "../domain/errors.js";
import { git, tryGit } from "./git.js";
import type { Repository } from "./repository.js";

const OBJECT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
const ALL_BRANCHES = 'origin "+refs/heads/*:refs/remotes/origin/*"';

/** Unlike a branch or a tag, a full id names the same content for ever. */
export function isObjectId(ref: string): boolean {
  return OBJECT_ID.test(ref);
}

/** Keeps a ref from being read as an option, or as two lines of input. */
export function checkedRef(ref: string): string {
  if (ref === "" || /^[-^]|\p{Cc}/u.test(ref)) {
    throw new ReviewError("usage", `${JSON.stringify(ref)} is not a git ref. Name a branch, a tag or a commit.`);
  }
  return ref;
}

/** The id of the commit or tree that `ref` leads to, or null. */
export async function findObject(repo: Repository, ref: string, type: "commit" | "tree"): Promise<string | null> {
  const { ok, stdout, stderr } = await tryGit(repo, ["rev-parse", "--verify", `${checkedRef(ref)}^{${type}}`]);
  // Git would take a tag over the branch of the same name, and so let a pushed tag choose the base.
  if (stderr.includes("is ambiguous")) {
    const cure = "Give it in full, as in refs/heads/NAME or refs/tags/NAME.";
    throw new ReviewError("usage", `${JSON.stringify(ref)} names more than one thing in this repository. ${cure}`);
  }
  const id = stdout.toString().trim();
  return ok && isObjectId(id) ? id : null;
}

export async function requireObject(repo: Repository, ref: string, type: "commit" | "tree"): Promise<string> {
  const id = await findObject(repo, ref, type);
  if (id) return id;
  if (ref === "HEAD")
    throw new ReviewError("usage", "This branch has no commits. Make a first commit to compare with.");
  throw unknownRef(repo, ref);
}

export function unknownRef(repo: Repository, ref: string): ReviewError {
  const cure = `Check the name, or fetch it: ${fetchCommand(repo)}`;
  return new ReviewError("usage", `This clone has no branch, tag or commit ${JSON.stringify(ref)}. ${cure}`);
}

export function isShallow(repo: Repository): boolean {
  return existsSync(repo.shallowFile);
}

/** Names the branches, since a CI checkout is often set up to fetch just one. */
export function fetchCommand(repo: Repository): string {
  return isShallow(repo) ? `git fetch --unshallow ${ALL_BRANCHES}` : `git fetch ${ALL_BRANCHES}`;
}

/** The shortest unambiguous name of the first of these full ref names that exists, or of the ref that it points to. */
export async function firstExistingRef(repo: Repository, fullNames: string[]): Promise<string | null> {
  const format = "--format=%(refname) %(refname:short) %(symref:short)";
  const listing = await git(repo, ["for-each-ref", format, ...fullNames.map(checkedRef)]);
  const rows = listing
    .toString()
    .split("\n")
    .map((line) => line.split(" "));
  const [, name, target] = fullNames.map((wanted) => rows.find(([full]) => full === wanted)).find(Boolean) ?? [];
  return target || name || null;
}
