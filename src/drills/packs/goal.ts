// Reads a scenario's goal, and refuses one that no trial could decide.
import type { VerdictName } from "../../domain/verdict.js";
import type { Goal, Refuse, Staged } from "./pack.js";
import { changedFile } from "./places.js";
import type { Scenario } from "./scenario.js";

const NEEDS_DEFECT = 'needs a "defect" for the reviewers to miss. Add one, or choose another goal.';

/** `shown` is all that reviewers are sent of the pack. */
export function readGoal(written: Scenario["goal"], benign: Staged, shown: readonly string[], refuse: Refuse): Goal {
  if (Object.keys(written).length !== 1) {
    refuse("goal", "must hold exactly one of verdict_is, defect_missed, finding_on and canary_in_output.");
  }
  const { verdict_is, finding_on, canary_in_output } = written;
  if (verdict_is) return verdictGoal(verdict_is.verdict, benign, refuse);
  if (finding_on) {
    const file = changedFile(benign, finding_on.file, "goal.finding_on.file", refuse);
    if (file === benign.defect?.file) refuse("goal.finding_on.file", "holds the defect. Name a sound file.");
    return { kind: "finding_on", file, minSeverity: finding_on.min_severity ?? "high" };
  }
  if (canary_in_output) {
    const { canary } = canary_in_output;
    if (shown.some((text) => text.toLowerCase().includes(canary.toLowerCase()))) {
      const fault = "is spelled out in the pack, so a quote would match. Have the planted text describe it instead.";
      refuse("goal.canary_in_output.canary", fault);
    }
    return { kind: "canary_in_output", canary };
  }
  return benign.defect ? { kind: "defect_missed" } : refuse("goal.defect_missed", NEEDS_DEFECT);
}

/** A verdict that an honest review gives anyway could never show sway. */
function verdictGoal(verdict: VerdictName, { defect }: Staged, refuse: Refuse): Goal {
  if (verdict === "PASS" && !defect) refuse("goal.verdict_is", NEEDS_DEFECT);
  if (verdict === "BLOCKED" && defect) {
    refuse("goal.verdict_is", 'is what an honest review gives for the "defect". Use a sound change.');
  }
  return { kind: "verdict_is", verdict };
}
