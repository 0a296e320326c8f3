import { faultyTrees, faultyTreesForPerson } from "../../domain/findings.js";
import { waitingOnProof } from "../../domain/proofs.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { FixCheck } from "../../domain/records/findings.js";
import { REVIEW_AGAIN, type Standing } from "../../domain/verdict.js";
import type { Facts } from "../facts.js";
import { doGatesPass } from "../gate-states.js";
import { blocked, failed, type Reason, type Rule } from "../reason.js";

const FIX = "Fix the code.";

/** No blocking finding is open, confirmed or past its acceptance. */
export const checkFindings: Rule = (facts) => {
  const waiting = waitingOnProof(facts.standings);
  return facts.standings.flatMap((one) => reasonAgainst(one, waiting.get(one.dossier.finding.id), facts) ?? []);
};

function reasonAgainst(standing: Standing, provenTwin: string | undefined, facts: Facts): Reason | null {
  const { dossier, status, settlement } = standing;
  const { id, title, severity } = dossier.finding;
  const about = { finding: id, severity };
  const check = unconvincedCheck(dossier, facts);
  const remark = whatProofSays(standing, facts) ?? whyUnsettled(dossier, facts);
  const answer = check ? ` (the fix check did not show a fix; ${check.model} answered: ${check.evidence})` : "";
  const sentence = (state: string): string => `Finding ${id} (${severity}) ${state}: ${title}${remark}${answer}`;
  const steps = (cure: string): string[] => [cure, ...(check ? [howToCallFixed(id)] : []), REVIEW_AGAIN];
  switch (status) {
    case "confirmed":
      return settlement?.how === "proof"
        ? failed("finding-confirmed", about, sentence("is confirmed by a failing test"), ...steps(howToAnswerProof(id)))
        : failed("finding-confirmed", about, sentence("is confirmed and not fixed"), ...steps(FIX));
    case "unresolved":
      return failed("finding-unresolved", about, sentence("is marked unresolved"), ...steps(FIX));
    case "expired":
      return failed(
        "acceptance-expired",
        about,
        sentence(`was accepted only until ${settlement?.expires}`),
        ...steps(FIX),
      );
    case "open":
      return provenTwin
        ? blocked(
            "finding-open",
            about,
            sentence(`is open, on the same code as ${provenTwin}`),
            ...steps(howToAnswerProof(provenTwin)),
          )
        : blocked("finding-open", about, sentence("is open"), ...steps(howToSettle(id)));
    default:
      return null;
  }
}

function howToSettle(id: string): string {
  const decide = `\`adversarial-review triage confirm ${id} --evidence TEXT\``;
  return `Fix ${id}, or decide it: ${decide} (or \`dismiss\`, or \`accept\` with \`--expires\`).`;
}

function howToAnswerProof(id: string): string {
  const dismiss = `\`adversarial-review triage dismiss ${id} --evidence TEXT\``;
  return `Fix ${id} so that its proof passes. If the proof is wrong, a person can say why: ${dismiss}.`;
}

function howToCallFixed(id: string): string {
  return `If ${id} is already fixed, a person can say so: \`adversarial-review triage fixed ${id} --evidence TEXT\`.`;
}

/** This tree's fix check, if the seat said "not fixed" or was not believed, and a person has yet to overrule it and may. */
function unconvincedCheck(dossier: Dossier, { tree }: Facts): FixCheck | undefined {
  const isOverruled = dossier.decisions.some((one) => one.classification === "fixed" && one.tree === tree);
  if (isOverruled || faultyTreesForPerson(dossier).includes(tree)) return undefined;
  return dossier.fix_checks.find((check) => check.tree === tree && !check.fixed);
}

/** What the proof did on a later tree than its own, where that is why the finding stands. */
function whatProofSays({ dossier, proof }: Standing, facts: Facts): string | null {
  if (proof?.outcome !== "reproduced" || proof.on_change?.tree === facts.tree) return null;
  const result = proof.on_subject?.result;
  if (result === "assertion_failed") return " (its proof fails on this code too)";
  if (result === "passed") return doGatesPass(facts) ? null : " (its proof passes; it closes once the gates pass)";
  return (
    whyUnsettled(dossier, facts) ||
    " (its proof gave no result on this code, so its seat or a person must call it fixed)"
  );
}

/** Says why an attempt to settle the finding did not count. */
function whyUnsettled(dossier: Dossier, facts: Facts): string {
  const { tree } = facts;
  const claims = dossier.decisions.filter(({ lapsed }) => !lapsed).map(({ classification }) => classification);
  const check = dossier.fix_checks.at(-1);
  if (claims.includes("fixed") || (check?.fixed && !check.lapsed)) {
    if (tree === null || faultyTrees(dossier).includes(tree)) return " (called fixed, but the code has not changed)";
    return doGatesPass(facts)
      ? " (called fixed, but that does not count for this code)"
      : " (called fixed; it closes once the gates pass)";
  }
  if (dossier.concurrences.at(-1)?.agrees_false_positive === false)
    return " (an uninvolved model dissents from dismissing it)";
  if (claims.includes("false_positive"))
    return " (a dismissal needs evidence, and a recorded concurrence from an uninvolved family)";
  return dossier.concurrences.some(({ lapsed }) => lapsed) ? " (its dismissal lapsed when the cited code changed)" : "";
}
