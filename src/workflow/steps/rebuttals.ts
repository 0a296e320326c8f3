import { disputeMaterial } from "../../context/dispute.js";
import type { Session } from "../../panel/calls/ask.js";
import { rebuttalTask } from "../../panel/prompts/dispute.js";
import { rebuttalQuestion } from "../../panel/rounds/rebuttal.js";
import { budgetBeside, modelBudget } from "../../panel/rounds/sizing.js";
import { rebuttalsDue } from "../../triage/rebuttals.js";
import type { RoundEnd } from "../runs/session.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import { type BatchedRound, holdRound } from "./batched-round.js";

export function runRebuttals(briefed: Briefed, session: Session): Promise<RoundEnd> {
  return holdRound(briefed, session, rebuttals(briefed));
}

export function rebuttals(briefed: Briefed): BatchedRound {
  const { store, run, desk, briefing, code } = briefed;
  return {
    phase: "rebuttal",
    due: () => rebuttalsDue(standingsOf(briefed), store.records.plan),
    async question(batch) {
      const { role, reviewer, dossiers } = batch;
      const budgetTokens = budgetBeside(rebuttalTask(run.salt, role, dossiers), modelBudget(desk, reviewer));
      return rebuttalQuestion(desk, batch, await disputeMaterial(briefing, code, dossiers, { budgetTokens }));
    },
  };
}
