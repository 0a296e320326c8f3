// Reviews every case of a source once, and scores the results.
import type { Tier } from "../../domain/tiers.js";
import type { Host } from "../../workflow/host.js";
import { withTrials } from "../trials/open.js";
import type { Fixture, PanelTerms, Replies, Trials } from "../trials/trial.js";
import type { Case, Source } from "./cases.js";
import { TOLERANCE_LINES } from "./places.js";
import { updateRequestMap } from "./request-map.js";
import { type CaseResult, resultOf } from "./results.js";
import { type Scores, scoresOf } from "./scores.js";
import { scriptsFor } from "./script.js";

export type Mode = { mode: "scripted" } | Extract<Replies, { mode: "live" | "folder" }>;

export interface Setting extends PanelTerms {
  source: Source;
  risk: Tier;
  devProviders?: readonly string[];
}

export interface Plan {
  mode: "plan";
  source: string;
  risk: Tier;
  cases: number;
  /** Like the cost, of one review from every seat. */
  calls: number;
  models: string[];
  worst_case_usd: number | null;
  cap_usd: number | null;
}

export interface Evaluation {
  schema_version: 1;
  mode: Mode["mode"];
  source: Pick<Source, "kind" | "name">;
  risk: Tier;
  tolerance_lines: number;
  /** When false, the scores are of the complete cases alone. */
  complete: boolean;
  /** `waiting` is among `incomplete`. */
  counts: { cases: number; complete: number; incomplete: number; waiting: number };
  /** `waiting` counts requests. */
  folder: { dir: string; map: string; waiting: number } | null;
  notes: string[];
  scores: Scores;
  cases: CaseResult[];
}

const MODE_NOTES: Record<Mode["mode"], string> = {
  scripted: "The seats are scripted, with misses and false alarms on purpose. This says nothing about any model.",
  folder: "The replies came from a folder. The models' names are made up, and cost and time say nothing.",
  live: "This holds for these cases, models and rules only. Each case was reviewed once.",
};

const PARTIAL =
  "These scores are partial, and not a fair sample: a case with a blocking finding needs more calls, so it ends last.";

const METHOD =
  `Only blocking findings count. One matches a label within ${TOLERANCE_LINES} lines of it. ` +
  "Ranges are 95% Wilson intervals.";

/** What a live evaluation would ask and could cost. It reads the router's catalog, and makes no paid call. */
export async function planEvaluation(setting: Setting, maxCostUsd: number | undefined, host: Host): Promise<Plan> {
  const { source, risk } = setting;
  const fixtures = source.cases.map((one) => fixtureOf(one, setting));
  const { calls, models, usd, capUsd } = await withQuietTrials(setting, { mode: "live", maxCostUsd }, host, (trials) =>
    trials.worstCase(fixtures),
  );
  const cases = fixtures.length;
  return { mode: "plan", source: source.name, risk, cases, calls, models, worst_case_usd: usd, cap_usd: capUsd };
}

export async function evaluate(setting: Setting, mode: Mode, host: Host): Promise<Evaluation> {
  const { source, risk } = setting;
  const replies = mode.mode === "scripted" ? { ...mode, scripts: scriptsFor(source.cases, risk) } : mode;
  const cases = await withQuietTrials(setting, replies, host, (trials) =>
    Promise.all(source.cases.map((one) => runCase(one, setting, trials, host))),
  );
  const complete = cases.filter(({ incomplete }) => !incomplete).length;
  const waiting = cases.filter(({ incomplete }) => incomplete?.cause === "waiting").length;
  const isPartial = complete < cases.length;
  return {
    schema_version: 1,
    mode: mode.mode,
    source: { kind: source.kind, name: source.name },
    risk,
    tolerance_lines: TOLERANCE_LINES,
    complete: !isPartial,
    counts: { cases: cases.length, complete, incomplete: cases.length - complete, waiting },
    folder: mode.mode === "folder" ? mapFolder(mode.dir, cases) : null,
    notes: [MODE_NOTES[mode.mode], ...source.notes, METHOD, ...(isPartial && complete > 0 ? [PARTIAL] : [])],
    scores: scoresOf(cases),
    cases,
  };
}

function withQuietTrials<T>(
  { policy, capabilities }: Setting,
  replies: Replies,
  host: Host,
  work: (trials: Trials) => Promise<T>,
): Promise<T> {
  // One line for each case says enough: the steps of many reviews at once would bury it.
  return withTrials({ replies, policy, capabilities }, { ...host, onProgress() {} }, work);
}

async function runCase(one: Case, setting: Setting, trials: Trials, { onProgress }: Host): Promise<CaseResult> {
  // Above NORMAL a person would triage, and there would be nothing to measure after it.
  const trial = await trials.run(fixtureOf(one, setting), { key: one.id, triage: "auto" });
  const detail = trial.incomplete ? trial.incomplete.cause : trial.verdict.verdict;
  onProgress({ task: one.id, state: trial.incomplete && detail !== "waiting" ? "failed" : "done", detail });
  return resultOf(one, trial);
}

function fixtureOf({ fixture }: Case, { risk, devProviders }: Setting): Fixture {
  return { ...fixture, risk, devProviders };
}

function mapFolder(dir: string, cases: readonly CaseResult[]): Evaluation["folder"] {
  const map = `${dir}.cases.json`;
  updateRequestMap(map, cases);
  return { dir, map, waiting: cases.flatMap(({ incomplete }) => incomplete?.files ?? []).length };
}
