import { worstStatus } from "../domain/records/gates.js";
import { REVIEW_AGAIN, type ReasonCode, type VerdictName } from "../domain/verdict.js";
import type { Facts } from "./facts.js";

/** Programs read `coded`. The sentences are for people, and may be reworded in any release. */
export interface Reason {
  coded: ReasonCode;
  sentence: string;
  nextSteps: string[];
}

/** A rule returns its reasons against the change, and changes nothing. */
export type Rule = (facts: Facts) => Reason[];

function withEffect(effect: ReasonCode["effect"]) {
  return (code: string, facts: Record<string, unknown>, sentence: string, ...nextSteps: string[]): Reason => ({
    coded: { code, effect, ...facts },
    sentence,
    nextSteps,
  });
}

export const failed = withEffect("FAIL");
export const blocked = withEffect("BLOCKED");

/** Each step once. A review is of use only after every cure. */
export function nextStepsOf(reasons: readonly Reason[]): string[] {
  const steps = [...new Set(reasons.flatMap(({ nextSteps }) => nextSteps))];
  return [...steps.filter((step) => step !== REVIEW_AGAIN), ...steps.filter((step) => step === REVIEW_AGAIN)];
}

export function failuresFirst<T extends Pick<Reason, "coded">>(reasons: readonly T[]): T[] {
  const isFailure = ({ coded }: T): boolean => coded.effect === "FAIL";
  return [...reasons.filter(isFailure), ...reasons.filter((reason) => !isFailure(reason))];
}

/** Any failure gives FAIL; else anything that blocks gives BLOCKED; else PASS. */
export function verdictOf(reasons: readonly Pick<Reason, "coded">[]): VerdictName {
  return worstStatus(reasons.map(({ coded }) => coded.effect));
}
