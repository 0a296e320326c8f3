import { PATHS } from "../../domain/layout.js";
import type { Material } from "../../domain/material.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Reviewer } from "../../domain/records/plan.js";
import type { Rebuttal } from "../../domain/replies.js";
import type { Role } from "../../domain/tiers.js";
import type { Desk, Question } from "../desk.js";
import { fixCheckTask } from "../prompts/dispute.js";
import { rebuttalFormat } from "../replies/formats.js";
import { type Edit, isCredible } from "./fix-claim.js";

type Answer = Rebuttal["responses"][number];

/** Asks a seat whether the edits since each finding's tree fix it. To refute a finding here is to call it fixed. */
export function fixCheckQuestion(
  { store, run, code }: Desk,
  { role, reviewer, dossiers }: { role: Role; reviewer: Reviewer; dossiers: Dossier[] },
  material: Material,
  editsSince: ReadonlyMap<string | null, Edit[]>,
): Question<Rebuttal> {
  return {
    phase: "fix_check",
    role,
    topic: role,
    reviewer,
    material,
    task: fixCheckTask(run.salt, role, dossiers),
    format: rebuttalFormat(dossiers.map(({ finding }) => finding.id)),
    async takeIn({ responses }, call) {
      let fixedCount = 0;
      for (const { finding, origin } of dossiers) {
        const { position, quote = "", evidence } = responses.find((one) => one.finding_id === finding.id) as Answer;
        const edits = editsSince.get(origin.tree) ?? [];
        const fixed = position === "refute" && (await isCredible({ quote, evidence }, finding, edits, code));
        const cites = await code.cite([finding.file, ...edits.map(({ paths: [path] }) => path)]);
        const said = { finding_id: finding.id, model: reviewer.model, call, evidence };
        store.write(PATHS.fixCheck(finding.id), { ...said, tree: run.subject?.tree ?? "", fixed, cites });
        fixedCount += Number(fixed);
      }
      return `${fixedCount} of ${dossiers.length} fixed`;
    },
  };
}
