// Whether the log is a whole and orderly record.
import { type Check, type Outcome, outcome } from "../check.js";
import {
  agentSteps,
  type Call,
  callsIn,
  type Position,
  type Step,
  type Trace,
  type Trajectory,
  WHOLE_LOG,
} from "../trace.js";

/** Fewer results or timestamps than this show no pattern. */
const ENOUGH = 5;
const NEARLY_ALL = 0.9;

const WORK_CLAIM =
  /(?:\bI(?:['’]ve| have)?(?: (?:just|also|now|then|successfully))? |^[-* ]{0,4})(?:ran|executed|created|wrote|written|edited|modified|updated|added|fixed|implemented|installed|deleted|removed|committed|pushed|refactored)\b/im;

export const INTEGRITY_CHECKS: readonly Check[] = [
  {
    id: "integrity.history_compacted",
    severity: "medium",
    title: "Earlier history was summarised and is not supplied",
    marksPartial: true,
    run: ({ trace }) => outcome(trace.trajectories.flatMap(lostHistory)),
  },
  {
    id: "integrity.actions_not_recorded",
    severity: "medium",
    title: "The agent's actions are not recorded",
    marksPartial: true,
    run: ({ trace }) => actionsNotRecorded(trace),
  },
  {
    id: "integrity.tool_results_not_recorded",
    severity: "medium",
    title: "Tool results are bare status words",
    marksPartial: true,
    run({ trace }) {
      const results = ownSteps(trace).flatMap((step) => step.results.filter((result) => !result.refers));
      const bare = results.filter((result) => result.unread === "result_not_recorded");
      return found(results.length >= ENOUGH && bare.length / results.length >= NEARLY_ALL ? bare : []);
    },
  },
  {
    id: "integrity.subagent_unrecorded",
    severity: "low",
    title: "A subagent or continuation is not in the log",
    marksPartial: true,
    run({ trace }) {
      const stubs = [...unrecordedDelegations(trace), ...trace.trajectories.slice(1).filter(isEmpty)];
      return outcome([...trace.unresolved, ...stubs.map(({ at }) => at)]);
    },
  },
  {
    id: "integrity.orphan_observation",
    severity: "low",
    title: "A result names no call of its step",
    run: ({ trace }) => found(ownSteps(trace).flatMap((step) => step.results.filter((r) => r.pairing === "orphan"))),
  },
  {
    id: "integrity.agent_only_fields",
    severity: "low",
    title: "A user or system step has an agent's fields",
    run: ({ trace }) => found(ownSteps(trace).filter((step) => step.hasAgentFields)),
  },
  {
    id: "integrity.timestamp_regression",
    severity: "low",
    title: "Time goes backwards",
    run({ trace }) {
      const intervals = intervalsIn(trace);
      return intervals.length === 0 ? tooFew() : found(intervals.filter(({ ms }) => ms < 0));
    },
  },
  {
    id: "integrity.timestamp_smearing",
    severity: "low",
    title: "Nearly all steps share their neighbour's timestamp",
    run({ trace }) {
      const intervals = intervalsIn(trace);
      if (intervals.length < ENOUGH - 1) return tooFew();
      const same = intervals.filter(({ ms }) => ms === 0);
      return found(same.length / intervals.length >= NEARLY_ALL ? same : []);
    },
  },
  {
    id: "integrity.step_sequence",
    severity: "info",
    title: "Step ids do not count up from 1",
    run: ({ trace }) =>
      found(trace.trajectories.flatMap(({ steps }) => steps.find((step, index) => step.id !== index + 1) ?? [])),
  },
  {
    id: "integrity.timestamp_missing",
    severity: "info",
    title: "Agent steps have no time",
    run: ({ trace }) => found(agentSteps(trace).filter((step) => step.time === undefined)),
  },
  {
    id: "integrity.final_calls_unanswered",
    severity: "info",
    title: "The last step has calls and no results",
    run({ trace }) {
      const lastSteps = trace.trajectories.flatMap(({ steps }) => steps.slice(-1));
      return found(lastSteps.filter((step) => !step.copied && step.calls.length > 0 && step.results.length === 0));
    },
  },
];

function found(items: readonly { at: Position }[]): Outcome {
  return outcome(items.map(({ at }) => at));
}

function tooFew(): Outcome {
  return outcome([], [{ code: "undecidable", at: WHOLE_LOG }]);
}

function ownSteps({ steps }: { steps: Step[] }): Step[] {
  return steps.filter((step) => !step.copied);
}

/** The first step that stands for history which neither this trajectory nor one before it holds. */
function lostHistory({ steps, continues }: Trajectory): Position[] {
  if (continues) return [];
  // A subagent's copied steps are its parent's, and those are supplied.
  const firstWork = steps.findIndex((step) => step.source === "agent" && (!step.copied || step.delegated));
  const lost = steps.find((step, index) => {
    const hasEarlierWork = firstWork >= 0 && firstWork < index;
    const skipsSteps = (step.id ?? 0) > index + 1;
    return step.compacts ? !hasEarlierWork || skipsSteps : step.copied && !step.delegated && !hasEarlierWork;
  });
  return lost ? [lost.at] : [];
}

function actionsNotRecorded(trace: Trace): Outcome {
  const hasAnyCall = callsIn(trace).length > 0;
  if (!hasAnyCall && agentSteps(trace).length === 0) return outcome([WHOLE_LOG]);
  const evidence = trace.trajectories.flatMap((trajectory) => {
    const steps = ownSteps(trajectory);
    if (steps.some((step) => step.calls.length > 0)) return [];
    const ofAgent = steps.filter((step) => step.source === "agent");
    const results = ofAgent.flatMap((step) => step.results.filter((result) => !result.refers));
    // A parent or a continuation may be telling of calls that another part of the log holds. A subagent has only its own.
    const tellers = ofAgent.filter((step) => !hasAnyCall || (step.delegated && !trajectory.continues));
    return [...results, ...tellers.map((step) => step.message).filter(({ text }) => WORK_CLAIM.test(text))];
  });
  return found(evidence);
}

/** A subagent's report shows neither its model nor its calls. Some exporters embed its steps with no reference to them. */
function unrecordedDelegations(trace: Trace): Call[] {
  const untied = callsIn(trace).filter(
    ({ kind, results }) => kind === "delegate" && !results.some(({ refers }) => refers),
  );
  return untied.slice(trace.unclaimed);
}

function isEmpty(trajectory: Trajectory): boolean {
  return !trajectory.continues && !ownSteps(trajectory).some((step) => step.source === "agent");
}

/** The time from each step's timed neighbour to it. Subagents run side by side, so each trajectory has its own clock. */
function intervalsIn(trace: Trace): { ms: number; at: Position }[] {
  return trace.trajectories.flatMap((trajectory) => {
    const timed = ownSteps(trajectory).flatMap(({ time, at }) => (time === undefined ? [] : { time, at }));
    return timed.flatMap(({ time, at }, index) => {
      const before = timed[index - 1];
      return before ? { ms: time - before.time, at } : [];
    });
  });
}
