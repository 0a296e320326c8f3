// The gates of the job that holds the keys. It runs the embedded ones, and takes in the records of the others.
import { resolve } from "node:path";
import { type GateRecord, type JobResult, portableCommand } from "../../domain/records/gates.js";
import { clipped } from "../../domain/text.js";
import { commandFor, type GateRules } from "../../gates/choose.js";
import { recordedCommand } from "../../gates/command.js";
import { gatesForJobs, restsOnHits, worstOf } from "../../gates/jobs.js";
import { gateRecord } from "../../gates/record.js";
import { runGates } from "../../gates/run-all.js";
import { redactDeep } from "../../system/secrets/redact.js";
import { gateJob, type PreparedGates, recordGate } from "../steps/gates.js";
import { type BoundMatter, sharedPlan } from "./plan.js";
import { type HandedIn, type RecordFolder, readRecordFolder } from "./record-folder.js";

/** What the gate jobs left, and how the CI says that they ended. */
export interface Handover {
  folder: string;
  jobs: JobResult;
}

/** A gate that belongs in a gate job, as its record should describe it. */
type Expected = Pick<GateRecord, "gate" | "command" | "source" | "tree" | "merge_base" | "authorized_by">;

type Refusal = Extract<HandedIn, { why: string }>;

const MAX_LISTED = 20;
const MAX_TEXT = 4000;

/** Starts no program of the checkout's, and none that the checkout could configure. */
export async function prepareTakenInGates(matter: BoundMatter, handover: Handover | null): Promise<PreparedGates> {
  const plan = await sharedPlan(matter);
  const rules = { ...matter, plan };
  const elsewhere = gatesForJobs(rules);
  const expected = await Promise.all(elsewhere.map((gate) => expectedOf(gate, rules, matter)));
  const folder = handover ? readRecordFolder(resolve(matter.host.cwd, handover.folder)) : { files: [] };
  const files = await Promise.all(("files" in folder ? folder.files : []).map((file) => judge(file, expected, matter)));
  const refused = files.filter(isRefusal).map(({ file, why }) => ({ file, why }));
  return {
    plan: { ...plan, refused_records: refused.slice(0, MAX_LISTED) },
    run(workspace) {
      for (const gate of expected) {
        const own = files.filter((file) => file.gate === gate.gate);
        recordGate(workspace, decide(gate, "fault" in folder ? folder : { files: own }, handover));
      }
      const job = gateJob(workspace, matter.bound, plan);
      return runGates({
        ...job,
        // Without the other gates in the plan, no need can lead to one of them.
        plan: { ...plan, required: plan.required.filter((gate) => !elsewhere.includes(gate)) },
        // An optional helper, such as gitleaks, could be the checkout's own.
        tools: { ...job.tools, find: () => null },
        onRecord: (record) => recordGate(workspace, record),
      });
    },
  };
}

async function expectedOf(gate: string, rules: GateRules, { bound, redact }: BoundMatter): Promise<Expected> {
  const { tree, merge_base } = bound.change.subject;
  const given = commandFor(gate, rules);
  if (!given) return { gate, tree, merge_base, source: "builtin", command: "(built-in)" };
  const authorized_by = gate === "dast" ? rules.policy.gates?.dast?.authorized_by : undefined;
  const command = await recordedCommand(given, redact);
  return { gate, tree, merge_base, source: "run", command, ...(authorized_by && { authorized_by }) };
}

/** The file as a refusal, or with a record that holds only what a gate job may say. */
async function judge(handedIn: HandedIn, expected: Expected[], { redact }: BoundMatter): Promise<HandedIn> {
  const file = await redact(handedIn.file);
  if (isRefusal(handedIn)) return { ...handedIn, file };
  const { gate, status, exit_code, duration_ms, command, summary, output_tail, hits } = handedIn.record;
  const planned = expected.find((one) => one.gate === gate);
  if (!planned) return { file, gate, why: "it is for no gate that the plan gives to a gate job" };
  const texts = await redactDeep({ command, summary, output_tail, ...(hits && { hits }) }, redact);
  const why = mismatch({ ...handedIn.record, ...texts }, planned);
  if (why) return { file, gate, why };
  const record = gateRecord({
    ...planned,
    ...texts,
    summary: clipped(texts.summary, MAX_TEXT).toWellFormed(),
    output_tail: texts.output_tail.slice(-MAX_TEXT).toWellFormed(),
    status,
    exit_code,
    ...(duration_ms !== undefined && { duration_ms }),
  });
  return { file, gate, record };
}

function mismatch(record: GateRecord, planned: Expected): string | null {
  if (record.status === "NOT_APPLICABLE") return "only the policy can say that a gate does not apply";
  if (record.tree !== planned.tree) return "it is for another tree";
  if (record.merge_base !== planned.merge_base) return "it is for another merge base";
  const isPlanned = [record.command, portableCommand(record.command)].includes(planned.command);
  return isPlanned && record.source === planned.source
    ? null
    : `it is not from the planned command, ${planned.command}`;
}

function decide(gate: Expected, folder: RecordFolder, handover: Handover | null): GateRecord {
  const blocked = (summary: string) => gateRecord({ ...gate, source: "policy", status: "BLOCKED", summary });
  const runIt = `Run \`adversarial-review ci gates ${gate.gate} --out DIR\` in a job with no secrets, on the same commit and with the same flags`;
  const cure = `${runIt}, and give this job that folder alone with --gate-records DIR.`;
  if (!handover) return blocked(`Not run: this job runs none of the change's code. ${cure}`);
  if ("fault" in folder) return blocked(`The folder of gate records was not used: ${folder.fault}. ${cure}`);

  const taken = folder.files.flatMap((file) => (isRefusal(file) ? [] : [file]));
  const worst = worstOf(taken.map(({ record }) => record));
  // A file that cannot be read may be the one that told of a failure. A record of other code says nothing either way.
  const refusal = folder.files.filter(isRefusal).find(({ isUnread }) => isUnread || !worst);
  if (refusal && (!worst || restsOnHits(worst))) {
    return blocked(`Its record ${refusal.file} was not taken in: ${refusal.why}. ${cure}`);
  }
  if (!worst) return blocked(`No gate job handed in a record (the gate jobs' result: ${handover.jobs}). ${cure}`);
  return { ...worst, taken_in: { files: taken.map(({ file }) => file), jobs: handover.jobs } };
}

function isRefusal(file: HandedIn): file is Refusal {
  return "why" in file;
}
