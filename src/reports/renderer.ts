// What the formats of `report` have in common.

import type { RunRecords } from "../domain/layout.js";
import type { Dossier } from "../domain/records/dossier.js";
import type { Verdict } from "../domain/verdict.js";

export interface ReportedRun {
  verdict: Verdict;
  /** Empty for a run of format 1. */
  records: RunRecords;
}

/** A run as `report` has it, with what a page says beyond the verdict. */
export interface ShownRun extends ReportedRun {
  /** All that was said of each finding, where the verdict has a summary. Empty for a run of format 1. */
  dossiers: Dossier[];
  /** Why the stored verdict is not the one shown. */
  warning: string | null;
  isFormat1: boolean;
  /** The run holds a signature. Nothing has checked whose it is. */
  hasSignature: boolean;
}

export type Renderer = (run: ShownRun) => string;

export const TOOL_NAME = "adversarial-review";

/** JSON that may be printed in a CI log, where a runner would obey `##[`. It parses to the same value. */
export function inertJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(/#(?=#)/g, "\\u0023")}\n`;
}
