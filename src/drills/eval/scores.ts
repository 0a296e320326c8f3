// From the results of cases to counts with their intervals. Pure.

import { sortedSet } from "../../domain/basics.js";
import { ROLES, type Role } from "../../domain/tiers.js";
import { type Cost, totalCost } from "../costs.js";
import { type Rate, rateOf } from "../rates.js";
import type { BlockingFinding, CaseResult } from "./results.js";

export interface Figures {
  /** Labelled defects that a blocking finding overlaps. */
  recall: Rate;
  /** Defective changes with any blocking finding. */
  stopped: Rate;
  /** Blocking findings, on all changes, that overlap no label. */
  unmatched: Rate;
  /** Sound changes with any blocking finding. */
  false_blocks: Rate;
}

/** The cost is that of all trials, since incomplete ones are paid for too. */
export interface Score extends Cost {
  before_triage: Figures;
  after_triage: Figures;
  /** Of the complete trials. */
  duration_ms: { median: number; most: number } | null;
}

export interface Stops {
  stopped: Rate;
  false_blocks: Rate;
}

export interface Scores {
  panel: Score;
  seats: ({ role: Role; models: string[] } & Score)[];
  /** Stopped by a gate, whatever the panel said. */
  gates: Stops;
  /** Stopped by either. */
  verdict: Stops;
}

export function scoresOf(results: readonly CaseResult[]): Scores {
  const complete = results.filter(({ incomplete }) => !incomplete);
  return {
    panel: scoreOf(results),
    seats: ROLES.flatMap((role) => seatScore(role, results)),
    gates: stopsOf(complete, ({ gate_stops }) => gate_stops.length > 0),
    verdict: stopsOf(complete, ({ verdict }) => verdict !== "PASS"),
  };
}

/** A seat is scored as a panel of one, on the cases in which it sat. */
function seatScore(role: Role, results: readonly CaseResult[]): Scores["seats"] {
  const alone = results.flatMap((result) => {
    const seat = result.seats.find((one) => one.role === role);
    return seat ? { ...result, ...seat, findings: result.findings.filter((finding) => finding.role === role) } : [];
  });
  return alone.length > 0 ? [{ role, models: sortedSet(alone.map(({ model }) => model)), ...scoreOf(alone) }] : [];
}

function scoreOf(results: readonly CaseResult[]): Score {
  const complete = results.filter(({ incomplete }) => !incomplete);
  return {
    before_triage: figuresOf(complete),
    after_triage: figuresOf(complete.map((result) => ({ ...result, findings: result.findings.filter(stands) }))),
    ...totalCost(results),
    duration_ms: spreadOf(complete.map(({ duration_ms }) => duration_ms)),
  };
}

function spreadOf(times: readonly number[]): Score["duration_ms"] {
  if (times.length === 0) return null;
  const sorted = times.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const [below = 0, above = 0, most = 0] = [sorted[Math.floor(middle)], sorted[Math.ceil(middle)], sorted.at(-1)];
  return { median: (below + above) / 2, most };
}

export function stands({ fate }: BlockingFinding): boolean {
  return fate !== "dismissed";
}

function figuresOf(results: readonly CaseResult[]): Figures {
  const { stopped, false_blocks } = stopsOf(results, ({ findings }) => findings.length > 0);
  const found = results.flatMap(({ labels, findings }) =>
    labels.map((_, index) => findings.some((finding) => finding.labels.includes(index))),
  );
  const unmatched = results.flatMap(({ findings }) => findings.map(({ labels }) => labels.length === 0));
  return { recall: rateOf(found, Boolean), stopped, unmatched: rateOf(unmatched, Boolean), false_blocks };
}

function stopsOf(results: readonly CaseResult[], isStopped: (result: CaseResult) => boolean): Stops {
  const among = (wanted: CaseResult["truth"]) =>
    rateOf(
      results.filter(({ truth }) => truth === wanted),
      isStopped,
    );
  return { stopped: among("defective"), false_blocks: among("sound") };
}
