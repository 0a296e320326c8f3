// A CI job that runs the change's code. It needs no secret and makes no run: it leaves records for the review job.
import { ReviewError } from "../../domain/errors.js";
import { type GateRecord, worstStatus } from "../../domain/records/gates.js";
import { didYouMean } from "../../domain/suggest.js";
import type { VerdictName } from "../../domain/verdict.js";
import { gatesForJobs, restsOnHits } from "../../gates/jobs.js";
import { runGates } from "../../gates/run-all.js";
import type { Host } from "../host.js";
import type { IntakeOptions } from "../intake/intake.js";
import { announceGate, gateJob, planFor } from "../steps/gates.js";
import { sharedPlan, takeInForGates } from "./plan.js";
import { makeRecordFolder, writeRecord } from "./record-folder.js";

export interface CiGatesOptions extends IntakeOptions {
  /** The default is every gate of the plan. */
  names?: string[];
  /** `I/N`: this job's share of those gates. */
  part?: string;
  /** The folder that gets the records. */
  out: string;
}

export interface GateJobResult {
  /** How the job ends. Hits never fail it: the review job judges them. */
  status: VerdictName;
  records: GateRecord[];
}

export async function ciGates(options: CiGatesOptions, host: Host): Promise<GateJobResult> {
  const isInPart = readPart(options.part);
  const matter = await takeInForGates(options, host);
  const [shared, here] = await Promise.all([sharedPlan(matter), planFor(matter)]);
  const planned = gatesForJobs({ ...matter, plan: shared });
  const only = choose(options.names ?? [], planned).filter((_, at) => isInPart(at));
  const folder = makeRecordFolder(host.cwd, options.out);

  const records: GateRecord[] = [];
  await runGates({
    // This machine says how a detected gate starts and what it lacks, but not which gates there are.
    ...gateJob(matter, matter.bound, { ...shared, detected: { ...shared.detected, ...here.detected } }),
    only,
    onRecord(record) {
      announceGate(host, record);
      if (planned.includes(record.gate)) records.push(record);
    },
  });
  // Only now, when none of the change's code is running.
  for (const record of records) writeRecord(folder, { ...record, merge_base: matter.bound.change.subject.merge_base });
  const faults = records.filter((record) => !restsOnHits(record)).map(({ status }) => status);
  return { status: worstStatus(faults), records };
}

function choose(typed: string[], planned: string[]): string[] {
  const find = (name: string) => planned.find((gate) => gate.toLowerCase() === name.toLowerCase());
  const unknown = typed.find((name) => !find(name));
  if (unknown === undefined)
    return typed.length > 0 ? planned.filter((gate) => typed.map(find).includes(gate)) : planned;
  throw new ReviewError(
    "usage",
    `The plan has no job for a gate ${JSON.stringify(unknown)}.${didYouMean(unknown, planned)} ` +
      `It has: ${planned.join(", ") || "none"}. Give every job the same range, --risk, --policy and --gate.`,
  );
}

function readPart(part = "1/1"): (position: number) => boolean {
  const [index = 0, total = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(part)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return (position) => position % total === index - 1;
  throw new ReviewError("usage", `--part must be I/N with I from 1 to N, such as 2/4, not ${JSON.stringify(part)}.`);
}
