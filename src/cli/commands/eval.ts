import { resolve } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import { chooseSetting, type SettingFlags } from "../../drills/eval/choose.js";
import { evaluationDocument, listDocument, planDocument } from "../../drills/eval/document.js";
import { evaluate, type Mode, planEvaluation } from "../../drills/eval/evaluate.js";
import { item } from "../../reports/document.js";
import { renderTerminal } from "../../reports/terminal.js";
import { exitCodesOf } from "../exit-codes.js";
import type { Handler } from "../wiring.js";

interface Flags extends SettingFlags {
  list?: boolean;
  live?: boolean;
  maxCost?: number;
  replies?: string;
  scripted?: boolean;
}

const SOME_INCOMPLETE = 2;

export const evalCommand: Handler<Flags> = async ({ host, print }, flags) => {
  const setting = await chooseSetting(flags, host);
  if (flags.list) {
    print(
      { cases: setting.source.cases.map(({ fixture: _fixture, ...known }) => known) },
      listDocument(setting.source),
    );
    return 0;
  }
  const mode = modeOf(flags, host.cwd);
  if (!mode) {
    const plan = await planEvaluation(setting, flags.maxCost, host);
    print(plan, [
      { kind: "title", tone: "plain", text: "EVAL PLAN: nothing spent" },
      ...planDocument(plan),
      item("Add --live to spend it. --replies DIR and --scripted need no key."),
    ]);
    return 0;
  }
  if (mode.mode === "live") {
    const plan = await planEvaluation(setting, flags.maxCost, host);
    process.stderr.write(renderTerminal(planDocument(plan), { colour: false }));
  }
  const evaluation = await evaluate(setting, mode, host);
  print(evaluation, evaluationDocument(evaluation));
  // What was paid for is printed even after an interrupt.
  if (host.signal.aborted) return exitCodesOf("eval").interrupted;
  return evaluation.complete ? 0 : SOME_INCOMPLETE;
};

function modeOf({ live, maxCost, replies, scripted }: Flags, cwd: string): Mode | null {
  if (live) return { mode: "live", maxCostUsd: maxCost };
  if (replies?.trim() === "") throw new ReviewError("usage", "--replies is empty. Give it a folder for the requests.");
  if (replies !== undefined) return { mode: "folder", dir: resolve(cwd, replies) };
  return scripted ? { mode: "scripted" } : null;
}
