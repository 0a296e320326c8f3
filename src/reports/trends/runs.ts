// A run, as a view across runs sees it.
import type { FindingSummary, Verdict, VerdictName } from "../../domain/verdict.js";

/** Why a run is in no rate or total. */
export const EXCLUSIONS = ["damaged", "altered", "unfinished", "unknown_rules", "copy", "demo", "drill"] as const;
export type Exclusion = (typeof EXCLUSIONS)[number];

export interface Sighting extends Pick<FindingSummary, "model" | "severity" | "status" | "raised_in"> {
  /** The same in every run that carries the finding, whatever its id is there. */
  key: string;
  /** Its branch, file and quoted code. Null if it quotes none. */
  place: string | null;
  /** Who settled it. */
  how: NonNullable<FindingSummary["settlement"]>["how"] | null;
}

interface Listed {
  /** The name of its folder. */
  run: string;
  started_at: string;
}

export interface CountedRun extends Listed {
  state: "counted";
  verdict: VerdictName;
  /** When the verdict was last written. A decision can come long after the start. */
  concluded_at: string;
  format: 1 | 2;
  risk: Verdict["risk"];
  branch: string | null;
  tree: string | null;
  digest: string;
  /** Each reason's code, with its gate if it has one. */
  reasons: string[];
  note: string | null;
  models: string[];
  cost_usd: number;
  cost_unknown_calls: number;
  sightings: Sighting[];
}

/** It has no verdict, so nothing can take it for a pass. */
export interface ExcludedRun extends Listed {
  state: Exclusion;
  why: string;
}

export type ReadRun = CountedRun | ExcludedRun;

export const isCounted = (run: ReadRun): run is CountedRun => run.state === "counted";

/** Null, and not zero, when there is nothing to divide by. */
export function rate(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** How many of the values are each of the keys. */
export function tally<K extends string>(keys: readonly K[], values: readonly string[]): Record<K, number> {
  const counts = keys.map((key) => [key, values.filter((value) => value === key).length]);
  return Object.fromEntries(counts);
}
