import type { ReasonCode } from "../../domain/verdict.js";
import type { Reason } from "../reason.js";

/** A format 1 run takes no further step, so its reasons name none. */
export type BareReason = Pick<Reason, "coded" | "sentence">;

function withEffect(effect: ReasonCode["effect"]) {
  return (code: string, facts: Record<string, unknown>, sentence: string): BareReason => ({
    coded: { code, effect, ...facts },
    sentence,
  });
}

export const failed = withEffect("FAIL");
export const blocked = withEffect("BLOCKED");
