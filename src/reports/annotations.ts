// Findings and gate hits in one format, from which every report and comment is made.

import { sha256 } from "../domain/basics.js";
import { noRecords, type RunRecords } from "../domain/layout.js";
import { type Hit, statusOfHits } from "../domain/records/gates.js";
import { oneLine } from "../domain/text.js";
import type {
  FindingStatus,
  FindingSummary,
  GateSummary,
  ProofSummary,
  ReasonCode,
  Verdict,
} from "../domain/verdict.js";
import { unmovedFindings } from "./carried.js";
import { settledBy } from "./findings.js";
import { failureOf, type Listing, proofListings, proofSentence } from "./proofs.js";

/** Its sentences are single lines of plain text. Whoever shows them still has to make them safe for the medium. */
export interface Annotation {
  /** What `triage` takes. A later run may give a finding's id to another finding. */
  id: string;
  /** Unique in its verdict, and the same in a later run, even when the code has moved or a seat has reworded it. */
  fingerprint: string;
  /** The gate that reported it. Null for a finding of the panel. */
  gate: string | null;
  /** `panel/ROLE` or `GATE/RULE`. */
  rule: string;
  severity: Hit["severity"];
  status: FindingStatus;
  /** What it does to the verdict, if anything. */
  effect: ReasonCode["effect"] | null;
  /** Who dismissed, accepted or fixed it, and why. Null while it stands. */
  settled: string | null;
  title: string;
  details: string[];
  /** A proof's test and how it fails, for the formats that have room for code. */
  listings: Listing[];
  /** A path from the top of the repository. Null for the whole change, and for text such as a commit message. */
  file: string | null;
  line: number | null;
  /** What `line` counts in: the reviewed tree, the merge base, or the tree of an earlier run or commit. */
  side: "new" | "old" | "earlier";
}

/** `identity` is what has to stay the same for two runs to be speaking of one thing. */
type Draft = Omit<Annotation, "fingerprint"> & { identity: string[] };

export const FINDING_EFFECTS: Partial<Record<FindingStatus, Annotation["effect"]>> = {
  confirmed: "FAIL",
  unresolved: "FAIL",
  expired: "FAIL",
  open: "BLOCKED",
};

const SETTLED: FindingStatus[] = ["dismissed", "accepted", "fixed"];

/** How gates name a place that is no file: `(commit message)`, `(request title)`. */
const NOT_A_FILE = /^\([a-z]+(?: [a-z]+)+\)$/;

/**
 * What fails the change comes first, then what blocks it, then what is only advice, then what is settled. Only the
 * run's records can show that the line of a carried finding still holds.
 */
export function annotationsOf({ findings, gates, run_id }: Verdict, records: RunRecords = noRecords()): Annotation[] {
  const unmoved = unmovedFindings(records);
  const urgency = ({ effect, settled }: Annotation): number =>
    ["FAIL", "BLOCKED", null].indexOf(effect) + Number(settled !== null);
  return withFingerprints([
    ...findings.map((finding) => fromFinding(finding, finding.raised_in === (run_id ?? "") || unmoved.has(finding.id))),
    ...gates.flatMap((gate) => gate.hits.map((hit) => fromHit(hit, gate))),
  ]).sort((a, b) => urgency(a) - urgency(b));
}

/** Carried findings come first in a verdict, so a newcomer on the same line never takes over a fingerprint. */
function withFingerprints(drafts: Draft[]): Annotation[] {
  const seen = new Map<string, number>();
  return drafts.map(({ identity, ...annotation }) => {
    const key = JSON.stringify(identity);
    const repeat = seen.get(key) ?? 0;
    seen.set(key, repeat + 1);
    return { ...annotation, fingerprint: sha256(`${key}${repeat}`).slice(0, 32) };
  });
}

function fromFinding(finding: FindingSummary, lineHolds: boolean): Draft {
  const { id, role, kind, severity, status, title, scenario, evidence, fix, proof } = finding;
  const why = scenario || evidence;
  return {
    id: oneLine(id),
    identity: ["finding", role, kind, finding.file, quotedLine(finding) || oneLine(title)],
    gate: null,
    rule: `panel/${role}`,
    severity,
    status,
    effect: FINDING_EFFECTS[status] ?? null,
    settled: SETTLED.includes(status) ? settlementOf(finding) : null,
    title: oneLine(title) || "(no title)",
    details: sentences(proof && proofInBrief(proof), why && `Why: ${why}`, fix && `Fix: ${fix}`),
    listings: proof ? proofListings(proof) : [],
    ...placeOf(finding),
    side: lineHolds ? finding.side : "earlier",
  };
}

/** It leads the details, so that a format which clips them keeps it. */
function proofInBrief(proof: ProofSummary): string {
  const [message] = failureOf(proof)?.split("\n") ?? [];
  return `${proofSentence(proof)}${message ? ` ${proof.test?.path} fails with "${message}".` : ""}`;
}

/** The first line of the code that a finding quotes, taken from its excerpt: `12 +| text`. */
function quotedLine({ place, code, line }: FindingSummary): string {
  if (place !== "changed" && place !== "unchanged") return "";
  const listed = code.split("\n").find((text) => text.startsWith(`${line} `)) ?? "";
  return oneLine(listed.slice(listed.indexOf("|") + 1));
}

function settlementOf({ status, settlement }: FindingSummary): string {
  if (!settlement) return `It is ${status}.`;
  const { how, evidence } = settlement;
  return oneLine(
    how === "proof" ? `It is ${status}. ${evidence}` : `Marked ${status} ${settledBy(settlement)}: ${evidence}`,
  );
}

/** What a hit does to the verdict, if anything. */
export function effectOfHit(hit: GateSummary["hits"][number], gate: GateSummary): Annotation["effect"] {
  const status = hit.accepted_until || gate.status === "WAIVED" ? "PASS" : statusOfHits([hit]);
  return status === "PASS" ? null : status;
}

function fromHit(hit: GateSummary["hits"][number], gate: GateSummary): Draft {
  const { id, rule, severity, title, evidence, decoded, commit, accepted_until } = hit;
  const effect = effectOfHit(hit, gate);
  const where = NOT_A_FILE.test(hit.file) ? `Where: ${hit.file.slice(1, -1)}` : "";
  const standing = effect ? "open" : "advisory";
  return {
    id: oneLine(id),
    identity: ["hit", gate.name, id],
    gate: gate.name,
    rule: oneLine(`${gate.name}/${rule}`),
    severity,
    status: accepted_until ? "accepted" : standing,
    effect,
    settled: accepted_until ? `Accepted until ${accepted_until}.` : null,
    title: oneLine(title) || "(no title)",
    details: sentences(where, evidence === title ? "" : evidence, decoded && `Decoded: ${decoded}`),
    listings: [],
    ...placeOf(hit),
    side: commit ? "earlier" : "new",
  };
}

function sentences(...texts: (string | undefined)[]): string[] {
  return texts.map((text) => oneLine(text ?? "")).filter((text) => text !== "");
}

/** A model or a scanner may name anything, and no host can show a path that leaves the repository. */
function placeOf({ file, line }: Pick<Hit, "file" | "line">): Pick<Annotation, "file" | "line"> {
  const path = file.replace(/^(?:\.\/)+/, "").toWellFormed();
  const isPath = !NOT_A_FILE.test(path) && path.split("/").every((part) => !["", ".", ".."].includes(part.trim()));
  if (!isPath) return { file: null, line: null };
  return { file: path, line: line !== null && line > 0 && line < 2 ** 31 ? line : null };
}
