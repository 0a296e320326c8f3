import { seatsOf } from "../../domain/records/plan.js";
import { type Block, item, line } from "../../reports/document.js";
import { inertJson } from "../../reports/renderer.js";
import { logLine } from "../../reports/terminal.js";
import { type ConcurOptions, concur } from "../../workflow/audit/concur.js";
import { type IngestOptions, ingest } from "../../workflow/audit/ingest.js";
import { type InitOptions, init } from "../../workflow/audit/init.js";
import {
  type AssignOptions,
  assign,
  prepare,
  type RoundResult,
  type RunPanelOptions,
  rebuttal,
  runPanel,
} from "../../workflow/audit/panel.js";
import type { Prepared } from "../../workflow/audit/requests.js";
import type { RunChoice } from "../../workflow/runs/open-run.js";
import type { Invocation } from "../invocation.js";
import type { Handler } from "../wiring.js";

export const initCommand: Handler<InitOptions> = async ({ host, print }, options) => {
  const run = await init(options, host);
  print(run, [
    line(`Started ${run.run_id} in ${run.run_dir}`),
    item(`Risk ${run.risk}. Authors: ${run.dev_providers.join(", ") || "no model family"}.`),
    item(
      run.subject
        ? `Bound to tree ${run.subject.tree}.`
        : "Unbound: it names no code, and `verify` will not accept it.",
    ),
    item("Next: `gate plan` and `panel assign`."),
  ]);
  return 0;
};

export const assignCommand: Handler<AssignOptions & { pin?: string[] }> = async (
  { host, print },
  { pin, ...options },
) => {
  const plan = await assign({ ...options, pins: pin }, host);
  const seats = seatsOf(plan).map(({ role, seat }) =>
    item(`${role}: ${seat.model} (${seat.family})${seat.pinned ? ", pinned" : ""}`),
  );
  const missing = plan.degraded ? [item(`No seat for ${plan.degraded.missing_roles.join(", ")}.`)] : [];
  print(plan, [
    line("Seated:"),
    ...seats,
    ...missing,
    line("Next: `panel run`, or `panel prepare` if you carry the requests."),
  ]);
  return 0;
};

export const runCommand: Handler<RunPanelOptions> = async (invocation, options) =>
  showRound(invocation, await runPanel(options, invocation.host));

export const prepareCommand: Handler<RunPanelOptions> = async (invocation, options) =>
  showRound(invocation, await prepare(options, invocation.host));

export const rebuttalCommand: Handler<RunChoice & { prepare?: boolean }> = async (invocation, options) =>
  showRound(invocation, await rebuttal(options, invocation.host));

export const ingestCommand: Handler<IngestOptions> = async ({ host, print }, options) => {
  const result = await ingest(options, host);
  const { phase, topic, shard, detail } = result;
  print(result, [line(`Took in ${phase} ${topic}${shard ? `, shard ${shard}` : ""}: ${detail}.`)]);
  return 0;
};

export const concurCommand: Handler<ConcurOptions> = async (invocation, options) => {
  const result = await concur(options, invocation.host);
  if ("requests" in result) return showRound(invocation, result);
  // Scripts copy this into a validation record, so it is JSON with or without --json.
  invocation.print(result, inertJson(result));
  reportUnanswered(result);
  if (result.unanswered.length === 0) return 0;
  return result.unanswered.some(({ cause }) => cause === "unauthorized" || cause === "over_budget") ? 2 : 1;
};

function showRound({ print, warn }: Invocation, result: RoundResult | Prepared): number {
  if ("requests" in result) {
    for (const warning of result.warnings) warn(warning);
    print(result, describeRequests(result));
    return 0;
  }
  const { answered, unanswered } = result;
  print(result, [
    line(
      answered.length + unanswered.length === 0
        ? "Nothing needed an answer."
        : `Answered: ${answered.join(", ") || "none"}.`,
    ),
  ]);
  reportUnanswered(result);
  return unanswered.length > 0 ? 2 : 0;
}

function reportUnanswered({ unanswered }: RoundResult): void {
  for (const { topic, message } of unanswered) process.stderr.write(`ERROR: ${logLine(`${topic}: ${message}`)}\n`);
}

function describeRequests({ requests }: Prepared): Block[] {
  if (requests.length === 0) return [line("Nothing needs an answer.")];
  return requests.flatMap(({ phase, topic, shard, model, file }) => {
    const which = `${phase === "concurrence" ? "--finding" : "--role"} ${topic}${shard ? ` --shard ${shard}` : ""}`;
    return [
      line(`${file} is for ${model}`),
      item(`Then: \`panel ingest --phase ${phase} ${which} --response-file FILE\``),
    ];
  });
}
