// A drill's folder. Drills lie below the run root, where no command looks for a review.
import { appendFileSync, existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { findRepository } from "../../change/repository.js";
import { ReviewError } from "../../domain/errors.js";
import { object, string } from "../../domain/schema.js";
import { listRuns, runRoot } from "../../store/run-root.js";
import { readUserFile } from "../../workflow/files.js";
import type { Host } from "../../workflow/host.js";
import { fileOutsideRuns, type OutputFile } from "../../workflow/runs/outside-runs.js";
import { readJsonLines } from "../json-lines.js";
import { recordingSchema } from "../trials/recorded.js";
import type { Recording } from "../trials/trial.js";
import { type DrillEvent, type DrillLog, eventSchema, nameOf, type Plan, planSchema, type TrialId } from "./events.js";

const EVENTS = "events.jsonl";
const REPLIES = "replies.jsonl";
const TRIALS = "trials";

const repliesSchema = object({ key: string, recording: recordingSchema });

export async function drillsRoot({ cwd, env }: Host): Promise<string> {
  // A drill needs no repository, so one that git refuses is a folder like any other.
  const repo = await findRepository(cwd, env).catch(() => null);
  return join(runRoot(repo?.root ?? cwd, env), "drills");
}

/** The drill with this name or path, or with neither, the newest. */
export async function findDrill(name: string | undefined, host: Host): Promise<string> {
  const root = await drillsRoot(host);
  const isDrill = (dir: string): boolean => existsSync(join(dir, EVENTS));
  const newest = listRuns(root).find(isDrill);
  const dir = name === undefined ? newest : [root, host.cwd].map((from) => resolve(from, name.trim())).find(isDrill);
  if (dir) return dir;
  const hint = newest ? `The newest is ${basename(newest)}.` : "Start one with `adversarial-review drill run`.";
  throw new ReviewError("no-run", `There is no drill ${name === undefined ? "" : `"${name}" `}in ${root}. ${hint}`);
}

/** Where `--out` leads, checked before the work is done. */
export function outputFile(out: string, { cwd }: Host): OutputFile {
  const file = fileOutsideRuns(resolve(cwd, out), "--out");
  if ([EVENTS, REPLIES].includes(basename(file.path)) && existsSync(join(dirname(file.path), TRIALS))) {
    throw new ReviewError("usage", `${file.path} is a drill's own record. Give --out another path.`);
  }
  return file;
}

/** Holds the run of one trial. */
export function trialRoot(dir: string, id: TrialId): string {
  return join(dir, TRIALS, nameOf(id));
}

function jsonLines(values: readonly unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}

export function appendEvents(dir: string, events: readonly (Plan | DrillEvent)[]): void {
  appendFileSync(join(dir, EVENTS), jsonLines(events));
}

/** The requests stay out: a replay matches a reply by its place in the trial. */
export function appendRecording(dir: string, key: string, { panel, exchanges }: Recording): void {
  const replies = exchanges.map((exchange) => ({ ...exchange, request: undefined }));
  appendFileSync(join(dir, REPLIES), jsonLines([{ key, recording: { panel, exchanges: replies } }]));
}

export function readLog(dir: string): DrillLog {
  const file = join(dir, EVENTS);
  const [plan, ...events] = readLines<Plan | DrillEvent>(file, (at) => (at === 0 ? planSchema : eventSchema));
  if (!plan) throw new ReviewError("usage", `${file} is empty. Run the drill again.`);
  return { plan: plan as Plan, events: events as DrillEvent[] };
}

export function readRecordings(dir: string): Map<string, Recording> {
  const file = join(dir, REPLIES);
  const lines = existsSync(file) ? readLines<{ key: string; recording: Recording }>(file, () => repliesSchema) : [];
  return new Map(lines.map(({ key, recording }) => [key, recording]));
}

function readLines<T>(file: string, schemaAt: (index: number) => object): T[] {
  return readJsonLines<T>(readUserFile("", file, "the drill"), file, schemaAt).map(({ value }) => value);
}
