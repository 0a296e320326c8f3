import { resolve } from "node:path";
import pLimit from "p-limit";
import { sortedSet, sum } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import type { PanelPlan } from "../../domain/records/plan.js";
import type { TriageMode } from "../../domain/tiers.js";
import { together } from "../../domain/together.js";
import { resolveSettings } from "../../policy/settings.js";
import { sumDollars } from "../../reports/document.js";
import { createRedactor } from "../../system/secrets/redact.js";
import { type DryRun, dryRun } from "../../workflow/dry-run.js";
import type { Host } from "../../workflow/host.js";
import type { ReviewSteps } from "../../workflow/review.js";
import { prepareSeating } from "../../workflow/steps/seat.js";
import { folderSource } from "./folder.js";
import { prepareTrialGates } from "./gates.js";
import { liveSource } from "./live.js";
import { TrialLog } from "./log.js";
import { recordedSource } from "./recorded.js";
import { type Bench, runTrial } from "./run.js";
import { scriptedSource } from "./scripted.js";
import type { ReplySource } from "./source.js";
import { type StageRules, withStage } from "./stage.js";
import { trialPolicy, trialVariables } from "./terms.js";
import type { Fixture, Trials, TrialsOptions, WorstCase } from "./trial.js";

const DEFAULT_CONCURRENCY = 4;

/** Lends `work` the trials, and waits for those under way before it returns. */
export async function withTrials<T>(
  options: TrialsOptions,
  host: Host,
  work: (trials: Trials) => Promise<T>,
): Promise<T> {
  const trials = openTrials(options, host);
  return work(trials).finally(trials.close);
}

export function openTrials(options: TrialsOptions, host: Host): Trials {
  const { replies, policy = {}, capabilities = {}, concurrency = DEFAULT_CONCURRENCY } = options;
  const variables = trialVariables(host.env, replies.mode);
  const settings = resolveSettings({ flags: {}, env: variables, policy, changedPaths: [] });
  const capUsd = replies.mode === "live" ? (replies.maxCostUsd ?? settings.max_cost_usd.value) : null;

  function openSource(): ReplySource {
    if (replies.mode === "scripted") return scriptedSource(replies.scripts);
    if (replies.mode === "recorded") return recordedSource(replies.recordings);
    if (replies.mode === "folder") return folderSource(resolve(host.cwd, replies.dir));
    return liveSource(host, settings, capUsd);
  }
  const rulesFor = (fixture: Fixture, triage?: TriageMode): StageRules => ({
    policy: trialPolicy(policy, replies.mode, fixture, triage),
    capabilities: replies.mode === "live" ? capabilities : {},
    variables,
  });

  const redact = createRedactor({ ...host.env, ...variables });
  const bench: Bench = { host, source: openSource(), redact, prepareSeating: seatingOnce() };
  const limit = pLimit(concurrency);
  const underWay = new Set<Promise<unknown>>();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const task = limit(work).finally(() => underWay.delete(task));
    underWay.add(task);
    return task;
  }

  return {
    run: (fixture, trial) => inTurn(() => runTrial(bench, fixture, rulesFor(fixture, trial.triage), trial)),
    async worstCase(fixtures) {
      const planned = new Map(
        [...new Set(fixtures)].map((fixture) => [fixture, inTurn(() => plan(bench, fixture, rulesFor(fixture)))]),
      );
      return { ...totalOf(await together(fixtures.flatMap((fixture) => planned.get(fixture) ?? []))), capUsd };
    },
    async close() {
      await Promise.allSettled(underWay);
      await bench.source.close();
    },
  };
}

/** Trials of one tier with the same authors get the same panel, whatever their fixtures hold. */
function seatingOnce(): ReviewSteps["prepareSeating"] {
  const panels = new Map<string, Promise<PanelPlan>>();
  return (matter, options) => (router, brief) => {
    const terms = [matter.settings.risk.value, ...brief.authors].join();
    const ruleFiles = { base: new Map(), fallback: null };
    const panel = panels.get(terms) ?? prepareSeating({ ...matter, ruleFiles }, options)(router, brief);
    panels.set(terms, panel);
    return panel;
  };
}

async function plan(
  { host, source, redact, prepareSeating }: Bench,
  fixture: Fixture,
  rules: StageRules,
): Promise<DryRun> {
  const { router } = new TrialLog(source, { key: "" }, redact);
  const steps: ReviewSteps = { prepareGates: prepareTrialGates, prepareSeating, withRouter: (_, work) => work(router) };
  try {
    host.signal.throwIfAborted();
    return await withStage(fixture, rules, host, (options, inner) => dryRun(options, inner, steps));
  } catch (cause) {
    if (host.signal.aborted) throw new ReviewError("interrupted", "Interrupted before any trial began.", { cause });
    throw cause instanceof ReviewError ? new ReviewError(cause.code, `${fixture.name}: ${cause.message}`) : cause;
  }
}

function totalOf(runs: DryRun[]): Omit<WorstCase, "capUsd"> {
  const costs = runs.map(({ worst_case_usd }) => worst_case_usd);
  return {
    calls: sum(runs.map(({ seats, shards }) => seats.length * shards.length)),
    usd: costs.every((cost) => cost !== null) ? sumDollars(costs) : null,
    models: sortedSet(runs.flatMap(({ seats }) => seats.map(({ model }) => model))),
  };
}
