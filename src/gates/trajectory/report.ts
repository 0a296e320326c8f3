// Built field by field from ids, numbers and the policy's words, so that no text of the log can be in it.
import { sum } from "../../domain/basics.js";
import type { Allowed } from "./allowances.js";
import type { CheckResult } from "./check.js";
import type { Trace } from "./trace.js";

const MAX_POSITIONS = 20;

export interface ReportedCheck extends CheckResult {
  /** The lists of positions are cut, and these are their full lengths. */
  evidence_count: number;
  unread_count: number;
  expected_by?: string[];
}

export type TrajectoryReport = {
  files: { sha256: string; bytes: number }[];
  counts: { trajectories: number; steps: number; calls: number; results: number };
  families: string[];
  /** Whether a model ran that the log does not name, or whose family is not known. */
  unknown_model: boolean;
  partial: boolean;
  complete: boolean;
  checks: ReportedCheck[];
  allowances: { id: string; owner: string; reason: string; holds: boolean | null }[];
};

type Facts = Allowed & Pick<TrajectoryReport, "families" | "unknown_model" | "partial">;

export function buildReport(trace: Trace | undefined, facts: Facts): TrajectoryReport {
  const { results, allowances, families, unknown_model, partial } = facts;
  const { files = [], trajectories = [], steps = [] } = trace ?? {};
  const total = (what: "calls" | "results") => sum(steps.map((step) => step[what].length));
  return {
    files: files.map(({ sha256, bytes }) => ({ sha256, bytes })),
    counts: {
      trajectories: trajectories.length,
      steps: steps.length,
      calls: total("calls"),
      results: total("results"),
    },
    families,
    unknown_model,
    partial,
    complete: results.every(({ complete }) => complete) && allowances.every(({ holds }) => holds !== null),
    checks: results.map(({ id, version, severity, title, status, complete, expectedBy, evidence, unread }) => ({
      id,
      version,
      severity,
      title,
      status,
      complete,
      ...(expectedBy.length > 0 && { expected_by: expectedBy }),
      evidence_count: evidence.length,
      evidence: evidence.slice(0, MAX_POSITIONS),
      unread_count: unread.length,
      unread: unread.slice(0, MAX_POSITIONS),
    })),
    allowances: allowances.map(({ id, owner, reason, holds }) => ({ id, owner, reason, holds })),
  };
}
