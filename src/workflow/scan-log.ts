// The `trajectory` gate alone. It needs no change, and so no repository.
import { resolve } from "node:path";
import { findRepository } from "../change/repository.js";
import { defaultBranch } from "../change/subject.js";
import { inCi } from "../domain/basics.js";
import type { GateRecord } from "../domain/records/gates.js";
import { recordOfOutcome } from "../gates/builtin.js";
import { type Citation, cite } from "../gates/trajectory/cite.js";
import type { TrajectoryReport } from "../gates/trajectory/report.js";
import { resolveSettings } from "../policy/settings.js";
import { createRedactor } from "../system/secrets/redact.js";
import type { Host } from "./host.js";
import { examineLog } from "./intake/agent-log.js";
import { loadPolicy, type RuleFiles, ruleFilesOfBase, ruleFilesOfFolder } from "./intake/rules.js";

export interface LogScanOptions {
  /** An agent's log to check, in place of a change. */
  trajectory?: string;
  /** With `trajectory`: also give short excerpts of the log, with secrets masked as far as they are known. */
  cite?: boolean;
  /** With `trajectory`: the families behind the models that it does not name. */
  devProviders?: string;
  /** A policy file to use in place of the base branch's. */
  policy?: string;
}

export interface ScannedLog {
  report: TrajectoryReport;
  citations?: Citation[];
}

export async function scanLog(
  file: string,
  options: LogScanOptions,
  host: Host,
): Promise<ScannedLog & { record: GateRecord }> {
  const ruleFiles = await findRuleFiles(host);
  const policy = loadPolicy(ruleFiles, options.policy, host)?.values ?? {};
  const env = { AR_DEV_PROVIDERS: host.env.AR_DEV_PROVIDERS };
  const settings = resolveSettings({ flags: { devProviders: options.devProviders }, env, policy, changedPaths: [] });
  const redact = createRedactor(host.env);
  const matter = { host, bound: null, ruleFiles, policy, settings, redact };
  const { judged, trace } = await examineLog(resolve(host.cwd, file), matter);
  return {
    record: recordOfOutcome("trajectory", judged, null),
    report: judged.report,
    ...(options.cite && trace && { citations: await cite(trace, judged.report, redact) }),
  };
}

async function findRuleFiles(host: Host): Promise<RuleFiles> {
  const repo = await findRepository(host.cwd, host.env);
  if (!repo) return ruleFilesOfFolder(host);
  const base = await defaultBranch(repo);
  if (base) return ruleFilesOfBase(repo, base, host);
  // A CI's checkout is the change, which must not grant itself an allowance.
  return { base: new Map(), fallback: inCi(host.env) ? null : { dir: repo.root, origin: "working_tree" } };
}
