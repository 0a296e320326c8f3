// Opens an existing run for one more step.
import { readChange } from "../../change/read.js";
import { ReviewError } from "../../domain/errors.js";
import { OUTPUTS, type RunRecords } from "../../domain/layout.js";
import type { Policy, Settings } from "../../domain/policy.js";
import type { RunRecord } from "../../domain/records/run.js";
import { isBelow, PRIVACY_MODES } from "../../domain/tiers.js";
import { resolveSettings, type SettingFlags } from "../../policy/settings.js";
import { checkVerdictSignature } from "../../signing/verdict.js";
import { withLock } from "../../store/lock.js";
import { RunStore } from "../../store/run-store.js";
import { seal } from "../../store/seal.js";
import type { Host } from "../host.js";
import { redactorFor, requireRepository } from "../intake/intake.js";
import { ruleFilesOfBase, ruleFilesOfFolder } from "../intake/rules.js";
import { conclude, type ReviewResult, signingKeyFor } from "../steps/conclude.js";
import { trustedKeys } from "../verification/trust.js";
import { findProject, findRun, type Project, requireUnmoved } from "./find-run.js";
import type { Workspace } from "./workspace.js";

export interface RunChoice {
  /** A run's name or path. Without it, the newest, which is refused if the code has changed since. */
  run?: string;
}

export interface OpenRun {
  host: Host;
  project: Project;
  store: RunStore;
}

/** Lends `work` the run under its lock, and seals whatever it wrote. */
export async function withRun<T>(choice: RunChoice, host: Host, work: (open: OpenRun) => Promise<T>): Promise<T> {
  const project = await findProject(host);
  const dir = findRun(project, choice.run, host);
  return withLock(dir, host.signal, async () => {
    const store = new RunStore(dir);
    if (!choice.run) await requireUnmoved(project, store);
    const before = store.records;
    try {
      return await work({ host, project, store });
    } finally {
      // A step that was refused leaves the run exactly as it found it.
      if (store.records !== before) seal(store);
    }
  });
}

export function requireRunRecord({ id, records }: RunStore): RunRecord {
  if (records.run) return records.run;
  const why = "its run.json is damaged, or the run is of format 1, which can only be aggregated and checked";
  throw new ReviewError("blocked", `Nothing can be added to ${id}: ${why}. Start a new run.`);
}

/** Lends `work` the run with its subject and rules. */
export function withWorkspace<T>(
  options: RunChoice & SettingFlags,
  host: Host,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  return withRun(options, host, async (open) => work(await openWorkspace(open, options)));
}

/** The run's subject and rules, read again from git and from its records. */
export async function openWorkspace({ host, project, store }: OpenRun, flags: SettingFlags = {}): Promise<Workspace> {
  const run = requireRunRecord(store);
  const policy = store.records.snapshot?.values ?? {};
  const common = {
    host,
    store,
    run,
    policy,
    settings: settingsNow(run, store.records, policy, flags, host),
    redact: redactorFor(host),
    attached: run.attached,
  };
  if (!run.subject) return { ...common, bound: null, ruleFiles: ruleFilesOfFolder(host) };
  const repo = project.repo ?? (await requireRepository(host));
  const [change, ruleFiles] = await Promise.all([
    readChange(repo, run.subject),
    ruleFilesOfBase(repo, run.subject.base_commit, host),
  ]);
  return { ...common, bound: { repo, change: { ...change, request: store.records.change?.request } }, ruleFiles };
}

/** What a run is judged by was settled when it began. How to reach and pay the router is for each step to say. */
function settingsNow(
  { settings: first, risk }: RunRecord,
  { gatePlan, costPolicy }: RunRecords,
  policy: Policy,
  flags: SettingFlags,
  { env }: Host,
): Settings {
  const now = resolveSettings({ flags: { ...flags, risk }, env, policy, changedPaths: [] });
  // A step that repeats no list of gates and no cap keeps the last ones, and does not fall back to looser ones.
  const last = {
    required_gates: gatePlan ? { value: gatePlan.requested, source: gatePlan.requested_source } : first.required_gates,
    max_cost_usd: costPolicy ? { value: costPolicy.cap_usd, source: costPolicy.source } : first.max_cost_usd,
  };
  const isGiven = (key: keyof typeof last): boolean => ["cli", "env"].includes(now[key].source);
  const keepsPrivacy =
    now.privacy.source === "default" && isBelow(PRIVACY_MODES, now.privacy.value, first.privacy.value);
  const { rebuttal_policy, triage, dev_providers, gates } = first;
  return {
    ...now,
    ...{ risk: first.risk, rebuttal_policy, triage, dev_providers, gates },
    required_gates: (isGiven("required_gates") ? now : last).required_gates,
    max_cost_usd: (isGiven("max_cost_usd") ? now : last).max_cost_usd,
    privacy: keepsPrivacy ? first.privacy : now.privacy,
  };
}

/** A forgotten variable must not send code to the public router, and a run's own word must not direct a key. */
export function requireSameRouter({ run, settings }: Workspace): void {
  const first = run.settings.base_url;
  if (settings.base_url.source !== "default" || first.source === "default") return;
  throw new ReviewError(
    "usage",
    `This run began with the router at ${first.value}. Set AR_BASE_URL to the router to use now.`,
  );
}

/**
 * Prepares to aggregate a run again. The new verdict is signed only if the last one was signed by a trusted key:
 * otherwise a signature would vouch for records that anyone may have written.
 */
export async function concluderFor({ host, project, store }: OpenRun): Promise<() => ReviewResult> {
  const key = signingKeyFor(host);
  const last = store.files.get(OUTPUTS.verdict);
  const envelope = store.readText(OUTPUTS.envelope) ?? "";
  const isOurs = async (verdict: Buffer): Promise<boolean> =>
    checkVerdictSignature(envelope, verdict, await trustedKeys(project.repo, host)) === "valid";
  const maySign = last === undefined ? envelope === "" : last !== null && (await isOurs(last));
  return () => conclude(store, maySign ? key : null);
}
