import type { GateRecord } from "../../domain/records/gates.js";
import { visible } from "../../domain/text.js";
import type { ReportedResult } from "../../gates/reported.js";
import { type Block, item, line } from "../../reports/document.js";
import { logLine } from "../../reports/terminal.js";
import {
  type GatePlanOptions,
  type GateRunOptions,
  planGateStep,
  recordGateStep,
  runGateStep,
} from "../../workflow/audit/gates.js";
import type { RunChoice } from "../../workflow/runs/open-run.js";
import type { Handler } from "../wiring.js";

const describe = ({ gate, status, summary }: GateRecord): Block => line(`Gate ${gate}: ${status} (${summary})`);

/** Keeps the layout of a command's output, but not what would act on a terminal or a CI runner. */
function inertOutput(output: string): string {
  return visible(output.replace(/\r\n?/g, "\n")).replace(/^(?:[^\S\n]*::|.*##(?:vso)?\[).*/gm, logLine);
}

export const planCommand: Handler<GatePlanOptions> = async ({ host, print }, options) => {
  const plan = await planGateStep(options, host);
  const waivers = plan.waived.map(({ name, authorized_by }) =>
    item(
      plan.required.includes(name)
        ? `${name} is also requested, so it stays required.`
        : `${authorized_by} waives ${name}.`,
    ),
  );
  print(plan, [line(`Required at ${plan.tier}: ${plan.required.join(", ")}`), ...waivers]);
  return 0;
};

export const recordCommand: Handler<RunChoice & ReportedResult> = async ({ host, print }, options) => {
  const record = await recordGateStep(options, host);
  print(record, [describe(record)]);
  return 0;
};

export const runCommand: Handler<GateRunOptions> = async ({ host, json, print }, options) => {
  const onOutput: GateRunOptions["onOutput"] = (text, stream) =>
    process[json ? "stderr" : stream].write(inertOutput(text));
  const records = await runGateStep({ ...options, onOutput }, host);
  print({ gates: records }, records.map(describe));
  const failure = records.find(({ status }) => status === "FAIL");
  if (!failure) return records.some(({ status }) => status === "BLOCKED") ? 2 : 0;
  // One named gate exits as its command did. Death by signal N is stored as -N, which gives 256 - N.
  return (options.name && (failure.exit_code ?? 1) & 0xff) || 1;
};
