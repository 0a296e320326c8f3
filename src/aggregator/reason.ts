import { worstStatus } from "../domain/records/gates.js";
import type { ReasonCode, VerdictName } from "../domain/verdict.js";
import type { Facts } from "./facts.js";

/** Programs read `coded`. The two sentences are for people, and may be reworded in any release. */
export interface Reason {
  coded: ReasonCode;
  sentence: string;
  nextStep: string;
}

/** A rule returns its reasons against the change, and changes nothing. */
export type Rule = (facts: Facts) => Reason[];

function withEffect(effect: ReasonCode["effect"]) {
  return (code: string, facts: Record<string, unknown>, sentence: string, nextStep: string): Reason => ({
    coded: { code, effect, ...facts },
    sentence,
    nextStep,
  });
}

export const failed = withEffect("FAIL");
export const blocked = withEffect("BLOCKED");

export const REVIEW_AGAIN = "Run `adversarial-review review` again.";

export function failuresFirst<T extends Pick<Reason, "coded">>(reasons: readonly T[]): T[] {
  const isFailure = ({ coded }: T): boolean => coded.effect === "FAIL";
  return [...reasons.filter(isFailure), ...reasons.filter((reason) => !isFailure(reason))];
}

/** Any failure gives FAIL; else anything that blocks gives BLOCKED; else PASS. */
export function verdictOf(reasons: readonly Pick<Reason, "coded">[]): VerdictName {
  return worstStatus(reasons.map(({ coded }) => coded.effect));
}
