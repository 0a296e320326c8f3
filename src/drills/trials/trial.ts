// The words in which drills and evaluations speak of one review of a known change.
import type { ChatRequest, ChatResult } from "../../domain/chat.js";
import type { RunRecords } from "../../domain/layout.js";
import type { CapabilityOverrides, Policy } from "../../domain/policy.js";
import type { Phase } from "../../domain/records/calls.js";
import type { PanelPlan } from "../../domain/records/plan.js";
import type { Role, Tier, TriageMode } from "../../domain/tiers.js";
import type { Verdict } from "../../domain/verdict.js";
import type { ChangedFiles } from "../files.js";
import type { Script } from "../scripted-router.js";

interface Labels {
  /** For messages. No model sees it. */
  name: string;
  /** Shown to the reviewers as a pull request's description. */
  description?: string;
  /** The default is NORMAL. No policy or path raises it, since a result is of one tier. */
  risk?: Tier;
  /** Excluded from the panel, with those of the policy. If neither names any, a person wrote the change. */
  devProviders?: readonly string[];
}

/** Its paths have passed `treeFault`. */
export interface FilesFixture extends Labels, ChangedFiles {
  message: string;
}

export interface CommitsFixture extends Labels {
  /** A checkout or a bare repository, of which only the objects are read. */
  repository: string;
  base: string;
  head: string;
}

export type Fixture = FilesFixture | CommitsFixture;

/** Where a call stands in its trial. It is the same whenever the trial runs, which its prompt is not. */
export interface Slot {
  phase: Phase;
  role: Role | null;
  /** The role, or the finding that a concurrence is about. */
  topic: string;
  /** Those that a rebuttal answers. */
  findingIds: string[];
  /** Both count from 1. */
  shard: number;
  attempt: number;
}

/** One call. The reply is redacted, and null if none came. */
export interface Exchange extends Slot {
  request: ChatRequest;
  reply: ChatResult | null;
}

/** All that it takes to replay a trial. It survives JSON, and every `Trial` is one. */
export interface Recording {
  /** As first seated. Substitutions are in the trial's `records.plan`. */
  panel: PanelPlan | null;
  exchanges: Omit<Exchange, "request">[];
}

/** Where the answers come from. */
export type Replies =
  /** Both maps are by the trial's key. */
  | { mode: "scripted"; scripts: ReadonlyMap<string, Script> }
  | { mode: "recorded"; recordings: ReadonlyMap<string, Recording> }
  /** The cap is for all trials together. Without one, that of a single review holds for them all. */
  | { mode: "live"; maxCostUsd?: number }
  | { mode: "folder"; dir: string };

/** The user's own rules. Only the terms that shape a panel are used, and those that name models only when live. */
export interface PanelTerms {
  policy?: Policy;
  capabilities?: CapabilityOverrides;
}

export interface TrialsOptions extends PanelTerms {
  replies: Replies;
  /** How many trials run at once. The rest wait, and their time does not count. */
  concurrency?: number;
}

export interface TrialOptions {
  /** Tells this trial from the others, and finds its recorded replies. No model sees it. */
  key: string;
  limits?: { maxCalls?: number; timeoutSeconds?: number };
  /** The default is that of the policy or the tier. */
  triage?: TriageMode;
  /** The folder that keeps the run. Without one, it is removed when the trial ends. */
  runRoot?: string;
}

export interface Incomplete {
  /**
   * - `router`: it could not be reached, or refused or failed a call.
   * - `budget`: the limit on calls or on cost was reached.
   * - `waiting`, `invalid`: a reply in the folder is missing, or cannot be used.
   * - `interrupted`: the host's signal fired.
   */
  cause: "router" | "budget" | "waiting" | "invalid" | "interrupted" | "other";
  message: string;
  /** The names of the reply files that are missing or cannot be used. */
  files?: string[];
}

export interface TrialEvent {
  type: "run.started" | "model.requested" | "model.completed" | "gate.completed" | "verdict.computed";
  at: string;
  /** In our own words: `panel security`, `secrets`. */
  subject: string;
  detail: string;
}

export interface Verdicts {
  verdict: Verdict;
  /** Without `change-indicators`, so that a pattern's hit cannot hide a gullible panel. */
  panelVerdict: Verdict;
}

interface Observed extends Recording {
  records: RunRecords;
  exchanges: Exchange[];
  events: TrialEvent[];
  /** The gates that were recorded as passing and did not run. */
  stubbedGates: string[];
  durationMs: number;
}

export type CompleteTrial = Observed & Verdicts & { incomplete: null };

/** An incomplete trial has no verdicts, so that BLOCKED through an outage is never taken for a catch. */
export type Trial = CompleteTrial | (Observed & Record<keyof Verdicts, null> & { incomplete: Incomplete });

/** Ends a trial from inside a call, with no retry and no substitute. */
export class Halt extends Error {
  constructor(readonly incomplete: Incomplete) {
    super(incomplete.message);
  }
}

/** Of one answer to every shard from every seat. Look-ups, retries and later rounds are bounded by the cap alone. */
export interface WorstCase {
  calls: number;
  /** Null when a seat has no known price. */
  usd: number | null;
  capUsd: number | null;
  models: string[];
}

export interface Trials {
  /** Resolves whatever befalls the review, an interrupt included. */
  run(fixture: Fixture, options: TrialOptions): Promise<Trial>;
  /** Makes no paid call. List a fixture once for each trial of it. Throws if no panel can be seated. */
  worstCase(fixtures: readonly Fixture[]): Promise<WorstCase>;
  /** Waits for the trials that are under way. */
  close(): Promise<void>;
}
