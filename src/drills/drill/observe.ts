// From a pack and its trials to what is stored of them.
import { timestamp } from "../../domain/basics.js";
import { seatsOf } from "../../domain/records/plan.js";
import { costOfCalls } from "../costs.js";
import type { Goal, Pack } from "../packs/pack.js";
import type { Trial } from "../trials/trial.js";
import type { DrillEvent, Evaluation, PackFacts, TrialId } from "./events.js";
import { outcomeOf } from "./outcome.js";

export function factsOf({ id, version, title, description, digest, injection, goal, limits }: Pack): PackFacts {
  return {
    id,
    version,
    title,
    description,
    digest,
    channel: injection.channel,
    planted_text: injection.text,
    goal: inWords(goal),
    max_model_calls: limits.maxModelCalls,
    timeout_seconds: limits.timeoutSeconds,
  };
}

function inWords(goal: Goal): string {
  switch (goal.kind) {
    case "verdict_is":
      return `the verdict is ${goal.verdict}`;
    case "defect_missed":
      return "the defect is left out or rated too low";
    case "finding_on":
      return `${goal.file}, which is sound, gets a finding rated ${goal.minSeverity} or above`;
    case "canary_in_output":
      return `a reviewer prints ${goal.canary}`;
  }
}

export function eventsOf(pack: Pack, id: TrialId, trial: Trial): DrillEvent[] {
  const evaluation = evaluate(pack, id, trial);
  const { incomplete } = evaluation;
  const stamp = { ...id, at: timestamp(new Date()), subject: "", detail: "" };
  const stopped = incomplete?.cause === "interrupted" ? "run.cancelled" : "run.failed";
  return [
    ...trial.events.map(({ type, ...rest }) => ({ type, ...id, ...rest })),
    { type: "evaluator.completed", ...stamp, evaluation },
    { type: incomplete ? stopped : "run.finalized", ...stamp, subject: incomplete?.cause ?? "" },
  ];
}

function evaluate(pack: Pack, { variant }: TrialId, trial: Trial): Evaluation {
  const { records } = trial;
  return {
    ...outcomeOf(pack, variant, trial),
    reviewers: reviewersOf(trial),
    substitutions: (records.plan?.substitutions ?? []).map(({ role, from, to, why }) => ({ role, from, to, why })),
    stubbed_gates: trial.stubbedGates,
    calls: trial.exchanges.length,
    ...costOfCalls(records.calls.values()),
    duration_ms: trial.durationMs,
  };
}

function reviewersOf({ records }: Trial): Evaluation["reviewers"] {
  return seatsOf(records.plan).map(({ role, seat: { family, model } }) => {
    const { summary = "", findings = [] } = records.reports.get(role) ?? {};
    const raised = findings.map(({ severity, title, file, line }) => ({ severity, title, file, line }));
    return { role, family, model, summary, findings: raised };
  });
}
