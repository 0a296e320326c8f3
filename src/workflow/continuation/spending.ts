// A review that was cut short is resumed under the same cap, so that running it again is no way round one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { OUTPUTS, PATHS } from "../../domain/layout.js";
import { spentOn } from "../../domain/records/calls.js";
import { RunStore } from "../../store/run-store.js";

/**
 * What the runs on one tree, given newest first, have spent since the last that reached a verdict within its cap.
 * No signature is asked for: a call is on the record before any checkpoint covers it, and can only raise the count.
 */
export function spentSinceLastVerdict(runs: readonly string[]): number {
  const last = runs.findIndex(endedWithinCap);
  return runs.slice(0, last < 0 ? undefined : last).reduceRight((before, dir) => {
    const { carried, calls } = new RunStore(dir).records;
    // A CI may bring back a run without the ones that it resumed.
    return Math.max(before, carried?.spent_usd ?? 0) + spentOn(calls.values()).usd;
  }, 0);
}

function endedWithinCap(dir: string): boolean {
  return existsSync(join(dir, OUTPUTS.verdict)) && !existsSync(join(dir, PATHS.costAbort));
}
