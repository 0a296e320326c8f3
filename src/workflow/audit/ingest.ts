import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import type { Phase } from "../../domain/records/calls.js";
import { ingestReply } from "../../panel/calls/ingest.js";
import type { AnyQuestion } from "../../panel/desk.js";
import { modelBudget } from "../../panel/rounds/sizing.js";
import { readUserFile } from "../files.js";
import type { Host } from "../host.js";
import { type RunChoice, withWorkspace } from "../runs/open-run.js";
import { type Briefed, brief } from "../runs/workspace.js";
import { AWAITED_QUESTION, type ReplyAddress, roleIn } from "./awaited.js";
import { requireSeats } from "./order.js";

export interface IngestOptions extends RunChoice, ReplyAddress {
  responseFile?: string;
  /** The same, as text. */
  response?: string;
}

export interface Ingested {
  run_dir: string;
  phase: Phase;
  topic: string;
  shard?: number;
  detail: string;
}

/** Records a reply to a prepared request. One that cannot be used is recorded too, and then refused. */
export function ingest(options: IngestOptions, host: Host): Promise<Ingested> {
  const { phase = "panel", responseFile } = options;
  return withWorkspace(options, host, async (workspace) => {
    const { store, policy } = workspace;
    const text = responseFile ? readUserFile(host.cwd, responseFile, "--response-file") : options.response;
    if (text === undefined) throw new ReviewError("usage", "There is no reply to take in. Pass --response-file.");
    requireSeats(workspace);
    const briefed = await brief(workspace);
    const question = await AWAITED_QUESTION[phase](briefed, options);
    if (!question)
      return { run_dir: store.dir, phase, topic: roleIn(briefed, options), detail: "had nothing to answer" };
    const budget = modelBudget(briefed.desk, question.reviewer);
    const { accepted, detail } = await ingestReply(briefed.desk, question, text, policy.families);
    if (!accepted) {
      const holdsLess = modelBudget(briefed.desk, question.reviewer) < budget;
      const cure = holdsLess ? "Prepare again, which gives this model smaller requests." : "Ingest a corrected one.";
      throw new ReviewError("usage", `The reply is on the record, but does not count. ${detail} ${cure}`);
    }
    clearBudgetStop(briefed, question);
    if (phase === "concurrence") store.retire(PATHS.pendingMotion(question.topic));
    const { topic, shard } = question;
    return { run_dir: store.dir, phase, topic, ...(shard !== undefined && { shard }), detail };
  });
}

/** A question that the cost cap stopped no longer waits for money once it is answered some other way. */
function clearBudgetStop({ store }: Briefed, { phase, topic }: AnyQuestion): void {
  const { costAbort } = store.records;
  if (costAbort?.phase !== phase) return;
  const not_run = costAbort.not_run.filter((other) => other !== topic);
  if (not_run.length > 0) store.write(PATHS.costAbort, { ...costAbort, not_run });
  else store.retire(PATHS.costAbort);
}
