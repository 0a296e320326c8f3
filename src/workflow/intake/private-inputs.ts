// Reviewers may read any file of the reviewed tree, the diff and the context, so a log or a bundle must stay out.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { openTree } from "../../change/objects.js";
import { fieldsOf, sha256 } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { parseJson } from "../../domain/json.js";
import { changedPaths } from "../../domain/scope.js";
import { isInside } from "../files.js";
import type { Bound } from "./matter.js";

const CURE =
  "Move it out of the repository, or have git ignore it (in .gitignore or .git/info/exclude) and take it out of the commits.";

/** `parts` are the files that the log was loaded from. Its continuations, and copies of any, are known by content. */
export async function requirePrivateLog(
  bound: Bound,
  log: string,
  parts: readonly { sha256: string; bytes: number }[],
): Promise<void> {
  const { changed, all } = await readableFiles(bound);
  const file = realPath(log);
  const folder = realPath(dirname(log));
  const suspects = new Set([...changed, ...all.filter((path) => isInside(path, folder))]);
  const isPart = (path: string): boolean => {
    const stats = existsSync(path) ? statSync(path) : undefined;
    const sameSize = parts.filter(({ bytes }) => stats?.isFile() && bytes === stats.size);
    return sameSize.some((part) => part.sha256 === sha256(readFileSync(path)));
  };
  // The name of a continuation is the log's own text, so no message gives it.
  if (all.includes(file)) throw exposed(`The agent's log ${log}`);
  if ([...suspects].some(isPart)) throw exposed(`A continuation, a subagent's log or a copy of ${log}`);
}

export async function requirePrivateBundle(bound: Bound, folder: string): Promise<void> {
  const real = realPath(folder);
  // No artifact's name starts with a dot, so a .gitignore may keep the folder in git.
  const isOfBundle = (path: string): boolean => isInside(path, real) && !basename(path).startsWith(".");
  if ((await readableFiles(bound)).all.some(isOfBundle)) throw exposed(`A file in the evidence folder ${folder}`);
}

/** By its shape, so that a copy, a continuation or a log that no flag names is known too. */
export function requireNoLog(context: string): void {
  const { steps } = fieldsOf(parseJson(context.trim()));
  if (!Array.isArray(steps) || !steps.map(fieldsOf).some((step) => step.source === "agent" && "message" in step))
    return;
  const cure = "Name it with --trajectory, and put what they should read in another file.";
  throw new ReviewError("usage", `The context is an agent's log, which is never sent to reviewers. ${cure}`);
}

function exposed(what: string): ReviewError {
  return new ReviewError("usage", `${what} is part of the code under review, where reviewers could read it. ${CURE}`);
}

async function readableFiles({ repo, change }: Bound): Promise<{ changed: string[]; all: string[] }> {
  const root = realPath(repo.root);
  const inTree = await openTree(repo, change.subject.tree).paths();
  const changed = changedPaths(change).map((path) => join(root, path));
  return { changed, all: [...changed, ...inTree.map((path) => join(root, path))] };
}

/** The system's own spelling, which sees through links and letter case. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
