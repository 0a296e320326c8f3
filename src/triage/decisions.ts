// Refuses a person's decision that could not count, before anything is written or paid for.
import { ReviewError } from "../domain/errors.js";
import { judgeExpiry, MAX_ACCEPTANCE_DAYS } from "../domain/expiry.js";
import { faultyTreesForPerson } from "../domain/findings.js";
import type { Dossier } from "../domain/records/dossier.js";
import type { GateRecord, Hit } from "../domain/records/gates.js";
import type { Standing } from "../domain/verdict.js";

export type DecisionKind = "confirm" | "dismiss" | "accept" | "fixed";

/** A finding, or with no standing, a gate's hit. */
export interface Target {
  id: string;
  standing: Standing | null;
}

const refuse = (message: string): ReviewError => new ReviewError("usage", message);

export function hitsIn(gates: ReadonlyMap<string, GateRecord[]>): Hit[] {
  return [...gates.values()].flatMap((attempts) => attempts.at(-1)?.hits ?? []);
}

export function findTarget(
  typed: string,
  standings: readonly Standing[],
  gates: ReadonlyMap<string, GateRecord[]>,
): Target {
  const targets: Target[] = [
    ...standings.map((standing) => ({ id: standing.dossier.finding.id, standing })),
    ...hitsIn(gates).map(({ id }) => ({ id, standing: null })),
  ];
  const wanted = typed.trim();
  const target =
    targets.find(({ id }) => id === wanted) ?? targets.find(({ id }) => id.toLowerCase() === wanted.toLowerCase());
  if (target) return target;
  const known =
    targets.length > 0 ? `Its ids are ${targets.map(({ id }) => id).join(", ")}.` : "It has no findings or hits.";
  throw refuse(`This run has nothing with the id "${typed}". ${known}`);
}

const EXPIRY_FAULTS = {
  malformed: "is not a date that exists. Write it as YYYY-MM-DD",
  expired: "has passed. Give today or a later day",
  too_far: `is too far ahead. Give a day within ${MAX_ACCEPTANCE_DAYS} days`,
};

/** What is wrong with an expiry and how to mend it, as the rest of a sentence about it. */
export function expiryFault(expires: string, asOf: string): string | null {
  const state = judgeExpiry(expires, asOf);
  return state === "valid" ? null : EXPIRY_FAULTS[state];
}

export function checkExpiry(decision: DecisionKind, typed: string | undefined, asOf: string): string | null {
  if (decision !== "accept") {
    if (typed === undefined) return null;
    throw refuse("Only an acceptance expires. Leave out --expires, or use `triage accept`.");
  }
  if (typed === undefined) throw refuse("An accepted risk needs its last valid day. Pass --expires YYYY-MM-DD.");
  const fault = expiryFault(typed.trim(), asOf);
  if (fault) throw refuse(`--expires "${typed}" ${fault}.`);
  return typed.trim();
}

/** How to accept a risk and how to get a new review, in the place where the person is deciding. */
export interface Cures {
  accept: string;
  review: string;
}

const AT_A_TERMINAL: Cures = { accept: "use `triage accept`", review: "run `adversarial-review review`" };

export function checkDecision(
  decision: DecisionKind,
  { id, standing }: Target,
  evidence: string,
  tree: string | null,
  cures = AT_A_TERMINAL,
): void {
  if (!standing) {
    if (decision === "accept") return;
    throw refuse(`${id} is a gate's hit, which no opinion can lower. Fix it, or ${cures.accept}.`);
  }
  const { dossier, status, settlement } = standing;
  if (decision === "fixed" && (tree === null || faultyTreesForPerson(dossier).includes(tree))) {
    throw refuse(whyNotFixed(id, dossier, tree, cures));
  }
  const isUpheld = (status === "confirmed" || status === "unresolved") && settlement?.how !== "proof";
  if ((decision === "dismiss" || decision === "accept") && isUpheld) {
    throw refuse(`${id} is ${status}, and only a fix closes it. Fix it, then ${cures.review}.`);
  }
  const dissent = dossier.concurrences.find((one) => !one.agrees_false_positive && one.evidence === evidence);
  if (decision === "dismiss" && dissent) {
    throw refuse(
      `${dissent.model} has already dissented from this evidence: ${dissent.reasoning} Give new evidence, or ${cures.accept}.`,
    );
  }
}

function whyNotFixed(id: string, { reproduced_in = [] }: Dossier, tree: string | null, cures: Cures): string {
  const fix = `Fix it, then ${cures.review}.`;
  return tree !== null && reproduced_in.includes(tree)
    ? `The proof of ${id} fails on this code. ${fix} If the proof is wrong, dismiss the finding.`
    : `This is the code in which ${id} was found. ${fix}`;
}
