// Writes a view across the runs under a root. Nothing here changes a run.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { sortedSet } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { inertJson } from "../reports/renderer.js";
import { renderTrendsPage } from "../reports/trends/page.js";
import type { ReadRun } from "../reports/trends/runs.js";
import { summarizeTrends, type Trends } from "../reports/trends/summary.js";
import { listRuns, runRoot } from "../store/run-root.js";
import type { Host } from "./host.js";
import { findProject } from "./runs/find-run.js";
import { fileOutsideRuns, holdsRun } from "./runs/outside-runs.js";
import { readRun } from "./trends-run.js";

export interface TrendsOptions {
  /** The folder that holds the runs. Without it, this repository's. */
  root?: string;
  /** Takes trends.html and trends.json. */
  outDir?: string;
  /** A label for both, such as a date or a build number. Neither holds the time at which it was made. */
  stamp?: string;
}

export interface WrittenTrends extends Trends {
  files: { html: string; json: string };
}

export async function trends({ root, outDir, stamp }: TrendsOptions, host: Host): Promise<WrittenTrends> {
  if (!outDir?.trim()) throw new ReviewError("usage", "Give --out-dir the folder for trends.html and trends.json.");
  const dirs = findRuns(root?.trim() ? resolve(host.cwd, root) : (await findProject(host)).root);
  const output = (name: string) => fileOutsideRuns(resolve(host.cwd, outDir, name), "--out-dir", dirs);
  const [html, json] = [output("trends.html"), output("trends.json")];

  const runs: ReadRun[] = [];
  for (const dir of dirs) {
    // Reading is synchronous, and an interrupt is heard only between turns.
    await nextTurn();
    host.signal.throwIfAborted();
    runs.push(readRun(dir));
  }
  const summary = summarizeTrends(runs, stamp?.trim() || null);
  html.write(renderTrendsPage(summary));
  json.write(inertJson(summary));
  return { ...summary, files: { html: html.path, json: json.path } };
}

/** Those that are named as runs, whatever they hold, and any that was renamed or linked when it was collected. */
function findRuns(root: string): string[] {
  const children = isFolder(root) ? readdirSync(root).map((name) => join(root, name)) : [];
  const runs = sortedSet([...listRuns(root), ...children.filter(holdsRun)]);
  if (runs.length > 0) return runs;
  throw new ReviewError("no-run", whyNoRuns(root));
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

function whyNoRuns(root: string): string {
  const inner = runRoot(root, {});
  if (holdsRun(root)) return `${root} is a single run. Name the folder that holds it.`;
  if (listRuns(inner).length > 0) return `There is no run directly in ${root}. Name ${inner}, which has some.`;
  const cause = isFolder(root) ? `There is no run in ${root}.` : `There is no folder ${root}.`;
  return `${cause} Name the folder that holds the runs, or make one with \`adversarial-review review\`.`;
}
