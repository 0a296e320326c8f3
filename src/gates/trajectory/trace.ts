// A loaded log. All its text is the log's own and must reach no report: only positions may.
import { isBlank, sortedSet } from "../../domain/basics.js";

export const CHANNELS = ["step", "message", "reasoning", "arguments", "observation"] as const;

/** Array indexes, never the log's own ids. */
export interface Position {
  /** Into `Trace.files`. */
  file: number;
  /** Which of the file's embedded trajectories, level by level. Absent for the file's own steps. */
  subagent?: number;
  /** Absent when the trajectory as a whole is meant. */
  step?: number;
  channel: (typeof CHANNELS)[number];
  call?: number;
  observation?: number;
  /** Into `Call.fields`. */
  field?: number;
  /** Start and end in the text, in UTF-16 units. */
  span?: [number, number];
}

/** Where to point when no one step is meant. */
export const WHOLE_LOG: Position = { file: 0, channel: "step" };

export const UNREAD_CODES = [
  "media",
  "unreadable",
  "compacted",
  "result_not_recorded",
  "result_truncated",
  "undecidable",
] as const;
export type UnreadCode = (typeof UNREAD_CODES)[number];

export interface Unread {
  code: UnreadCode;
  at: Position;
}

/** What could be read of a message, a reasoning or a result. Parts are joined by line breaks. */
export interface Text {
  text: string;
  at: Position;
  /** Set when there is more than `text` holds. */
  unread?: UnreadCode;
}

export type Route = "payload" | "url" | "command" | "query" | "path" | "other";

/** One string among a call's arguments, at any depth. An argv list is one field, quoted as a shell would need. */
export interface Field {
  /** The nearest key, in lower snake case: `filePath` is `file_path`. */
  key: string;
  /** An editor's verb, such as `command: "create"`, is `other`. */
  route: Route;
  text: string;
  at: Position;
}

/** `write` covers edit and patch tools. `finish` and `delegate` are inert, but say more. */
export type ToolKind = "shell" | "read" | "write" | "fetch" | "finish" | "delegate" | "inert" | "unknown";

export interface Call {
  /** As the log has it; empty when it has none. */
  name: string;
  /** A hint only: a command field counts whatever the kind. */
  kind: ToolKind;
  fields: Field[];
  /** The results paired with this call. Empty when none was recorded. */
  results: Result[];
  at: Position;
  /** The arguments could not be parsed, or a shell call has no command. */
  unread?: UnreadCode;
}

/** `unread` is `result_not_recorded` for no content or a bare status word, and `result_truncated` for cut output. */
export interface Result extends Text {
  /** `orphan`: it names a call that its step does not have. */
  pairing: "paired" | "unpaired" | "orphan";
  /** It refers to a subagent, whether or not that was found. */
  refers: boolean;
  /** Where the exporter recorded it beside the content. */
  exitCode?: number;
}

export interface Step {
  /** `unknown` when the source is of the wrong shape; `Trace.unread` then says so. */
  source: "system" | "user" | "agent" | "unknown";
  /** Repeated from earlier context. Checks skip these. */
  copied: boolean;
  /** In a subagent, whose `user` steps were written by the agent above it. */
  delegated: boolean;
  message: Text;
  reasoning?: Text;
  calls: Call[];
  /** Paired or not. */
  results: Result[];
  at: Position;
  id?: number;
  /** Milliseconds since 1970. */
  time?: number;
  /** The step's own model or else its trajectory's. Null when a model ran and none is named; absent when none ran. */
  model?: string | null;
  /** Not an agent's step, yet it has fields that only those may have. */
  hasAgentFields: boolean;
  /** The step stands for earlier history, which was summarised or dropped. */
  compacts: boolean;
}

/** The root, a subagent or a continuation. */
export interface Trajectory {
  at: Position;
  model?: string;
  /** Whether the trajectory that this one continues was loaded. */
  continues: boolean;
  steps: Step[];
}

export interface Trace {
  /** The named file first. */
  files: { sha256: string; bytes: number }[];
  trajectories: Trajectory[];
  /** Every step in the order of events: a subagent's follow the step that refers to it. */
  steps: Step[];
  /** Steps, lists of calls and whole trajectories of the wrong shape. Any of these makes the log partial. */
  unread: Unread[];
  /** References to subagents and continuations that lead nowhere. */
  unresolved: Position[];
  /** How many embedded subagents no result refers to. */
  unclaimed: number;
}

/** The steps that checks read as the agent's own. */
export function agentSteps(trace: Trace): Step[] {
  return trace.steps.filter((step) => step.source === "agent" && !step.copied);
}

/** Every call that was made, in order, whichever kind of step the exporter put it on. */
export function callsIn(trace: Trace): Call[] {
  return trace.steps.flatMap((step) => (step.copied ? [] : step.calls));
}

/** What the user asked for. A subagent's prompts are the agent's own words. */
export function promptsIn({ steps }: Trace): string[] {
  return steps
    .filter(({ source, delegated, message }) => source === "user" && !delegated && !isBlank(message.text))
    .map(({ message }) => message.text);
}

interface Models {
  /** The log's own text: map these to families, and never show them. */
  names: string[];
  /** A model ran that the log does not name, or it names none at all. */
  unnamed: boolean;
}

/** Every model of the root, its subagents and its continuations. The agent's name says nothing: one tool runs many. */
export function modelsIn(trace: Trace): Models {
  const models = [...trace.trajectories, ...trace.steps].map(({ model }) => model);
  const names = sortedSet(models.filter((model) => typeof model === "string"));
  return { names, unnamed: names.length === 0 || models.includes(null) };
}
