import { CHANNELS, type Position, type Step, type Trace } from "./trace.js";

const INDEXES = ["subagent", "step", "call", "observation", "field"] as const;

/** Copies a position field by field, so that nothing else rides along. Throws on one that the trace does not have. */
export function placeIn(trace: Trace): (at: Position) => Position {
  const wholes = new Set(trace.trajectories.map(({ at }) => stepKey(at)));
  const steps = new Map(trace.steps.map((step) => [stepKey(step.at), step]));
  const exists = (at: Position): boolean => {
    const step = steps.get(stepKey(at));
    return step ? isInStep(at, step) : at.channel === "step" && wholes.has(stepKey(at));
  };
  // What the loader could not read has a place in the file, but may have none in the trace.
  const lost = new Set([...trace.unread.map(({ at }) => at), ...trace.unresolved]);
  return (at) => {
    if (!lost.has(at) && !(isWellFormed(at) && exists(at))) throw new RangeError("The position is outside the log.");
    const copy: Position = { file: at.file, channel: at.channel };
    for (const name of INDEXES) if (at[name] !== undefined) copy[name] = at[name];
    if (at.span) copy.span = [at.span[0], at.span[1]];
    return copy;
  };
}

export function stepKey({ file, subagent, step }: Position): string {
  return `${file}/${subagent}/${step}`;
}

function isWellFormed(at: Position): boolean {
  const numbers = [at.file, ...INDEXES.map((name) => at[name] ?? 0), ...(at.span ? [at.span[0], at.span[1]] : [])];
  return CHANNELS.includes(at.channel) && numbers.every((number) => Number.isInteger(number) && number >= 0);
}

function isInStep(at: Position, step: Step): boolean {
  const call = step.calls[at.call ?? -1];
  const field = call?.fields[at.field ?? -1];
  const result = step.results[at.observation ?? -1];
  if ((at.call !== undefined && !call) || (at.field !== undefined && !field)) return false;
  if (at.observation !== undefined && !result) return false;
  if (!at.span) return true;
  return at.span[0] <= at.span[1] && at.span[1] <= (textAt(at, step)?.length ?? -1);
}

export function textAt(at: Position, step: Step): string | undefined {
  const texts = {
    step: undefined,
    message: step.message,
    reasoning: step.reasoning,
    arguments: step.calls[at.call ?? -1]?.fields[at.field ?? 0],
    observation: step.results[at.observation ?? -1],
  };
  return texts[at.channel]?.text;
}
