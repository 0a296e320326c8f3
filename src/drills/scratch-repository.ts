import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { discover } from "../change/git.js";
import { inScratchFolder } from "../change/scratch.js";
import { ReviewError } from "../domain/errors.js";
import type { Host } from "../workflow/host.js";

export interface ScratchRepository {
  /** Runs workflows in the repository, with none of the user's keys, settings or runs. */
  host: Host;
  git(...args: string[]): Promise<void>;
  commit(files: Record<string, string>, message: string): Promise<void>;
}

const AUTHOR = ["-c", "user.name=Scratch", "-c", "user.email=scratch@example.invalid"];

/** Lends `work` a new git repository on branch `main`, and removes it afterwards. */
export function withScratchRepository<T>(outer: Host, work: (repo: ScratchRepository) => Promise<T>): Promise<T> {
  return inScratchFolder(async (home) => {
    const cwd = join(home, "project");
    const env = {
      PATH: [dirname(process.execPath), outer.env.PATH].join(delimiter),
      HOME: home,
      GIT_CONFIG_NOSYSTEM: "1",
    };
    async function git(...args: string[]): Promise<void> {
      const { ok, stderr } = await discover(cwd, env, [...AUTHOR, ...args]);
      if (!ok) throw new ReviewError("usage", `git ${args[0]} failed. Install git 2.29 or later. ${stderr}`);
    }
    async function commit(files: Record<string, string>, message: string): Promise<void> {
      for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
      await git("add", "--all");
      await git("commit", "--message", message);
    }
    mkdirSync(cwd);
    await git("init", "--initial-branch", "main");
    return work({ host: { ...outer, cwd, env }, git, commit });
  });
}
