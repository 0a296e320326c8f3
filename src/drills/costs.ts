// What trials may cost and what they did, in the same words for a drill and an evaluation.
import { sum } from "../domain/basics.js";
import { type Call, spentOn } from "../domain/records/calls.js";
import { plural } from "../domain/text.js";
import { dollars, sumDollars } from "../reports/document.js";
import type { WorstCase } from "./trials/trial.js";

export interface Cost {
  cost_usd: number;
  /** Calls with no known price, which `cost_usd` leaves out. */
  cost_unknown_calls: number;
}

export function costOfCalls(calls: Iterable<Call>): Cost {
  const { usd, unknownCalls } = spentOn(calls);
  return { cost_usd: usd, cost_unknown_calls: unknownCalls };
}

export function totalCost(costs: readonly Cost[]): Cost {
  return {
    cost_usd: sumDollars(costs.map(({ cost_usd }) => cost_usd)),
    cost_unknown_calls: sum(costs.map(({ cost_unknown_calls }) => cost_unknown_calls)),
  };
}

export function worstCaseSentences({ calls, usd, capUsd, models }: WorstCase): string[] {
  const price = usd === null ? "at an unknown price" : `at most ${dollars(usd)}`;
  const cap = capUsd === null ? "no cap on cost" : `capped at ${dollars(capUsd)} in all, which --max-cost changes`;
  return [
    `Models: ${models.join(", ")}.`,
    `One review from every seat: ${plural(calls, "call")}, ${price}.`,
    `With look-ups, retries and later rounds: ${cap}.`,
  ];
}
