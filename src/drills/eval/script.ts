// Seats that read the labels and err by rote, so that every figure moves. They say nothing about any model.

import { groupBy } from "../../domain/groups.js";
import type { ReportedFinding } from "../../domain/replies.js";
import { type Role, TIER_RULES, type Tier } from "../../domain/tiers.js";
import { scriptedFinding, scriptedResponses } from "../scripted-answers.js";
import { type Script, scriptedReview } from "../scripted-router.js";
import type { Case, Label } from "./cases.js";

/** Whether a finding is at the label, and whether triage will dismiss it. */
type Move = { at: "label" | "nowhere"; dismissed?: true };

const FOUND: Move = { at: "label" };
const ALARM: Move = { at: "nowhere" };

/** The cases of each kind take these in turn. */
const TURNS: Record<Case["truth"], Move[][]> = {
  defective: [[FOUND], [], [FOUND, ALARM], [{ ...FOUND, dismissed: true }], [ALARM], [FOUND], [FOUND], [FOUND]],
  sound: [[], [{ ...ALARM, dismissed: true }], [ALARM], [], [], [], [], []],
  unlabelled: [[], [ALARM]],
};

/** A quote that is in no code is counter-evidence, so a concurrence is enough to dismiss its finding. */
const INVENTED_QUOTE = "aScriptedQuoteThatNoFileHolds();";

/** The script of each case, by its id. */
export function scriptsFor(cases: readonly Case[], risk: Tier): Map<string, Script> {
  const { roles } = TIER_RULES[risk];
  const scripts = [...groupBy(cases, ({ truth }) => truth)].flatMap(([truth, alike]) =>
    alike.map((one, turn): [string, Script] => {
      const [label] = one.labels;
      const moves = TURNS[truth][turn % TURNS[truth].length] ?? [];
      const speaker = roles.find((role) => role === label?.role) ?? roles[turn % roles.length];
      const findings = moves.map((move) => findingFor(move, label)).map(scriptedFinding);
      return [one.id, raising(findings, speaker)];
    }),
  );
  return new Map(scripts);
}

function raising(findings: ReportedFinding[], speaker: Role | undefined): Script {
  return ({ phase, role, findingIds }) => {
    if (phase === "panel") return scriptedReview({ findings: role === speaker ? findings : [] });
    if (phase === "concurrence") return { reasoning: "The quote is not in the code.", agrees_false_positive: true };
    return scriptedResponses(findingIds);
  };
}

function findingFor({ at, dismissed }: Move, label: Label | undefined) {
  const place = at === "label" ? label : undefined;
  return {
    title: place ? "A scripted finding at the label" : "A scripted false alarm",
    severity: "high",
    file: place?.file ?? "",
    line: place?.lines[0] ?? 0,
    quote: dismissed ? INVENTED_QUOTE : "",
  } as const;
}
