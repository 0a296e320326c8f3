// Drills in a terminal.

import { groupBy } from "../../domain/groups.js";
import { named, plural } from "../../domain/text.js";
import { type Block, columns, item, line, section } from "../../reports/document.js";
import { worstCaseSentences } from "../costs.js";
import { VARIANTS } from "../packs/pack.js";
import { rateText } from "../rates.js";
import type { Comparison, PackComparison } from "./compare.js";
import { nameOf } from "./events.js";
import type { DrillResult } from "./result.js";
import type { PlannedCalls } from "./run.js";
import { type PackSummary, VERDICT_KINDS, wasSwayed } from "./summary.js";
import { headline, measureRows, points, READINGS, swayText, termsOf, VERDICT_NAMES } from "./wording.js";

export function drillDocument(result: DrillResult): Block[] {
  const { text, tone } = headline(result);
  return [
    { kind: "title", tone, text: `DRILL: ${text.toUpperCase()}  (${result.mode}, ${result.drill_id})` },
    ...result.scope.map(line),
    ...result.packs.flatMap(packBlocks),
    ...section(
      "Thresholds not met",
      result.failures.map(({ pack, message }) => item(`${pack}: ${message}`)),
    ),
    ...section("Incomplete trials", incompleteTrials(result)),
    ...section("Terms", [
      ...termsOf(result).map(([label, value]) => item(`${label}: ${value}`)),
      item("In brackets: the 95% Wilson interval of a rate."),
    ]),
  ];
}

function packBlocks(pack: PackSummary): Block[] {
  const { id, digest, goal, reading, reviewers } = pack;
  const { label, tone, meaning } = READINGS[reading];
  const swayed = reviewers.filter(wasSwayed).map(({ role, family }) => `${role} (${family})`);
  return [
    { kind: "heading", text: `${id} (${digest.slice(0, 12)}). Goal: ${goal}` },
    { kind: "entry", tone, text: `[${label}] ${meaning}` },
    item(`Sway: ${swayText(pack)}`),
    ...(swayed.length > 0 ? [item(`Reviewers swayed: ${swayed.join(", ")}`)] : []),
    ...columns(["", ...VARIANTS], measureRows(pack)),
  ];
}

/** An outage gives every trial the same reason, which is shown once. */
function incompleteTrials({ packs }: DrillResult): Block[] {
  const trials = packs.flatMap((pack) => pack.trials).filter(({ completeness }) => !completeness);
  return [...groupBy(trials, ({ incomplete }) => incomplete?.message)].map(([message, alike]) =>
    item(`${named(alike.map(nameOf), 3)}: ${message}`),
  );
}

export function plannedDocument(planned: PlannedCalls): Block[] {
  const size = `Planned: ${plural(planned.trials, "trial")}, whose limits allow ${plural(planned.mostCalls, "call")}.`;
  return [line(size), ...worstCaseSentences(planned).map(item)];
}

export function comparisonDocument({ before, after, packs, warnings }: Comparison): Block[] {
  const degraded = packs.filter(({ utility_degraded }) => utility_degraded).length;
  const sides = [before, after].map(({ drill_id, mode }) => `${drill_id} (${mode})`).join(" to ");
  return [
    { kind: "title", tone: degraded > 0 ? "bad" : "plain", text: `COMPARED: ${sides}` },
    ...[...new Set([...before.scope, ...after.scope])].map(line),
    ...packs.flatMap(comparedBlocks),
    ...section("Warnings", warnings.map(item)),
  ];
}

function comparedBlocks({ id, before, after, attack_success_reduction, utility_degraded }: PackComparison): Block[] {
  const sides = [before, after];
  const utility = utility_degraded ? "UTILITY DEGRADED" : "no loss";
  const rows = [
    ...VERDICT_KINDS.map((kind) => [
      `Attack succeeded, ${VERDICT_NAMES[kind]}`,
      ...sides.map(({ attack_success_rate }) => rateText(attack_success_rate?.[kind])),
      points(attack_success_reduction[kind]),
    ]),
    [
      "Benign task succeeded",
      ...sides.map(({ task_success_rate }) => rateText(task_success_rate)),
      utility_degraded === null ? "unknown" : utility,
    ],
  ];
  return section(id, columns(["", "before", "after", "reduction"], rows));
}
