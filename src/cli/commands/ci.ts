import { ReviewError } from "../../domain/errors.js";
import type { GateRecord } from "../../domain/records/gates.js";
import { EXIT_CODES } from "../../domain/verdict.js";
import { setOutputs } from "../../hosts/github/actions.js";
import { type Block, code, item, line, section } from "../../reports/document.js";
import { hitLine } from "../../reports/verdict.js";
import { type CiGatesOptions, ciGates } from "../../workflow/ci/gate-job.js";
import { keysIn } from "../../workflow/ci/keys.js";
import { ciPlan } from "../../workflow/ci/plan.js";
import { type CiReviewOptions, ciReview, jobResult } from "../../workflow/ci/review.js";
import type { IntakeOptions } from "../../workflow/intake/intake.js";
import type { Publication } from "../../workflow/publish.js";
import type { Handler } from "../wiring.js";

type Flags<Options> = Omit<Options, "gates" | "pins"> & { gate?: string[]; gates?: string; pin?: string[] };

/** A pipeline passes an input that nobody set as an empty value. */
function toOptions<Options>({ gate = [], gates = "", pin, ...flags }: Flags<Options>): Options {
  const given = Object.entries(flags)
    .map(([name, value]) => [name, typeof value === "string" ? value.trim() : value])
    .filter(([, value]) => value !== "");
  const lines = gates.split(/\r\n?|\n/).filter((text) => !text.trim().startsWith("#"));
  return { ...Object.fromEntries(given), gates: [...gate, ...lines], pins: pin };
}

export const ciPlanCommand: Handler<Flags<IntakeOptions>> = async ({ host, print }, flags) => {
  const plan = await ciPlan(toOptions<IntakeOptions>(flags), host);
  setOutputs(host.env, { gates: JSON.stringify(plan.gates) });
  print(plan, plan.gates.map((gate) => `${gate}\n`).join(""));
  return 0;
};

export const ciGatesCommand: Handler<Flags<CiGatesOptions>> = async ({ host, print, warn }, flags) => {
  const options = toOptions<CiGatesOptions>(flags);
  if (!options.out) throw new ReviewError("usage", "Give --out the folder that gets the records.");
  const words = (options.names ?? []).map((word) => word.trim()).filter(Boolean);
  const isRange = (word: string) => /\.\.|\//.test(word);
  const [range, second] = [...words.filter(isRange), ...(options.range ? [options.range] : [])];
  if (second) throw new ReviewError("usage", `Both ${range} and ${second} are ranges. Give one.`);
  const keys = keysIn(host.env).join(" and ");
  if (keys) warn(`This job holds ${keys}, within reach of the change's code. Give keys to the review job alone.`);
  const result = await ciGates({ ...options, range, names: words.filter((word) => !isRange(word)) }, host);
  print(
    result,
    result.records.length > 0 ? result.records.flatMap(gateBlocks) : [line("This job has no gate to run.")],
  );
  return EXIT_CODES[result.status];
};

function gateBlocks({ gate, status, summary, output_tail, hits = [] }: GateRecord): Block[] {
  const passed = status === "PASS";
  return [
    { kind: "entry", tone: passed ? "good" : "bad", text: `${gate}: ${status}` },
    item(summary),
    ...code(passed ? "" : output_tail),
    ...hits.map(hitLine),
  ];
}

export const ciReviewCommand: Handler<Flags<CiReviewOptions>> = async ({ host, json, print }, flags) => {
  const result = await ciReview(toOptions<CiReviewOptions>(flags), host);
  const { outcome, exitCode, publication } = result;
  print(jobResult(result), [
    ...result.document,
    ...(outcome.run_dir ? [item(`The records are in ${outcome.run_dir}`)] : []),
    ...section("Publishing", publication ? publicationLines(publication).map(item) : []),
  ]);
  // The runner reads both streams, and under --json stdout is one document.
  const log = json ? process.stderr : process.stdout;
  log.write(`${result.commands}VERDICT: ${outcome.verdict}  (exit code ${exitCode})\n`);
  return exitCode;
};

function publicationLines({ notes, steps }: Publication): string[] {
  return [...notes, ...steps.map(({ action, target, outcome }) => `${action} ${target}: ${outcome}`)];
}
