// The verdict on a run that the Python tool made: its rules, tightened wherever its records allow.
import { PATHS } from "../../domain/layout.js";
import { named } from "../../domain/text.js";
import type { Verdict } from "../../domain/verdict.js";
import { RULES_VERSION } from "../aggregate.js";
import { CAVEATS } from "../caveats.js";
import { gateNotes } from "../notes.js";
import { failuresFirst, verdictOf } from "../reason.js";
import { checkGates } from "../rules/gates.js";
import { summarizeGates } from "../summary.js";
import { applyVersion } from "../versions.js";
import { checkFindings, listRulings } from "./decisions.js";
import { attestFormat1, type Format1Files, format2Files } from "./files.js";
import { gateFacts } from "./gates.js";
import { checkPanel } from "./panel.js";
import { type BareReason, blocked } from "./reason.js";
import { checkRecords, type Records } from "./records.js";
import { summarizeCounts, summarizeCoverage, summarizeFindings } from "./summary.js";

const SKIPPED =
  "This is a format 1 run, which is never extended or signed. Rules that its records cannot meet were skipped: a " +
  "concurrence needs no recorded call, a fix needs no new code, and an expiry date may lie any distance ahead.";
const UNBOUND = "The run is unbound: it was made by the Python tool, and names no code.";
const NEXT_STEPS = [
  "If a reason lies in validation/ or suppressions.json, edit that and run `adversarial-review aggregate` again.",
  "Nothing else can be added to a format 1 run. Start a new one: `adversarial-review review`.",
];

export function aggregateFormat1(files: Format1Files, asOf: string, rulesVersion = RULES_VERSION): Verdict {
  const records = checkRecords(files);
  const facts = gateFacts(records, asOf);
  const rulings = listRulings(records, facts);
  const reasons = failuresFirst([
    ...checkFiles(files, records),
    ...checkRun(records),
    ...checkGates(facts),
    ...checkPanel(records),
    ...checkFindings(records, rulings),
  ]);
  return {
    verdict: verdictOf(reasons),
    reasons: reasons.map(({ sentence }) => sentence),
    notes: [SKIPPED, ...gateNotes(facts)],
    next_steps: reasons.length > 0 ? NEXT_STEPS : [],
    counts: summarizeCounts(records, facts),
    coverage: summarizeCoverage(records, facts),
    attestation: attestFormat1(files),
    risk: records.run?.risk ?? null,
    run_id: records.run?.run_id ?? null,
    computed_at: asOf,
    reason_codes: reasons.map(({ coded }) => coded),
    subject: null,
    // The Python tool has no built-in gate that a command could replace.
    caveats: [
      { code: "unbound", message: UNBOUND },
      ...applyVersion(CAVEATS, rulesVersion, facts).filter(({ code }) => code !== "gate-replaced"),
    ],
    findings: summarizeFindings(records, rulings),
    gates: summarizeGates(facts),
    kind: "review",
    signed_by: null,
    as_of: asOf,
    rules_version: rulesVersion,
  };
}

function checkFiles(files: Format1Files, { damaged }: Records): BareReason[] {
  const newer = format2Files(files);
  const mixed = `run.json gives no format, yet the run holds format 2 records: ${named(newer)}.`;
  const lost = `${PATHS.run} is missing from the run.`;
  return [
    ...(newer.length > 0 ? [blocked("format-mixed", { files: newer }, mixed)] : []),
    ...(files.json.has(PATHS.run) ? [] : [blocked("record-missing", { file: PATHS.run }, lost)]),
    ...damaged.map(({ file, fault }) => blocked("record-damaged", { file }, `${file} cannot be used: ${fault}`)),
  ];
}

function checkRun({ run, gatePlan, plan, costAborted }: Records): BareReason[] {
  const tiers = new Set([run?.risk, gatePlan?.tier, plan?.risk].filter(Boolean));
  return [
    ...(tiers.size > 1
      ? [blocked("records-disagree", { about: "tier" }, "The run's records disagree on its tier.")]
      : []),
    ...(costAborted ? [blocked("over-budget", {}, `The cost cap stopped the review: see ${PATHS.costAbort}.`)] : []),
  ];
}
