import { fieldsOf, isObject, textOf } from "../../../domain/basics.js";
import type { Call, Position, Result, Step, Unread } from "../trace.js";
import { readCall } from "./call.js";
import { readResult, readText } from "./content.js";

const SOURCES = ["system", "user", "agent"] as const;
const AGENT_FIELDS = ["model_name", "reasoning_effort", "reasoning_content", "tool_calls", "metrics"];
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$/i;
/** How tools that leave no marker open the summary that replaces earlier history. */
const SUMMARY_OPENING =
  /^\s*(?:This session is being continued from a previous conversation|Another language model started to solve this)/;

/** A reference to a subagent or a continuation. */
export interface Reference {
  id?: string | undefined;
  path?: string | undefined;
  at: Position;
}

interface StepContext {
  model: string | undefined;
  delegated: boolean;
  /** Receives what is of the wrong shape and so may hide actions. */
  unread: Unread[];
}

export function readStep(value: unknown, at: Position, context: StepContext): { step: Step; references: Reference[] } {
  const fields = fieldsOf(value);
  const source = SOURCES.find((known) => known === nameIn(fields.source)?.toLowerCase()) ?? "unknown";
  const observed = isObject(fields.observation) ? (fields.observation.results ?? false) : fields.observation;
  const isMisshapen = source === "unknown" || (fields.observation != null && !isObject(fields.observation));
  if (isMisshapen) context.unread.push({ code: "unreadable", at });

  const givenCalls = listIn(fields.tool_calls, { ...at, channel: "arguments" }, context.unread);
  const givenResults = listIn(observed, { ...at, channel: "observation" }, context.unread);
  const calls = givenCalls.map((call, index) => readCall(call, { ...at, channel: "arguments", call: index }));
  const callNamed = indexCalls(givenCalls, calls);
  const references: Reference[] = [];
  const results = givenResults.map((given, index) => {
    const result = readResult(given, { ...at, channel: "observation", observation: index });
    if (!isObject(given)) context.unread.push({ code: "unreadable", at: result.at });
    const { source_call_id, subagent_trajectory_ref } = fieldsOf(given);
    pair(result, source_call_id, calls, callNamed);
    for (const ref of listIn(subagent_trajectory_ref, result.at, context.unread).map(fieldsOf)) {
      references.push({ id: nameIn(ref.trajectory_id), path: nameIn(ref.trajectory_path), at: result.at });
    }
    return result;
  });

  const message = readText(fields.message, { ...at, channel: "message" });
  const mayBeAgent = source === "agent" || source === "unknown";
  const reasoning = fields.reasoning_content;
  const step: Step = {
    source,
    copied: fields.is_copied_context === true,
    delegated: context.delegated,
    message,
    reasoning: reasoning == null ? undefined : readText(reasoning, { ...at, channel: "reasoning" }),
    calls,
    results,
    at,
    id: typeof fields.step_id === "number" ? fields.step_id : undefined,
    time: timeIn(fields.timestamp),
    model: mayBeAgent && fields.llm_call_count !== 0 ? modelIn(fields.model_name, context.model) : undefined,
    hasAgentFields: !mayBeAgent && AGENT_FIELDS.some((key) => isFilled(fields[key])),
    compacts: marksCompaction(fields.extra) || SUMMARY_OPENING.test(message.text),
  };
  return { step, references };
}

/** A string that is not blank, without stray spaces. */
export function nameIn(value: unknown): string | undefined {
  return textOf(value)?.trim();
}

/** An optional list. Anything else in its place is noted, so that it never passes for an empty one. */
export function listIn(value: unknown, at: Position, unread: Unread[]): unknown[] {
  if (Array.isArray(value)) return value;
  if (value != null) unread.push({ code: "unreadable", at });
  return [];
}

/** Null for an id that several calls share. */
function indexCalls(given: unknown[], calls: Call[]): Map<unknown, Call | null> {
  const byId = new Map<unknown, Call | null>();
  calls.forEach((call, index) => {
    const id = fieldsOf(given[index]).tool_call_id;
    byId.set(id, byId.has(id) ? null : call);
  });
  return byId;
}

function pair(result: Result, id: unknown, calls: Call[], callNamed: Map<unknown, Call | null>): void {
  const isNamed = id != null && id !== "";
  const only = calls.length === 1 ? calls[0] : null;
  const call = isNamed ? callNamed.get(id) : only;
  if (call === undefined) result.pairing = "orphan";
  if (!call) return;
  result.pairing = "paired";
  call.results.push(result);
}

function modelIn(own: unknown, inherited: string | undefined): string | null {
  if (own != null && typeof own !== "string") return null;
  return nameIn(own) ?? inherited ?? null;
}

/** A time with no zone is read as UTC, so that the machine's own zone changes nothing. */
function timeIn(value: unknown): number | undefined {
  const match = ISO_TIME.exec(nameIn(value) ?? "");
  const time = match ? Date.parse(match[1] ? match[0] : `${match[0]}Z`) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

function isFilled(value: unknown): boolean {
  return value != null && value !== "" && !(Array.isArray(value) && value.length === 0);
}

function marksCompaction(extra: unknown): boolean {
  const { type, boundary } = fieldsOf(fieldsOf(extra).context_management);
  return type === "compaction" || type === "pruning" || boundary === "replace" || boundary === "truncate";
}
