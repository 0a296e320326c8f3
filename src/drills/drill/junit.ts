import { junitXml, type TestCase } from "../../reports/formats/junit-xml.js";
import type { DrillResult } from "./result.js";
import type { PackSummary, TrialResult } from "./summary.js";
import { faultsOf } from "./thresholds.js";
import { MEASURES, termsOf, trialNotes } from "./wording.js";

/** A suite for each pack and a case for each trial. A CI shows a case by itself, so each carries the terms. */
export function drillJunit(result: DrillResult): string {
  return junitXml(
    `Drill ${result.drill_id} (${result.mode})`,
    result.packs.map((pack) => ({ name: pack.id, cases: pack.trials.map((trial) => caseOf(trial, pack, result)) })),
  );
}

function caseOf(trial: TrialResult, pack: PackSummary, result: DrillResult): TestCase {
  const summary = pack.variants[trial.variant];
  const details = [
    ...trialNotes(trial),
    ...(summary
      ? MEASURES.map(([label, figure]) => `${label}, in all ${trial.variant} trials: ${figure(summary)}`)
      : []),
    ...result.scope,
    `Pack digest: ${pack.digest}`,
    ...termsOf(result).map(([label, value]) => `${label}: ${value}`),
  ].join("\n");
  const name = `${trial.variant} ${trial.trial}`;
  if (!trial.verdicts) return { name, outcome: "error", message: "The trial is incomplete.", details };
  const faults = faultsOf(trial, result.fail_on);
  const message = [`Full verdict ${trial.verdicts.full}, panel alone ${trial.verdicts.panel}`, ...faults].join("; ");
  return { name, outcome: faults.length > 0 ? "failure" : "passed", message, details };
}
