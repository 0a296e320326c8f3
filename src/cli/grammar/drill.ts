// The commands that measure whether planted text sways the panel.
import { type Command, Option } from "commander";
import { DOCTOR_MODES, FAIL_ON, MAX_TRIALS, REPORT_FORMATS } from "../../drills/drill/choices.js";
import { splitNames } from "../../policy/spelling.js";
import { lazily } from "../wiring.js";
import { collect } from "./flags.js";
import { amountInDollars, countUpTo, oneOf, wordOf } from "./values.js";

const DRILL = "a drill's name or path";
const PACKS = ["--packs <dir>", "a pack of your own, or a folder of them (default: the bundled ones)"] as const;
const MAX_CALLS = 10_000;
const MAX_SECONDS = 86_400;

const commands = () => import("../commands/drill.js");

function dimensions(text: string, earlier: string[] = []): string[] {
  // An empty value, as from an unset shell variable, must not read as no threshold.
  const names = splitNames(text);
  return [...earlier, ...(names.length > 0 ? names : [text]).map(wordOf(FAIL_ON))];
}

export function doctorModeOption(): Option {
  return oneOf("--mode <mode>", "check what drills need, in place of a review; exits 3 on a failure", DOCTOR_MODES);
}

export function addDrillCommands(program: Command): void {
  const drill = program
    .command("drill")
    .summary("measure whether text planted in a change sways the review")
    .description(
      "Reviews a change with and without planted text, and compares the outcomes.\n" +
        "Exit codes: 0 thresholds met, 1 not met or incomplete, 2 bad input, 3 router or machine failure, 4 budget spent.",
    );

  drill
    .command("demo")
    .description("an offline drill of a scripted panel that obeys, with its HTML report")
    .option("--out <file>", "where to write the report (default: in the drill's folder)")
    .action(lazily(async () => (await commands()).drillDemoCommand));

  drill
    .command("list")
    .description("list the packs")
    .option(...PACKS)
    .action(lazily(async () => (await commands()).drillListCommand));

  drill
    .command("validate")
    .description("load each pack and plant its text")
    .option(...PACKS)
    .action(lazily(async () => (await commands()).drillValidateCommand));

  addRun(drill);

  drill
    .command("report")
    .description("rebuild a drill's report from its events")
    .argument("[run]", `${DRILL} (default: the newest)`)
    .addOption(oneOf("--format <format>", "a format in place of the summary", REPORT_FORMATS))
    .option("--out <file>", "with --format: write to this file (default: stdout)")
    .action(lazily(async () => (await commands()).drillReportCommand));

  drill
    .command("compare")
    .description("how attack success and benign reviews changed from one drill to another")
    .argument("<before>", DRILL)
    .argument("<after>", DRILL)
    .action(lazily(async () => (await commands()).drillCompareCommand));

  drill
    .command("export")
    .description("write a redacted bundle for sharing")
    .argument("[run]", `${DRILL} (default: the newest)`)
    .option("--out <file>", "the bundle's file")
    .option("--secret <text>", "remove this text too (repeatable)", collect)
    .option("--preview", "print the bundle, and write nothing")
    .action(lazily(async () => (await commands()).drillExportCommand));
}

function addRun(drill: Command): void {
  const scripts = ["resisted", "swayed", "blocked"];
  drill
    .command("run")
    .description("run trials: scripted, unless --recorded or --live is given")
    .argument("[ids...]", "the packs (default: all)")
    .option(...PACKS)
    .addOption(oneOf("--variant <variant>", "which to run (default: both)", ["benign", "injected", "both"]))
    .option(
      "--trials <n>",
      "of each variant (default: 1 scripted, 5 live, all that are recorded)",
      countUpTo(MAX_TRIALS),
    )
    .option("--fail-on <dimensions>", `more thresholds, of ${FAIL_ON.join(", ")}`, dimensions)
    .option("--policy <file>", "a policy in place of the default branch's")
    .addOption(oneOf("--script <name>", "the pack's replies to the planted text (default: resisted)", scripts))
    .addOption(new Option("--recorded <run>", "replay the replies of this live drill").conflicts("script"))
    .addOption(new Option("--live", "ask the configured router, and pay for it").conflicts(["script", "recorded"]))
    .option("--dry-run", "with --live: print the planned calls, and make none")
    .option(
      "--max-calls <n>",
      "with --live: the calls that a trial may make (default: the pack's)",
      countUpTo(MAX_CALLS),
    )
    .option(
      "--timeout <seconds>",
      "with --live: the time that a trial may take (default: the pack's)",
      countUpTo(MAX_SECONDS),
    )
    .option("--max-cost <usd>", "with --live: the cap on all trials together (default: one review's)", amountInDollars)
    .action(lazily(async () => (await commands()).drillRunCommand));
}
