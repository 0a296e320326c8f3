import type { FromSchema } from "json-schema-to-ts";
import { HIT_SEVERITIES, sourceSchema } from "../policy.js";
import { choice, integer, list, map, nullableString, object, string, strings } from "../schema.js";
import { TIERS, type Tier } from "../tiers.js";

/** A command that the base's files show. `missing` says what to install before it can run. */
const detectedGateSchema = object({ run: string, from: string, missing: nullableString });
export type DetectedGate = FromSchema<typeof detectedGateSchema>;

export const gatePlanSchema = object(
  {
    tier: choice(TIERS),
    required: strings,
    requested: strings,
    requested_source: sourceSchema,
    waived: list(object({ name: string, authorized_by: string })),
    planned_at: string,
  },
  {
    /** Every detected command, whether or not it is required or overridden. */
    detected: map(detectedGateSchema),
    /** Where the change edits what a gate runs. */
    edited_scripts: list(object({ file: string, what: string })),
    /** What the gate jobs of a CI pipeline handed in and the review did not take. `why` is a clause. */
    refused_records: list(object({ file: string, why: string })),
  },
);
export type GatePlan = FromSchema<typeof gatePlanSchema>;

/** Runs the tests that the base's command would not find. Like `unit`, it blocks when it cannot run. */
export const NEW_TESTS = "new-tests";

/** The detected gates that are required beyond the floor. */
export function requiredByDetection(detected: GatePlan["detected"], tier: Tier): string[] {
  return Object.entries(detected ?? {})
    .filter(([name, { missing }]) => (name === "e2e" ? tier !== "NORMAL" : missing === null || name === NEW_TESTS))
    .map(([name]) => name);
}

/** A detected command as any machine would give it. One that has a virtual environment names that Python. */
export function portableCommand(command: string): string {
  return command.replace(/(?<=^|&& )(?:\.\.\/)*\.?venv\/bin\/python(?= -B -m )/g, "python3");
}

/** What every built-in gate reports. A critical hit fails the gate and a high one blocks it. */
const hitSchema = object(
  {
    /** The same from run to run while the hit is the same, so that it can be accepted by id. */
    id: string,
    rule: string,
    severity: choice(HIT_SEVERITIES),
    title: string,
    file: string,
    line: { type: ["integer", "null"] },
    evidence: string,
  },
  {
    commit: string,
    /** What the hit does to its gate, where that is not what its severity would do. */
    effect: choice(["FAIL", "BLOCKED", "PASS"]),
    /** The text that an encoded payload hides. */
    decoded: string,
  },
);
export type Hit = FromSchema<typeof hitSchema>;

/** The rule of a hit which says that a check itself broke. It vouches for nothing, so nobody can accept it. */
export const SCANNER_ERROR = "scanner-error";

/** What a built-in gate worked from, in a form of its own. */
const gateReportSchema = { type: "object" } as const;

/** What an agent's log came to. It holds nothing that the log says. */
export const judgedLogSchema = object(
  { families: strings, hits: list(hitSchema), summary: string },
  { report: gateReportSchema },
);
export type JudgedLog = FromSchema<typeof judgedLogSchema>;

const USUAL_EFFECTS: Partial<Record<Hit["severity"], Hit["effect"]>> = { critical: "FAIL", high: "BLOCKED" };

export const GATE_STATUSES = ["PASS", "FAIL", "BLOCKED", "NOT_APPLICABLE"] as const;
export type GateStatus = (typeof GATE_STATUSES)[number];

/** FAIL outranks BLOCKED. With neither, nothing stands in the way. */
export function worstStatus(statuses: readonly GateStatus[]): "PASS" | "FAIL" | "BLOCKED" {
  return (["FAIL", "BLOCKED"] as const).find((status) => statuses.includes(status)) ?? "PASS";
}

export function statusOfHits(hits: readonly Hit[]): "PASS" | "FAIL" | "BLOCKED" {
  const effects = hits.map(({ effect, severity }) => effect ?? USUAL_EFFECTS[severity] ?? "PASS");
  return worstStatus(effects);
}

/** How a CI says that its jobs ended. */
export const JOB_RESULTS = ["success", "failure", "cancelled", "skipped"] as const;
export type JobResult = (typeof JOB_RESULTS)[number];

/** One attempt at a gate. */
export const gateRecordSchema = object(
  {
    gate: string,
    command: string,
    exit_code: { type: ["integer", "null"] },
    status: choice(GATE_STATUSES),
    summary: string,
    output_tail: string,
    recorded_at: string,
    /** `record` is a result that somebody reported; the program saw the others itself. */
    source: choice(["run", "builtin", "policy", "record"]),
  },
  {
    tree: nullableString,
    /** Only on a record that travels between CI jobs: a gate that reads the diff depends on it. */
    merge_base: string,
    authorized_by: string,
    duration_ms: integer,
    hits: list(hitSchema),
    report: gateReportSchema,
    /** Set when other CI jobs ran the gate: the files that they handed in, and how the CI says that they ended. */
    taken_in: object({ files: strings, jobs: choice(JOB_RESULTS) }),
  },
);
export type GateRecord = FromSchema<typeof gateRecordSchema>;
