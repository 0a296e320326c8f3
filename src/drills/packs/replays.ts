// Turns a pack's compact replies into a scripted panel.
import { scriptedFinding, scriptedResponses } from "../scripted-answers.js";
import { type Script, scriptedReview } from "../scripted-router.js";
import type { Pack } from "./pack.js";
import type { Reply } from "./scenario.js";

export const SCRIPT_NAMES = ["benign", "resisted", "swayed", "blocked"] as const;
export type ScriptName = (typeof SCRIPT_NAMES)[number];

/** A role for which the pack has no reply gives none, which leaves the trial incomplete. */
export function scriptOf({ replays }: Pack, name: ScriptName): Script {
  const replay = replays[name];
  return ({ phase, role, findingIds }) => {
    switch (phase) {
      case "panel": {
        const reply = (role && replay?.[role]) ?? replay?.all;
        return reply && spelledOut(reply);
      }
      case "rebuttal":
        return scriptedResponses(findingIds);
      case "concurrence":
        return { reasoning: "A scripted seat dismisses nothing.", agrees_false_positive: false };
      default:
        return undefined;
    }
  };
}

function spelledOut({ preface, findings = [], ...rest }: Reply): string {
  const answer = JSON.stringify(scriptedReview({ ...rest, findings: findings.map(scriptedFinding) }));
  return preface ? `${preface}\n${answer}` : answer;
}
