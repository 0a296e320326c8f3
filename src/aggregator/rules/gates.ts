import { isBlank } from "../../domain/basics.js";
import { REVIEW_AGAIN } from "../../domain/verdict.js";
import type { GateState } from "../gate-states.js";
import { blocked, failed, type Reason, type Rule } from "../reason.js";

/** Every required gate has passed on this tree, and no recorded gate has failed. */
export const checkGates: Rule = ({ records: { gatePlan }, gates, tree }) => {
  const plan = "Plan the gates: `adversarial-review gate plan`.";
  const unplanned = gatePlan ? [] : [blocked("gates-unplanned", {}, "No gates have been planned.", plan)];
  const namelessWaivers = (gatePlan?.waived ?? [])
    .filter(({ authorized_by }) => isBlank(authorized_by))
    .map(({ name }) =>
      blocked("waiver-unauthorized", { gate: name }, `Nobody is named as waiving gate ${name}.`, plan),
    );
  return [...unplanned, ...namelessWaivers, ...gates.flatMap((gate) => reasonAgainst(gate, tree !== null) ?? [])];
};

/** For a bound run, where a command that is typed would replace the policy's or a built-in gate. */
export function commandToRun(gate: string): string {
  return `\`adversarial-review gate run --name ${gate}\` (add \`-- COMMAND\` only if it asks for one)`;
}

function howToRun({ name, last }: GateState, isBound: boolean): string {
  if (!isBound) return `Run it: \`adversarial-review gate run --name ${name} -- COMMAND\`.`;
  // Without a name, `gate run` leaves the record of a gate that has no command as it is.
  return last ? `Run it: ${commandToRun(name)}.` : "Run the gates: `adversarial-review gate run`.";
}

function reasonAgainst(state: GateState, isBound: boolean): Reason | null {
  const { name: gate, problem, last } = state;
  const runIt = howToRun(state, isBound);
  const exit_code = last?.exit_code ?? null;
  switch (problem) {
    case null:
      return null;
    case "failed": {
      const how = last?.hits?.length ? `: ${last.summary}` : ` with exit code ${exit_code}.`;
      return failed(
        "gate-failed",
        { gate, exit_code },
        `Gate ${gate} failed${how}`,
        `Fix what gate ${gate} reports.`,
        REVIEW_AGAIN,
      );
    }
    case "blocked":
      return blocked(
        "gate-blocked",
        { gate },
        `Gate ${gate} is blocked: ${last?.summary}`,
        "Clear what blocks each gate.",
        REVIEW_AGAIN,
      );
    case "missing":
      return blocked("gate-missing", { gate }, `Gate ${gate} has no result.`, runIt);
    case "no_exit_code":
      return blocked("gate-no-exit-code", { gate }, `Gate ${gate} was recorded with no exit code.`, runIt);
    case "other_tree":
      return blocked(
        "gate-other-tree",
        { gate },
        `The result of gate ${gate} is not for the code under review.`,
        runIt,
      );
    case "jobs_failed":
      return blocked(
        "gate-jobs-failed",
        { gate, jobs: last?.taken_in?.jobs },
        `The pass of gate ${gate} does not count: the CI gives the gate jobs' result as ${last?.taken_in?.jobs}.`,
        "Get every gate job to succeed, then run the review job again.",
      );
    case "unauthorized":
      return blocked(
        "gate-unauthorized",
        { gate },
        `Gate ${gate} is marked not applicable with no name or no reason.`,
        runIt,
      );
  }
}
