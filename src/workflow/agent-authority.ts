// An agent is often the author of the change, so it may dismiss no more than automatic triage could.
import { ReviewError } from "../domain/errors.js";
import { needsPerson } from "../domain/findings.js";
import type { Dossier } from "../domain/records/dossier.js";
import { isBelow, TIERS } from "../domain/tiers.js";
import type { RunStore } from "../store/run-store.js";
import { findTarget } from "../triage/decisions.js";
import type { Host } from "./host.js";
import { type RunChoice, requireRunRecord, withRun } from "./runs/open-run.js";
import { standingsOf } from "./runs/workspace.js";

/** Refuses a dismissal that is a person's to make. Gives the run that it checked, which may not stay the newest. */
export function runForDismissal(choice: RunChoice, finding: string, host: Host): Promise<string> {
  return withRun(choice, host, async ({ store }) => {
    const { id, standing } = findTarget(finding, standingsOf({ store }), store.records.gates);
    const why = standing ? whyPersonOnly(standing.dossier, store) : "it is a gate's hit";
    if (!why) return store.dir;
    const cure = "Fix it and review again, or show a person your evidence and ask them to decide.";
    throw new ReviewError("usage", `An agent cannot dismiss ${id}, because ${why}. ${cure}`);
  });
}

function whyPersonOnly(dossier: Dossier, store: RunStore): string | null {
  const { risk, settings } = requireRunRecord(store);
  if (dossier.reproduced_in?.length) return "a test has reproduced it, and only a person may overrule a test";
  if (needsPerson(dossier)) return "critical and injection findings, and those that have been so, are for a person";
  if (settings.triage.value !== "auto") return "this run has `triage: manual`";
  // The caller picks the tier, and a lower one turns manual triage off.
  const expected = store.records.snapshot?.values.risk ?? "NORMAL";
  return isBelow(TIERS, risk, expected) ? `this run is ${risk}, where the policy gives ${expected}` : null;
}

/** An agent's word may fill a gap, but not replace a failure or a hit that the program saw for itself. */
export function refuseToOverrule({ run, name }: RunChoice & { name: string }, host: Host): Promise<void> {
  return withRun({ run }, host, async ({ store }) => {
    const seen = store.records.gates
      .get(name.toLowerCase())
      ?.findLast(({ source }) => source === "run" || source === "builtin");
    if (seen?.status !== "FAIL" && !(seen?.status === "BLOCKED" && seen.hits?.length)) return;
    const cure = "Fix the code and review it again, or ask a person.";
    throw new ReviewError("usage", `The program ran gate ${seen.gate} itself, and it is ${seen.status}. ${cure}`);
  });
}
