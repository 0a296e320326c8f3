// What passes between the program and a mutation command of the user's.
import type { Change } from "../../domain/change.js";
import type { GateRecord } from "../../domain/records/gates.js";
import { named } from "../../domain/text.js";
import { type Budget, changedMutable, DEFAULT_THRESHOLD } from "./scope.js";

/** Each key of the budget in capitals, and the files. Lists have one item a line. */
export function mutationVariables(change: Change | undefined, budget: Budget = {}): Record<string, string> {
  const files = change ? changedMutable(change, budget).kept.map(({ path }) => path) : [];
  const values = { scope: "changed", threshold: DEFAULT_THRESHOLD, ...budget, files };
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [`AR_MUTATION_${key.toUpperCase()}`, [value].flat().join("\n")]),
  );
}

/** Adds to the summary the score and the cut that the command printed. Its exit code still decides. */
export function withScore(record: GateRecord, change: Change | undefined, budget: Budget = {}): GateRecord {
  if (record.exit_code === null) return record;
  const printed = (name: string) =>
    [...record.output_tail.matchAll(RegExp(`^AR_MUTATION_${name}=(.+)`, "gm"))].at(-1)?.[1];
  const [score, cut] = [printed("SCORE"), printed("CUT")];
  const excluded = change ? changedMutable(change, budget).excluded : [];
  const facts = [
    score ? `mutation score ${score}%` : "the command printed no score",
    ...(cut ? [`cut in scope: ${cut}`] : []),
    ...(excluded.length > 0 ? [`exclude_files left out ${named(excluded)}`] : []),
  ];
  return { ...record, summary: [record.summary, ...facts].join("; ") };
}
