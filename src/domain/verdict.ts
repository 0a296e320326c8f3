import type { Subject } from "./change.js";
import type { Attestation } from "./digest.js";
import type { StandIn } from "./material.js";
import type { Dossier } from "./records/dossier.js";
import type { Anchor, Finding } from "./records/findings.js";
import type { GateRecord, GateStatus, Hit } from "./records/gates.js";
import type { PanelPlan } from "./records/plan.js";
import type { Proof, Trial } from "./records/proofs.js";
import type { RunRecord } from "./records/run.js";
import type { OmissionRule } from "./scope.js";
import type { RebuttalPolicy, Role, Tier } from "./tiers.js";

export type VerdictName = "PASS" | "FAIL" | "BLOCKED";

export const EXIT_CODES: Record<VerdictName, number> = { PASS: 0, FAIL: 1, BLOCKED: 2 };

/** The last of the next steps, wherever it is one. */
export const REVIEW_AGAIN = "Run `adversarial-review review` again, with the same arguments.";

/** Why a verdict is not PASS: a code for programs, with the facts that go with it. */
export interface ReasonCode {
  code: string;
  effect: "FAIL" | "BLOCKED";
  [fact: string]: unknown;
}

/** Something to know beside the verdict. It changes nothing, except under `verify --strict`. */
export interface Caveat {
  code: string;
  message: string;
  [fact: string]: unknown;
}

/** `advisory`: it does not block. `expired`: it was accepted until a date that has passed. */
export type FindingStatus =
  "advisory" | "open" | "confirmed" | "unresolved" | "dismissed" | "accepted" | "expired" | "fixed";

/** Who settled a finding, and on what evidence. `by` is null for automatic triage, a proof and an unsigned hand-written record. */
export interface Settlement {
  how: "automatic" | "person" | "seat" | "proof";
  by: string | null;
  evidence: string;
  concurred_by?: string;
  concurrence?: string;
  expires?: string;
}

/** `reproduced`, or the first condition that the proof does not meet. */
export type ProofReason =
  | "reproduced"
  | "not-provable"
  | "declined"
  | "unfit"
  | "not-run"
  | "passed"
  | "errored"
  | "stopped"
  | "fails-on-base"
  | "base-unknown"
  | "disputed"
  | "unchecked";

/** What a finding's proof shows. An inconclusive one counts for nothing, on either side. */
export interface ProofSummary extends Pick<Proof, "model" | "runner" | "test" | "on_change" | "on_base" | "check"> {
  outcome: "reproduced" | "inconclusive";
  reason: ProofReason;
  /** The reason, as a sentence. */
  why: string;
  /** It was written in an earlier run. */
  carried: boolean;
  /** The trial that counts for this run's tree: `on_change` or a rerun. Null if there is none, or it is inconclusive. */
  on_subject: Trial | null;
}

/** Where a finding stands, given everything on its record. */
export interface Standing {
  dossier: Dossier;
  status: FindingStatus;
  settlement: Settlement | null;
  proof?: ProofSummary;
}

export interface FindingSummary
  extends Pick<
      Finding,
      "id" | "kind" | "severity" | "title" | "file" | "line" | "model" | "evidence" | "scenario" | "fix"
    >,
    Anchor {
  role: Role;
  blocking: boolean;
  status: FindingStatus;
  /** The id of the first report of what looks like the same fault. */
  group: string;
  raised_in: string;
  settlement: Settlement | null;
  rebuttals: { role: Role; position: string; evidence: string; checked: boolean }[];
  dissents: { model: string; reasoning: string }[];
  /** Absent if no test was asked for. */
  proof?: ProofSummary;
}

export interface GateSummary {
  name: string;
  status: GateStatus | "MISSING" | "WAIVED";
  summary: string;
  output_tail: string;
  hits: (Hit & { accepted_until?: string })[];
  attempts: Pick<GateRecord, "status" | "command" | "exit_code" | "recorded_at">[];
}

/** What is left of a file for a seat that has read some of it, as ranges such as `12-40`. */
export interface UnreadLines {
  role: Role;
  /** What the numbers are lines of. */
  of: "diff" | StandIn["kind"];
  removed: string[];
  added: string[];
}

export interface FileCoverage {
  path: string;
  status: string;
  /** The seats that read every hunk or, under the rule `lockfile`, the whole list of packages. */
  read_by: Role[];
  /** `lockfile` leaves out the text alone: every seat must still read the list. */
  left_out: OmissionRule | "lockfile" | null;
  /** How many it has in change.json. Absent for none. */
  hunks?: number;
  unread?: UnreadLines[];
}

export interface Coverage {
  risk: Tier | null;
  gates: {
    plan_recorded: boolean;
    required: string[];
    recorded: string[];
    passed: string[];
    failed: string[];
    blocked: { name: string; reason: string }[];
    not_applicable: { name: string; authorized_by: string; reason: string }[];
    missing: string[];
    waived: { name: string; authorized_by: string }[];
  };
  panel: {
    roles_required: string[];
    roles_filled: string[];
    substitutions: number;
    degraded: PanelPlan["degraded"];
    dev_families_excluded: string[];
    seats: { role: string; model: string; family: string }[];
  };
  rebuttal: { policy: RebuttalPolicy | null; required: boolean; ran: boolean };
  findings: { raised: number; triaged: number; untriaged_release_blocking: number };
  cost_usd: number;
  /** Calls whose price neither the router nor the catalog gave. They are not in `cost_usd`. */
  cost_unknown_calls: number;
  cost_aborted: boolean;
  cost_cap_usd: number | null;
  cost_cap_source: string | null;
  areas_not_reviewed: string[];
  files: FileCoverage[];
}

export interface Counts {
  gates: number;
  reviewers: number;
  findings_high_critical: number;
  findings_medium_low: number;
  confirmed: number;
  unresolved: number;
  medium_low_untriaged?: number;
  false_output_statements: number;
}

/** verdict.json */
export interface Verdict {
  verdict: VerdictName;
  reasons: string[];
  notes: string[];
  next_steps: string[];
  counts: Counts;
  coverage: Coverage;
  attestation: Attestation;
  risk: Tier | null;
  run_id: string | null;
  computed_at: string;
  /** One for each of `reasons`, in the same order. */
  reason_codes: ReasonCode[];
  subject: Subject | null;
  caveats: Caveat[];
  findings: FindingSummary[];
  gates: GateSummary[];
  kind: RunRecord["kind"];
  /** The id of the signing key, or null for an unsigned verdict. */
  signed_by: string | null;
  as_of: string;
  rules_version: number;
}
