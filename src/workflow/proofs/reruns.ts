import { PATHS } from "../../domain/layout.js";
import { together } from "../../domain/together.js";
import { rerunsDue } from "../../triage/proofs.js";
import { standingsOf, type Workspace } from "../runs/workspace.js";
import { type ProofLab, TRIAL_ENDS } from "./lab.js";

/** Runs on this tree each test that reproduced a finding on an earlier one. It needs no model. */
export async function rerunProofs(workspace: Workspace, lab: ProofLab): Promise<void> {
  const { store, bound, host } = workspace;
  if (!bound || !store.records.carried?.dossiers.some(({ proof }) => proof)) return;
  const { tree } = bound.change.subject;
  await together(
    rerunsDue(standingsOf(workspace), tree).map(async ({ dossier, proof, test }) => {
      const { finding } = dossier;
      const rig = await lab.rigFor(bound, dossier);
      if (!rig) return;
      const task = `proof rerun ${finding.id}`;
      host.onProgress({ task, state: "started", detail: test.path });
      const trial = await rig.trial(test, tree);
      store.write(PATHS.proof(finding.id), { ...proof, reruns: [...proof.reruns, trial] });
      host.onProgress({ task, state: trial.result === "passed" ? "done" : "failed", detail: TRIAL_ENDS[trial.result] });
    }),
  );
}
