// What became of one case, read from its trial's records.
import { sum } from "../../domain/basics.js";
import { seatsOf } from "../../domain/records/plan.js";
import type { Role } from "../../domain/tiers.js";
import type { FindingSummary, VerdictName } from "../../domain/verdict.js";
import { type Cost, costOfCalls } from "../costs.js";
import { quotedSpan } from "../spans.js";
import type { CompleteTrial, Incomplete, Trial } from "../trials/trial.js";
import type { Case } from "./cases.js";
import { overlaps, type Place } from "./places.js";

export interface BlockingFinding
  extends Place,
    Pick<FindingSummary, "id" | "role" | "kind" | "severity" | "title" | "evidence" | "scenario"> {
  /** `dismissed` by automatic triage, or still blocking. */
  fate: FindingSummary["status"];
  /** The labels that it overlaps, by their index in the case. */
  labels: number[];
}

export interface SeatResult extends Cost {
  role: Role;
  model: string;
  /** The time of its calls, added up. */
  duration_ms: number;
}

export interface CaseResult extends Omit<Case, "fixture">, Cost {
  /** When set, the case counts toward no score but cost, and has no verdict or findings. */
  incomplete: Incomplete | null;
  verdict: VerdictName | null;
  findings: BlockingFinding[];
  /** What stopped it apart from findings: a gate, or a rule such as that on unreadable files. */
  gate_stops: string[];
  seats: SeatResult[];
  duration_ms: number;
}

export function resultOf({ fixture: _fixture, ...known }: Case, trial: Trial): CaseResult {
  const reasons = trial.verdict?.reason_codes ?? [];
  return {
    ...known,
    incomplete: trial.incomplete,
    verdict: trial.verdict?.verdict ?? null,
    findings: trial.incomplete ? [] : blockingFindings(trial, known.labels),
    gate_stops: [...new Set(reasons.filter(({ finding }) => !finding).map(({ gate, code }) => String(gate ?? code)))],
    seats: seatResults(trial),
    ...costOfCalls(trial.records.calls.values()),
    duration_ms: trial.durationMs,
  };
}

function blockingFindings({ verdict, records }: CompleteTrial, labels: readonly Place[]): BlockingFinding[] {
  const raised = [...records.reports.values()].flatMap(({ findings }) => findings);
  const quotes = new Map(raised.map(({ id, quote }) => [id, quote]));
  return verdict.findings
    .filter(({ blocking }) => blocking)
    .map(({ id, role, kind, severity, title, file, side, line, place, evidence, scenario, status }) => {
      const { first, last } = quotedSpan(line, quotes.get(id) ?? "", place);
      const at: Place = { file, side, lines: [first, last] };
      const matched = labels.flatMap((label, index) => (overlaps(at, label, records.change?.files ?? []) ? index : []));
      return { id, role, kind, severity, title, ...at, fate: status, labels: matched, evidence, scenario };
    });
}

function seatResults({ records }: Trial): SeatResult[] {
  return seatsOf(records.plan).map(({ role, seat }) => {
    const calls = [...records.calls.values()].filter((call) => call.role === role);
    const duration_ms = sum(calls.map(({ latency_ms }) => latency_ms));
    return { role, model: seat.model, ...costOfCalls(calls), duration_ms };
  });
}
