import { REVIEW_AGAIN } from "../../domain/verdict.js";
import { blocked, type Rule } from "../reason.js";

/** No call was left unmade for want of money. */
export const checkBudget: Rule = ({ records: { costAbort } }) => {
  if (!costAbort) return [];
  const { cap_usd, spent_usd, phase, not_run } = costAbort;
  return [
    blocked(
      "over-budget",
      { cap_usd, spent_usd, phase, not_run },
      `The cost cap of $${cap_usd} could not cover the worst case of the ${phase} calls for ${not_run.join(", ")}; $${spent_usd} is spent.`,
      "Raise AR_MAX_COST_USD. Below CRITICAL, the next review pays only for what is missing.",
      REVIEW_AGAIN,
    ),
  ];
};
