import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { findRepository, type Repository } from "../../change/repository.js";
import { currentTree } from "../../change/subject.js";
import type { Subject } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { OUTPUTS, PATHS } from "../../domain/layout.js";
import { peekRun } from "../../store/peek.js";
import { listRuns, runRoot } from "../../store/run-root.js";
import { RunStore } from "../../store/run-store.js";
import type { Host } from "../host.js";

export interface Project {
  /** Null outside git. */
  repo: Repository | null;
  /** The folder that holds the runs. */
  root: string;
}

export async function findProject({ cwd, env }: Host): Promise<Project> {
  const here = runRoot(cwd, env);
  const repo = await findRepository(cwd, env).catch((error) => {
    // An unbound run has no use for git, so it goes on where git is missing or refuses the folder.
    const [newest] = listRuns(here);
    if (newest && !peekRun(newest)?.subject) return null;
    throw error;
  });
  // An unbound run lives in the folder where it was started, and a bound one at the top of the repository.
  const top = runRoot(repo?.root ?? cwd, env);
  return { repo, root: here !== top && lastStart(here) > lastStart(top) ? here : top };
}

/** When the newest run under a root began, as text that sorts. Its name gives only the second. */
function lastStart(root: string): string {
  const [dir] = listRuns(root);
  if (!dir) return "";
  const written = statSync(join(dir, PATHS.run), { throwIfNoEntry: false })?.mtime.toISOString();
  return `${basename(dir).split("-", 3).join("-")} ${written ?? ""}`;
}

/** The run with this name or path, or with neither, the newest. */
export function findRun({ repo, root }: Project, name: string | undefined, { cwd, env }: Host): string {
  const runs = listRuns(root);
  const folders = [root, runRoot(cwd, env), runRoot(repo?.root ?? cwd, env), cwd];
  const dir = name ? folders.map((folder) => resolve(folder, name.trim())).find(isRun) : runs[0];
  if (dir) return dir;
  const start = "Start one with `adversarial-review review`, or step by step with `panel init`.";
  if (!name) throw new ReviewError("no-run", `There is no run in ${root}. ${start}`);
  const hint = runs[0] ? `The newest is ${runs[0]}.` : `There is none in ${root}.`;
  throw new ReviewError("no-run", `${name} is not a run. ${hint}`);
}

function isRun(dir: string): boolean {
  return [PATHS.run, PATHS.seal, OUTPUTS.verdict].some((file) => existsSync(join(dir, file)));
}

/** A step that was given no run must not speak of earlier code as if it were today's. */
export async function requireUnmoved(project: Project, { id, records }: RunStore): Promise<void> {
  if (!(await hasMoved(project, records.run?.subject))) return;
  const cure = `Run \`adversarial-review review\` on it with the same arguments, or pass --run ${id} to go on with the earlier code.`;
  throw new ReviewError("blocked", `The code has changed since ${id} began. ${cure}`);
}

/** The run for a step that only reads, and so takes no lock. */
export async function runToRead(name: string | undefined, host: Host): Promise<RunStore> {
  const project = await findProject(host);
  const store = new RunStore(findRun(project, name, host));
  if (!name) await requireUnmoved(project, store);
  return store;
}

/** Whether the code has changed since a run took it as its subject. */
export async function hasMoved({ repo }: Project, subject: Subject | null | undefined): Promise<boolean> {
  return repo !== null && !!subject && (await currentTree(repo, subject)) !== subject.tree;
}
