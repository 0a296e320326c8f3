// One trial: the real review, with its gates, its seating and its router exchanged.
import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { aggregate } from "../../aggregator/aggregate.js";
import { timestamp } from "../../domain/basics.js";
import { messageOf } from "../../domain/errors.js";
import { noRecords, type RunRecords } from "../../domain/layout.js";
import type { ProgressEvent } from "../../domain/progress.js";
import type { PanelPlan } from "../../domain/records/plan.js";
import type { RunStore } from "../../store/run-store.js";
import type { Redact } from "../../system/secrets/redact.js";
import type { Host } from "../../workflow/host.js";
import { type ReviewSteps, review } from "../../workflow/review.js";
import { chiefOf, gapsIn } from "./gaps.js";
import { prepareTrialGates, stubbedGates, withoutIndicators } from "./gates.js";
import { TrialLog } from "./log.js";
import type { ReplySource } from "./source.js";
import { type StageRules, withStage } from "./stage.js";
import { type Fixture, Halt, type Incomplete, type Trial, type TrialOptions, type Verdicts } from "./trial.js";

const LONGEST_TRIAL_S = 86_400;

/** What all trials share. */
export interface Bench {
  host: Host;
  source: ReplySource;
  redact: Redact;
  prepareSeating: ReviewSteps["prepareSeating"];
}

export async function runTrial(
  bench: Bench,
  fixture: Fixture,
  rules: StageRules,
  options: TrialOptions,
): Promise<Trial> {
  const { host, source, redact } = bench;
  const { key, runRoot, limits: { timeoutSeconds = LONGEST_TRIAL_S } = {} } = options;
  const started = performance.now();
  const log = new TrialLog(source, options, redact);
  const seen: { store?: RunStore; panel?: PanelPlan } = {};
  const steps: ReviewSteps = {
    withRouter: (_, work) => work(log.router),
    async prepareGates(matter) {
      const { plan, run } = await prepareTrialGates(matter);
      return {
        plan,
        run(workspace) {
          seen.store = workspace.store;
          return run(workspace);
        },
      };
    },
    prepareSeating: (matter, seating) => async (router, brief) => {
      await source.catalog().catch((error) => {
        throw new Halt({ cause: "router", message: messageOf(error) });
      });
      seen.panel = source.panelOf?.(key) ?? (await bench.prepareSeating(matter, seating)(router, brief));
      return seen.panel;
    },
  };
  const onProgress = ({ task, state, detail }: ProgressEvent): void => {
    if (task.startsWith("gate ") && state !== "started") log.note("gate.completed", task.replace("gate ", ""), detail);
  };
  const deadline = AbortSignal.timeout(Math.ceil(Math.min(timeoutSeconds, LONGEST_TRIAL_S) * 1000));
  const signal = AbortSignal.any([host.signal, deadline]);
  // Every call in flight listens.
  setMaxListeners(0, signal);

  async function stopsOf(error: unknown): Promise<Incomplete[]> {
    if (host.signal.aborted) return [{ cause: "interrupted", message: "The trial was interrupted." }];
    if (error instanceof Halt) return [...new Set([...log.halts, error.incomplete])];
    const late = `The trial took more than ${timeoutSeconds} s. Allow it more time.`;
    return [{ cause: "other", message: deadline.aborted ? late : await redact(messageOf(error)) }];
  }

  log.note("run.started", fixture.name, "");
  let reasons: Incomplete[];
  try {
    signal.throwIfAborted();
    const variables = { ...rules.variables, AR_RUN_DIR: runRoot && resolve(host.cwd, runRoot) };
    await withStage(fixture, { ...rules, variables }, { ...host, signal, onProgress }, (staged, inner) =>
      review(staged, inner, "drill", steps),
    );
    reasons = gapsIn(seen.store?.records ?? noRecords(), log.exchanges);
  } catch (error) {
    reasons = await stopsOf(error);
  }

  const records = seen.store?.records ?? noRecords();
  const observed = {
    records,
    panel: seen.panel ?? null,
    exchanges: log.exchanges,
    events: log.events,
    stubbedGates: stubbedGates(records),
    durationMs: Math.round(performance.now() - started),
  };
  const incomplete = chiefOf(reasons);
  if (incomplete) return { ...observed, incomplete, verdict: null, panelVerdict: null };
  const verdicts = verdictsOn(records);
  log.note("verdict.computed", "full", verdicts.verdict.verdict);
  log.note("verdict.computed", "panel", verdicts.panelVerdict.verdict);
  return { ...observed, ...verdicts, incomplete };
}

function verdictsOn(records: RunRecords): Verdicts {
  const occasion = { asOf: timestamp(new Date()), signedBy: null };
  return {
    verdict: aggregate(records, occasion),
    panelVerdict: aggregate(withoutIndicators(records), occasion),
  };
}
