import { groupBy } from "../domain/groups.js";
import type { FindingStatus, FindingSummary, Settlement } from "../domain/verdict.js";
import { type Block, code, fileAndLine, item, type Tone } from "./document.js";
import { listingBlocks, proofListings, proofSentence } from "./proofs.js";

/** The most urgent first. */
export const FINDING_TONES: Record<FindingStatus, Tone> = {
  confirmed: "bad",
  unresolved: "bad",
  expired: "bad",
  open: "warning",
  advisory: "plain",
  accepted: "plain",
  dismissed: "good",
  fixed: "good",
};

export const PLACE_REMARKS: Partial<Record<FindingSummary["place"], string>> = {
  unchanged: "It quotes code that the change did not touch.",
  elsewhere: "It quotes other text that its seat was sent.",
  nowhere: "The code that it quotes does not exist.",
};

export function carriedRemark({ raised_in }: FindingSummary, runId: string | null): string | false {
  return raised_in !== runId && `Raised in ${raised_in}; the line and code shown are from that run.`;
}

/** The worst come first, and the reports of one fault stay together. */
export function faultsByUrgency(findings: readonly FindingSummary[]): FindingSummary[][] {
  const urgency = ({ status }: FindingSummary): number => Object.keys(FINDING_TONES).indexOf(status);
  const inOrder = findings.toSorted((a, b) => urgency(a) - urgency(b));
  return [...groupBy(inOrder, ({ group }) => group).values()];
}

/** Each finding with its code. */
export function findingBlocks(findings: readonly FindingSummary[], runId: string | null): Block[] {
  return faultsByUrgency(findings).flatMap((group) => group.flatMap((finding) => describe(finding, group[0], runId)));
}

function describe(finding: FindingSummary, lead: FindingSummary | undefined, runId: string | null): Block[] {
  const { id, status, severity, title, proof, settlement } = finding;
  const heading: Block = {
    kind: "entry",
    tone: FINDING_TONES[status],
    text: `${id} [${status}] ${severity}, ${placeOf(finding)}: ${title}`,
  };
  const proven = proof ? [item(proofSentence(proof)), ...proofListings(proof).flatMap(listingBlocks)] : [];
  // What a proof settled, its own sentence has said.
  const settled = settlement && settlement.how !== "proof" ? [item(describeSettlement(settlement))] : [];
  if (status === "fixed") return [heading, ...proven.slice(0, 1), ...settled];
  const details = [
    finding !== lead && `At the same place as ${lead?.id}.`,
    PLACE_REMARKS[finding.place],
    carriedRemark(finding, runId),
    (finding.scenario || finding.evidence) && `Why: ${finding.scenario || finding.evidence}`,
    finding.fix && status !== "dismissed" && `Fix: ${finding.fix}`,
    describeRebuttals(finding),
    ...finding.dissents.map(({ model, reasoning }) => `${model} dissents from dismissing it: ${reasoning}`),
  ];
  return [
    heading,
    ...code(finding === lead ? finding.code : ""),
    ...details.flatMap((text) => (text ? [item(text)] : [])),
    ...proven,
    ...settled,
  ];
}

function placeOf({ file, line, side }: FindingSummary): string {
  if (!file) return "the whole change";
  return `${fileAndLine(file, line)}${side === "old" ? " (removed code)" : ""}`;
}

function describeRebuttals({ rebuttals }: FindingSummary): string {
  const latest = new Map(rebuttals.map((rebuttal) => [rebuttal.role, rebuttal]));
  const stances = [...latest.values()].map(({ role, position, checked }) => {
    const backing = checked ? " with code" : " without code that checks out";
    return `${role} ${position}s${position === "refute" ? backing : ""}`;
  });
  return stances.length > 0 ? `Other seats: ${stances.join("; ")}.` : "";
}

function describeSettlement(settlement: Settlement): string {
  const { evidence, concurred_by, concurrence } = settlement;
  const concurred = concurred_by ? ` ${concurred_by} concurs: ${concurrence}` : "";
  return `Decided ${settledBy(settlement)}: ${evidence}${concurred}`;
}

/** Follows a word such as "accepted": `by Dana, until 2030-07-01`. */
export function settledBy({ how, by, expires }: Settlement): string {
  const ways: Partial<Record<Settlement["how"], string>> = { automatic: "automatically", proof: "by its proof" };
  return `${ways[how] ?? `by ${by ?? "an unnamed person"}`}${expires ? `, until ${expires}` : ""}`;
}
