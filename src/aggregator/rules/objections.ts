import { own } from "../../domain/basics.js";
import type { Objection } from "../../domain/records/dossier.js";
import { REVIEW_AGAIN } from "../../domain/verdict.js";
import { blocked, type Reason, type Rule } from "../reason.js";
import { commandToRun } from "./gates.js";

/** What an earlier run held against this very tree has been answered. A gate that this run has answers for itself. */
export const checkObjections: Rule = ({ records: { carried }, tree, gates }) =>
  (carried?.objections ?? [])
    .filter((one) => one.tree === tree && !(one.kind === "gate" && gates.some(({ name }) => name === one.name)))
    .map(reasonFor);

/** These gates judge an input, and no command can stand in for that. */
const INPUT_FLAGS: Record<string, string> = { trajectory: "--trajectory FILE", evidence: "--evidence DIR" };

function reasonFor({ run_id, kind, name }: Objection): Reason {
  if (kind === "gate") {
    return blocked(
      "gate-failed-earlier",
      { gate: name, run_id },
      `Gate ${name} failed on this code in ${run_id}, and has not been run again.`,
      ...(own(INPUT_FLAGS, name)
        ? [`Fix what it found, and give the next review ${INPUT_FLAGS[name]}.`, REVIEW_AGAIN]
        : [`Fix the code, or run it: ${commandToRun(name)}.`]),
    );
  }
  return blocked(
    "fault-recorded-earlier",
    { file: name, run_id },
    `In ${run_id}, ${name} records a fault in this code, or cannot be read.`,
    `Fix the code, or correct that file and run \`adversarial-review aggregate --run ${run_id}\`.`,
    REVIEW_AGAIN,
  );
}
