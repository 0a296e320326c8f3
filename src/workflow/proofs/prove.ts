// From a blocking finding to a recorded proof: the seat writes a test, the sandbox runs it, another family checks it.
import { disputeMaterial } from "../../context/dispute.js";
import { PATHS } from "../../domain/layout.js";
import { familiesOf } from "../../domain/lineage.js";
import type { Material } from "../../domain/material.js";
import { absentOnBase, awaitsCheck } from "../../domain/proofs.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Reviewer } from "../../domain/records/plan.js";
import type { Proof, Trial } from "../../domain/records/proofs.js";
import { together } from "../../domain/together.js";
import type { Session, Stop } from "../../panel/calls/ask.js";
import { proofCheckTask, proofTask } from "../../panel/prompts/proof.js";
import { proofCheckQuestion, proofQuestion } from "../../panel/rounds/proof.js";
import { budgetBeside, modelBudget } from "../../panel/rounds/sizing.js";
import { uninvolvedReviewers } from "../../triage/concurrences.js";
import { type ProofDue, proofsDue } from "../../triage/proofs.js";
import type { Bound } from "../intake/matter.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import { MAX_CANDIDATES } from "../steps/ask-one.js";
import { type AskSparingly, sparingly } from "./allowance.js";
import { type ProofLab, type Rig, TRIAL_ENDS } from "./lab.js";

interface Job extends ProofDue {
  briefed: Briefed;
  bound: Bound;
  rig: Rig;
  ask: AskSparingly;
}

/** None in an unbound run, which has no code to test. */
export function proofsWanted(briefed: Briefed): ProofDue[] {
  const { bound, policy, store } = briefed;
  return bound && policy.proofs?.enabled !== false ? proofsDue(standingsOf(briefed), store.records.plan) : [];
}

/** Runs beside the rebuttal round, whose end is `rebutted`. No call is paid for unless its test could be run. */
export async function runProofs(
  briefed: Briefed,
  session: Session,
  lab: ProofLab,
  rebutted: Promise<unknown>,
): Promise<void> {
  const { bound, store } = briefed;
  if (!bound) return;
  let asker: Promise<AskSparingly> | undefined;
  await together(
    proofsWanted(briefed).map(async (due) => {
      const { id } = due.dossier.finding;
      const rig = await lab.rigFor(bound, due.dossier);
      if (!rig) return;
      asker ??= sparingly(briefed, session, rebutted);
      const job = { ...due, briefed, bound, rig, ask: await asker };
      const written = due.dossier.proof ?? (await commission(job));
      if ("cause" in written) return lab.skip(`No test was written for ${id}. ${written.message}`);
      // The checker is shown this tree's code, so a test from an earlier review is tried again.
      const proof = await tryOut(job, written);
      store.write(PATHS.proof(id), proof);
      session.checkpoint();
      if (!awaitsCheck(proof)) return;
      const stop = await check(job, proof);
      if (stop) await lab.skip(`The test for ${id} was not checked. ${stop.message}`);
      session.checkpoint();
    }),
  );
  lab.forgetOldSkips();
}

async function commission({ briefed, dossier, reviewer, rig: { runner }, ask }: Job): Promise<Proof | Stop> {
  const { run, desk, redact } = briefed;
  const order = {
    runner: runner.name,
    path: runner.placeFor(dossier.finding),
    howToWrite: await redact(runner.howToWrite),
  };
  const written: Proof[] = [];
  const stop = await ask([reviewer], async () => {
    const material = await materialFor(briefed, dossier, reviewer, proofTask(run.salt, dossier, order));
    return proofQuestion(desk, { dossier, reviewer }, order, material, (proof) => written.push(proof));
  });
  return stop ?? (written[0] as Proof);
}

async function tryOut({ briefed, bound: { change }, dossier: { finding }, rig }: Job, written: Proof): Promise<Proof> {
  const { absent_on_base: _, ...proof } = written;
  const { test } = proof;
  if (!test) return proof;
  const { whyUnfit } = await import("../../proofs/screen.js");
  const unfit = whyUnfit(test, finding);
  if (unfit) return { ...proof, unfit };

  const { onProgress } = briefed.host;
  const task = `proof trial ${finding.id}`;
  onProgress({ task, state: "started", detail: test.path });
  const { tree, merge_base } = change.subject;
  const [on_change, on_base] = (await together([rig.trial(test, tree), rig.trial(test, merge_base)])) as [Trial, Trial];
  const detail = `${TRIAL_ENDS[on_change.result]} on the change, ${TRIAL_ENDS[on_base.result]} on the base`;
  onProgress({ task, state: "done", detail });
  const file = change.files.find(({ path }) => path === finding.file);
  const absent_on_base = file?.after && absentOnBase(test.source, file.before?.text ?? null, file.after.text);
  return { ...proof, on_change, on_base, ...(absent_on_base && { absent_on_base }) };
}

/** Null once an answer, whichever it is, is on the record. */
function check({ briefed, dossier, ask }: Job, proof: Proof): Promise<Stop | null> {
  const { store, run, policy, desk } = briefed;
  const excluded = [...run.dev_providers, ...familiesOf(proof.model, policy.families)];
  // A family that refuted the finding may judge its test.
  const candidates = uninvolvedReviewers(
    [{ ...dossier, responses: [] }],
    store.records.plan,
    excluded,
    policy.families,
  );
  return ask(candidates.slice(0, MAX_CANDIDATES), async (reviewer) => {
    const material = await materialFor(briefed, dossier, reviewer, proofCheckTask(run.salt, dossier, proof));
    return proofCheckQuestion(desk, { dossier, proof }, reviewer, material);
  });
}

function materialFor(briefed: Briefed, dossier: Dossier, reviewer: Reviewer, task: string): Promise<Material> {
  const { briefing, code, desk } = briefed;
  return disputeMaterial(briefing, code, [dossier], { budgetTokens: budgetBeside(task, modelBudget(desk, reviewer)) });
}
