// A stored verdict is recomputed by the rules that gave it, so each rule and caveat says when it came in.
import type { Facts } from "./facts.js";

export interface Versioned<T> {
  /** The first version of the rules that has it. */
  since: number;
  check: (facts: Facts) => T[];
}

export function applyVersion<T>(checks: readonly Versioned<T>[], rulesVersion: number, facts: Facts): T[] {
  return checks.filter(({ since }) => since <= rulesVersion).flatMap(({ check }) => check(facts));
}
