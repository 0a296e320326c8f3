// From a log's path to its families, hits and report.
import { sortedSet } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { familiesOf } from "../../domain/lineage.js";
import type { Policy } from "../../domain/policy.js";
import type { JudgedLog } from "../../domain/records/gates.js";
import { activityOf } from "./activity.js";
import { applyAllowances, readAllowances } from "./allowances.js";
import type { CheckInput, CheckSettings } from "./check.js";
import { CHECKS } from "./checks/registry.js";
import { judgeReport } from "./hits.js";
import { loadTrace } from "./log/load.js";
import { buildReport, type TrajectoryReport } from "./report.js";
import { applyRules, readRules } from "./rules.js";
import { runChecks } from "./run-checks.js";
import { modelsIn, type Trace } from "./trace.js";

export interface LogRequest {
  policy: Policy;
  settings: CheckSettings;
  hasDeclaredFamilies: boolean;
}

export interface Examined {
  judged: JudgedLog & { report: TrajectoryReport };
  /** The log's own text. Absent when it could not be loaded. */
  trace?: Trace;
}

/** Throws only for a bad policy. A log that cannot be read is a result, in which every check is unknown. */
export async function judgeLog(file: string, { policy, settings, hasDeclaredFamilies }: LogRequest): Promise<Examined> {
  const { trajectory: written = {} } = policy;
  const checkIds = CHECKS.map(({ id }) => id);
  const rules = readRules(written, checkIds);
  const allowances = readAllowances(written, [...checkIds, ...rules.map(({ id }) => id)]);

  const { input, fault } = await read(file, settings);
  const trace = input?.trace;
  const { results, partial } = await runChecks(CHECKS, input);
  const report = buildReport(trace, {
    ...applyAllowances(allowances, applyRules(rules, results)),
    ...authorsOf(trace, policy),
    partial,
  });
  const outcome = judgeReport(report, { failOn: written.fail_on ?? "high", hasDeclaredFamilies, fault });
  return { judged: { families: report.families, ...outcome, report }, trace };
}

async function read(file: string, settings: CheckSettings): Promise<{ input?: CheckInput; fault?: string }> {
  try {
    const trace = await loadTrace(file);
    return { input: { trace, activity: activityOf(trace), settings } };
  } catch (error) {
    // Any other message may quote the log.
    return { fault: error instanceof ReviewError ? error.message : `Reading ${file} broke off. Report it as a bug.` };
  }
}

function authorsOf(trace: Trace | undefined, policy: Policy): Pick<TrajectoryReport, "families" | "unknown_model"> {
  const { names, unnamed } = trace ? modelsIn(trace) : { names: [], unnamed: true };
  const lineages = names.map((name) => familiesOf(name, policy.families));
  return {
    families: sortedSet(lineages.flat()),
    unknown_model: unnamed || lineages.some(({ length }) => length === 0),
  };
}
