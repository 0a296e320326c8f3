import { quote } from "shlex";
import { OUTPUTS } from "../domain/layout.js";
import { type FindingSummary, type GateSummary, REVIEW_AGAIN, type Verdict } from "../domain/verdict.js";
import { listRuns } from "../store/run-root.js";
import { RunStore } from "../store/run-store.js";
import { readStoredVerdict } from "../store/stored-verdict.js";
import { currentVerdict } from "./aggregate.js";
import type { Host } from "./host.js";
import { findProject, findRun, hasMoved } from "./runs/find-run.js";
import type { RunChoice } from "./runs/open-run.js";
import { authenticate } from "./verification/authenticity.js";

export interface Status
  extends Pick<
    Verdict,
    "verdict" | "run_id" | "risk" | "subject" | "reasons" | "reason_codes" | "caveats" | "next_steps"
  > {
  run_dir: string;
  /** Whether verdict.json says what the records give now. Unless it is `current`, the run is not a PASS yet. */
  stored_verdict: "current" | "outdated" | "none";
  /** The code has changed since the run took it as its subject. */
  moved: boolean;
}

export interface Findings extends Pick<Status, "run_id" | "run_dir" | "moved"> {
  findings: FindingSummary[];
  hits: (GateSummary["hits"][number] & { gate: string })[];
}

interface Look {
  store: RunStore;
  now: Verdict;
  moved: boolean;
  root: string;
}

/** Recomputes from the records and writes nothing, so that it never repeats a stale verdict. */
async function look(choice: RunChoice, host: Host): Promise<Look> {
  const project = await findProject(host);
  const store = new RunStore(findRun(project, choice.run, host));
  const now = currentVerdict(store);
  return { store, now, moved: await hasMoved(project, now.subject), root: project.root };
}

export async function status(choice: RunChoice, host: Host): Promise<Status> {
  const { store, now, moved, root } = await look(choice, host);
  const stored = readStoredVerdict(store.readText(OUTPUTS.verdict));
  const agrees = stored?.attestation.digest === now.attestation.digest && stored.verdict === now.verdict;
  const isCurrent = agrees && !["altered", "other_rules"].includes(authenticate(store, []).state);
  const outdated = store.files.has(OUTPUTS.verdict) ? "outdated" : "none";
  const { run_id, risk, subject, reasons, reason_codes, caveats } = now;
  const isStale = (moved && !choice.run) || !isCurrent;
  const naming = choice.run && !moved && listRuns(root)[0] !== store.dir ? [howToName(choice.run)] : [];
  return {
    verdict: now.verdict === "PASS" && isStale ? "BLOCKED" : now.verdict,
    ...{ run_id, run_dir: store.dir, risk, subject, reasons, reason_codes, caveats, moved },
    stored_verdict: isCurrent ? "current" : outdated,
    next_steps: [...naming, ...nextSteps(now, moved, isCurrent)],
  };
}

function howToName(run: string): string {
  return `This is not the newest run. Give \`--run ${quote(run)}\` to each command but \`review\`.`;
}

function nextSteps({ verdict, next_steps }: Verdict, moved: boolean, isCurrent: boolean): string[] {
  if (moved) return [`The code has changed since this run. ${REVIEW_AGAIN}`];
  if (verdict !== "PASS") return next_steps;
  return [
    isCurrent
      ? "Check the signature: `adversarial-review verify`."
      : "Write the verdict: `adversarial-review aggregate`.",
  ];
}

export async function findings(choice: RunChoice, host: Host): Promise<Findings> {
  const { store, now, moved } = await look(choice, host);
  const hits = now.gates.flatMap(({ name, hits }) => hits.map((hit) => ({ gate: name, ...hit })));
  return { run_id: now.run_id, run_dir: store.dir, moved, findings: now.findings, hits };
}
