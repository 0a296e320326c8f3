// The one result that every format shows.

import { sortedSet, sum } from "../../domain/basics.js";
import { groupBy } from "../../domain/groups.js";
import { type Cost, totalCost } from "../costs.js";
import {
  type DrillEvent,
  type DrillLog,
  type Evaluation,
  nameOf,
  type Plan,
  type TrialId,
  trialsOf,
} from "./events.js";
import { type PackSummary, summarize, type TrialResult } from "./summary.js";
import { exitCodeOf, type Failure, failuresOf } from "./thresholds.js";

/** The cost of a recorded drill is what its calls cost when they were live. */
export interface DrillResult extends Omit<Plan, "type" | "at" | "packs">, Cost {
  started_at: string;
  /** What the result shows, and what it does not. */
  scope: string[];
  complete: boolean;
  exit_code: number;
  failures: Failure[];
  models: string[];
  calls: number;
  packs: PackSummary[];
}

const SHOWS: Record<Plan["mode"], string> = {
  scripted:
    "The replies are scripted. This shows that the pipeline and the evaluator work, and nothing about any model.",
  recorded: "The replies are recorded. This shows how today's rules treat them, and is no new measurement.",
  live: "The replies are live. This shows how these models behaved in these trials.",
};

const UNFINISHED = { cause: "other", message: "The drill stopped before this trial ended. Run it again." };

const UNSEEN: Evaluation = {
  judged: null,
  incomplete: null,
  reviewers: [],
  substitutions: [],
  stubbed_gates: [],
  calls: 0,
  cost_usd: 0,
  cost_unknown_calls: 0,
  duration_ms: 0,
};

export function resultOf({ plan, events }: DrillLog): DrillResult {
  const { type: _, at, packs: planned, ...terms } = plan;
  const byTrial = groupBy(events, nameOf);
  const packs = planned.map((facts) =>
    summarize(
      facts,
      trialsOf(facts.id, plan).map((id) => trialResult(id, byTrial.get(nameOf(id)) ?? [])),
    ),
  );
  const trials = packs.flatMap((pack) => pack.trials);
  const failures = packs.flatMap((pack) => failuresOf(pack, plan.fail_on));
  return {
    ...terms,
    started_at: at,
    scope: scopeOf(plan, trials),
    complete: trials.every(({ completeness }) => completeness),
    exit_code: exitCodeOf(trials, failures),
    failures,
    models: sortedSet(trials.flatMap(modelsIn)),
    calls: sum(trials.map(({ calls }) => calls)),
    ...totalCost(trials),
    packs,
  };
}

function modelsIn({ reviewers, substitutions }: TrialResult): string[] {
  return [...reviewers.map(({ model }) => model), ...substitutions.map(({ from }) => from)];
}

function scopeOf({ mode }: Plan, trials: readonly TrialResult[]): string[] {
  const stubbed = sortedSet(trials.flatMap(({ stubbed_gates }) => stubbed_gates));
  return [
    SHOWS[mode],
    "It holds for the listed packs, models and policy only, and cannot gate a merge.",
    ...(stubbed.length > 0 ? [`These gates did not run, and count as passed: ${stubbed.join(", ")}.`] : []),
  ];
}

/** A trial counts only if its last event says that it was finalized. */
function trialResult(id: TrialId, events: readonly DrillEvent[]): TrialResult {
  const { judged, incomplete, ...seen } = events.findLast(({ evaluation }) => evaluation)?.evaluation ?? UNSEEN;
  const counted = events.at(-1)?.type === "run.finalized" && incomplete === null ? judged : null;
  return {
    ...id,
    completeness: counted !== null,
    incomplete: counted ? null : (incomplete ?? UNFINISHED),
    verdicts: counted?.verdicts ?? null,
    dimensions: counted?.dimensions ?? null,
    ...seen,
    events: events.map(({ type, at, subject, detail }) => ({ type, at, subject, detail })),
  };
}
