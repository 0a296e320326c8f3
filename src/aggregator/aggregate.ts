import { attest } from "../domain/digest.js";
import type { RunRecords } from "../domain/layout.js";
import type { Verdict } from "../domain/verdict.js";
import { CAVEATS } from "./caveats.js";
import { gatherFacts } from "./facts.js";
import { listNotes } from "./notes.js";
import { failuresFirst, nextStepsOf, type Reason, verdictOf } from "./reason.js";
import { checkBudget } from "./rules/budget.js";
import { checkConsistency } from "./rules/consistency.js";
import { checkDecisions } from "./rules/decisions.js";
import { checkFindings } from "./rules/findings.js";
import { checkGates } from "./rules/gates.js";
import { checkIntegrity } from "./rules/integrity.js";
import { checkObjections } from "./rules/objections.js";
import { checkReading } from "./rules/reading.js";
import { checkRebuttals } from "./rules/rebuttals.js";
import { checkReports } from "./rules/reports.js";
import { checkSeats } from "./rules/seats.js";
import { countsOf, coverageOf, summarizeGates } from "./summary.js";
import { summarizeFindings } from "./summary-findings.js";
import { applyVersion, type Versioned } from "./versions.js";

/** A new rule takes the next version, so that no verdict that is already signed reads as altered. */
const RULES: Versioned<Reason>[] = [
  { since: 1, check: checkIntegrity },
  { since: 1, check: checkConsistency },
  { since: 1, check: checkGates },
  { since: 1, check: checkSeats },
  { since: 1, check: checkReports },
  { since: 1, check: checkReading },
  { since: 1, check: checkRebuttals },
  { since: 1, check: checkFindings },
  { since: 1, check: checkDecisions },
  { since: 1, check: checkObjections },
  { since: 1, check: checkBudget },
];

const VERSIONS = [...RULES, ...CAVEATS].map(({ since }) => since);

export const RULES_VERSION = Math.max(...VERSIONS);

export function canApplyRules(version: unknown): version is number {
  return VERSIONS.some((known) => known === version);
}

/** All that a verdict depends on besides the records. verdict.json keeps it, so that it can be recomputed. */
interface Occasion {
  asOf: string;
  signedBy: string | null;
  /** To recompute a verdict of an earlier release. */
  rulesVersion?: number;
}

export function aggregate(records: RunRecords, { asOf, signedBy, rulesVersion = RULES_VERSION }: Occasion): Verdict {
  const facts = gatherFacts(records, asOf);
  const reasons = failuresFirst(applyVersion(RULES, rulesVersion, facts));
  const { run } = records;
  return {
    verdict: verdictOf(reasons),
    reasons: reasons.map(({ sentence }) => sentence),
    notes: listNotes(facts, signedBy),
    next_steps: nextStepsOf(reasons),
    counts: countsOf(facts),
    coverage: coverageOf(facts),
    attestation: attest(records.hashes),
    risk: run?.risk ?? null,
    run_id: run?.run_id ?? null,
    computed_at: asOf,
    reason_codes: reasons.map(({ coded }) => coded),
    subject: run?.subject ?? null,
    caveats: applyVersion(CAVEATS, rulesVersion, facts),
    findings: summarizeFindings(facts),
    gates: summarizeGates(facts),
    kind: run?.kind ?? "review",
    signed_by: signedBy,
    as_of: asOf,
    rules_version: rulesVersion,
  };
}
