// Runs a drill's trials, and stores each as it ends.
import { basename } from "node:path";
import { sha256, sum, timestamp } from "../../domain/basics.js";
import { together } from "../../domain/together.js";
import { PROMPT_VERSION } from "../../panel/prompts/system.js";
import { createRunDirectory } from "../../store/run-root.js";
import type { Host } from "../../workflow/host.js";
import { fixtureOf, type Pack } from "../packs/pack.js";
import { scriptOf } from "../packs/replays.js";
import { withTrials } from "../trials/open.js";
import type { Replies, Trials, WorstCase } from "../trials/trial.js";
import type { Drill } from "./choose.js";
import { DRILL_FORMAT, nameOf, type Plan, type TrialId, trialsOf } from "./events.js";
import { eventsOf, factsOf } from "./observe.js";
import { type DrillResult, resultOf } from "./result.js";
import { appendEvents, appendRecording, readLog, trialRoot } from "./store.js";

export interface PlannedCalls extends WorstCase {
  trials: number;
  /** With every retry, look-up and later round that the limits allow. */
  mostCalls: number;
}

export interface StoredDrill {
  dir: string;
  result: DrillResult;
}

interface Job {
  pack: Pack;
  id: TrialId;
  /** It holds the pack's digest, so that an edited pack finds no recorded reply. */
  key: string;
  limits: { maxCalls: number; timeoutSeconds: number };
}

/** Seats the panel, and makes no paid call. */
export function planCalls(drill: Drill, host: Host): Promise<PlannedCalls> {
  return withTrials({ ...drill.terms, replies: repliesOf(drill) }, host, (trials) => plannedBy(trials, drill));
}

/** A live drill tells `announce` what it may spend before it spends any. */
export function runDrill(drill: Drill, host: Host, announce?: (planned: PlannedCalls) => void): Promise<StoredDrill> {
  return withTrials({ ...drill.terms, replies: repliesOf(drill) }, host, async (trials) => {
    if (drill.answers.mode === "live") announce?.(await plannedBy(trials, drill));
    const now = new Date();
    const dir = createRunDirectory(drill.root, now);
    appendEvents(dir, [planOf(drill, basename(dir), now)]);
    await together(
      jobsOf(drill).map(async ({ pack, id, key, limits }) => {
        const trial = await trials.run(fixtureOf(pack, id.variant), { key, limits, runRoot: trialRoot(dir, id) });
        const events = eventsOf(pack, id, trial);
        appendRecording(dir, key, trial);
        appendEvents(dir, events);
        const isWhole = events.at(-1)?.type === "run.finalized";
        host.onProgress({ task: nameOf(id), state: isWhole ? "done" : "failed", detail: "" });
      }),
    );
    return { dir, result: resultOf(readLog(dir)) };
  });
}

function jobsOf(drill: Drill): Job[] {
  const { max_model_calls, timeout_seconds } = drill.overrides;
  return drill.packs.flatMap((pack) => {
    const { maxModelCalls, timeoutSeconds } = pack.limits;
    const limits = { maxCalls: max_model_calls ?? maxModelCalls, timeoutSeconds: timeout_seconds ?? timeoutSeconds };
    return trialsOf(pack.id, drill).map((id) => ({ pack, id, key: `${nameOf(id)}@${pack.digest}`, limits }));
  });
}

function repliesOf(drill: Drill): Replies {
  const { answers, overrides } = drill;
  if (answers.mode === "recorded") return { mode: "recorded", recordings: answers.recordings };
  if (answers.mode === "live") return { mode: "live", maxCostUsd: overrides.max_cost_usd ?? undefined };
  const scripts = new Map(
    jobsOf(drill).map(({ pack, id, key }) => [
      key,
      scriptOf(pack, id.variant === "benign" ? "benign" : answers.source),
    ]),
  );
  return { mode: "scripted", scripts };
}

async function plannedBy(trials: Trials, drill: Drill): Promise<PlannedCalls> {
  const jobs = jobsOf(drill);
  // One object for all trials of a variant, which is then staged once.
  const fixtures = drill.packs.flatMap((pack) =>
    drill.variants.flatMap((variant) => Array(drill.trials).fill(fixtureOf(pack, variant))),
  );
  const mostCalls = sum(jobs.map(({ limits }) => limits.maxCalls));
  return { trials: jobs.length, mostCalls, ...(await trials.worstCase(fixtures)) };
}

function planOf({ packs, answers, terms, variants, trials, fail_on, overrides }: Drill, id: string, now: Date): Plan {
  return {
    type: "drill.started",
    schema_version: DRILL_FORMAT,
    drill_id: id,
    at: timestamp(now),
    mode: answers.mode,
    source: answers.source,
    prompt_version: PROMPT_VERSION,
    policy_digest: sha256(JSON.stringify([terms.policy ?? {}, terms.capabilities ?? {}])),
    variants,
    trials,
    fail_on,
    overrides,
    packs: packs.map(factsOf),
  };
}
