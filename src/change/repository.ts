import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Environment } from "../domain/basics.js";
import { messageOf, ReviewError } from "../domain/errors.js";
import { askGit, discover, type GitLocation } from "./git.js";

export interface Repository extends GitLocation {
  objectsDir: string;
  /** Exists only in a shallow clone. */
  shallowFile: string;
}

/** The repository whose working tree holds `cwd`, or null if there is none. */
export async function findRepository(cwd: string, env: Environment): Promise<Repository | null> {
  const folder = await realFolder(cwd);
  const query = [
    "rev-parse",
    "--show-toplevel",
    "--absolute-git-dir",
    "--git-path",
    "objects",
    "--git-path",
    "shallow",
  ];
  const { ok, stdout, stderr } = await discover(folder, env, query);
  if (!ok) {
    if (stderr.includes("not a git repository (or any")) return null;
    const cure = stderr.includes("work tree")
      ? "Run this in a checkout, not in a bare repository or a .git folder."
      : "Try again once `git status` works there.";
    throw new ReviewError("usage", `Git cannot open the repository at ${folder}. ${cure} Git says: ${stderr}`);
  }
  const [root, gitDir, objects, shallow, ...rest] = stdout.toString().split("\n").slice(0, -1);
  if (!root || !gitDir || !objects || !shallow || rest.length > 0) {
    throw new ReviewError("usage", `The path ${JSON.stringify(folder)} holds a line break. Rename that folder.`);
  }
  return {
    root: resolve(root),
    gitDir,
    objectsDir: resolve(folder, objects),
    shallowFile: resolve(folder, shallow),
    env,
  };
}

async function realFolder(path: string): Promise<string> {
  try {
    if (!(await stat(path)).isDirectory()) throw new Error("it is a file");
    return await realpath(path);
  } catch (cause) {
    throw new ReviewError("usage", `Cannot work in ${path} (${messageOf(cause)}). Name a folder that exists.`, {
      cause,
    });
  }
}

/** The name under which this user commits, if one is set. */
export async function userName(repo: Repository): Promise<string | null> {
  return (await askGit(repo, ["config", "--get", "user.name"])) || null;
}
