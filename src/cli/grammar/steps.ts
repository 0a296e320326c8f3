// The commands that run a review one step at a time.
import { type Command, Option } from "commander";
import { lazily } from "../wiring.js";
import { collect, FLAGS, withSeatingFlags } from "./flags.js";
import { wholeNumber } from "./values.js";

const panelCommands = () => import("../commands/panel.js");
const gateCommands = () => import("../commands/gate.js");

export function addStepCommands(program: Command, bindsByDefault: boolean): void {
  addPanel(program.command("panel").description("the panel, one step at a time"), bindsByDefault);
  addGate(program.command("gate").description("the gates, one step at a time"));
  step(program, "aggregate", "compute a run's verdict from its records, and sign it")
    .option("--check-digest", "only check that the run is as its verdict found it")
    .option("--sign", "only sign verdict.json with an outside signer, into attestation.sig")
    .option("--verify-signature", "only check attestation.sig")
    .action(lazily(async () => (await import("../commands/aggregate.js")).aggregateCommand));
}

function step(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option(...FLAGS.run);
}

/** Accepted for the scripts that pass it. The plan already holds the reserves that it was for. */
const unusedCatalog = (): Option => new Option("--catalog-file <file>").hideHelp();

function addPanel(panel: Command, bindsByDefault: boolean): void {
  panel
    .command("init")
    .description("start a run")
    .option(...FLAGS.risk)
    .option(...FLAGS.authors)
    .option("--diff-ref <range>", "the range to review; only a label in an unbound run")
    .option(...FLAGS.product)
    .option(...FLAGS.rebuttalPolicy)
    .option("--policy <file>", "a policy in place of the usual one")
    .option(...FLAGS.trajectory)
    .option(...FLAGS.evidence)
    .option("--bind", "tie the run to the code in git", bindsByDefault ? undefined : false)
    .option("--no-bind", "judge only the context that is given")
    .action(lazily(async () => (await panelCommands()).initCommand));

  withSeatingFlags(step(panel, "assign", "seat the reviewers")).action(
    lazily(async () => (await panelCommands()).assignCommand),
  );

  const contextFile = [
    "--context-file <file>",
    "more for the reviewers to read; in an unbound run, all of it",
  ] as const;
  step(panel, "run", "have every seat review")
    .option(...contextFile)
    .option("--force", "ask again the seats that have answered; their findings stay")
    .addOption(unusedCatalog())
    .action(lazily(async () => (await panelCommands()).runCommand));

  step(panel, "prepare", "write each seat's requests, and send nothing")
    .option(...contextFile)
    .action(lazily(async () => (await panelCommands()).prepareCommand));

  step(panel, "ingest", "take in the reply to a prepared request")
    .requiredOption("--response-file <file>", "a chat completion, bare JSON, or text around JSON")
    .addOption(
      new Option("--phase <round>").choices(["panel", "rebuttal", "concurrence", "fix_check"]).default("panel"),
    )
    .option("--role <role>", "the seat that answered")
    .option("--shard <number>", "which of the seat's requests, when it has several", wholeNumber)
    .option("--finding <id>", "for a concurrence, when several are prepared")
    .action(lazily(async () => (await panelCommands()).ingestCommand));

  step(panel, "rebuttal", "have each seat answer the others' blocking findings")
    .option("--prepare", "write the requests, and send nothing")
    .action(lazily(async () => (await panelCommands()).rebuttalCommand));

  step(panel, "concur", "ask an uninvolved family about dismissing a finding")
    .option("--prompt-file <file>", "your case for it (default: the counter-evidence that the program checked)")
    .option("--finding <id>", "the finding (default: those that the prompt names, else each open one)")
    .option("--exclude-families <families>", "more families that must not be asked")
    .option("--prepare", "write the requests, and send nothing")
    .addOption(unusedCatalog())
    .action(lazily(async () => (await panelCommands()).concurCommand));
}

function addGate(gate: Command): void {
  step(gate, "plan", "record which gates the run must pass")
    .option("--require <names>", "gates beside the tier's floor, comma-separated")
    .option("--waive <name>", "a gate that need not run (repeatable)", collect)
    .option("--authorized-by <name>", "who waives them")
    .action(lazily(async () => (await gateCommands()).planCommand));

  step(gate, "run", "run a gate and record its result")
    .argument("[command...]", "after --; the default is the policy's command or the built-in gate")
    .option("--name <name>", "the gate (default: every planned one)")
    .option("--summary <text>", "what to record in place of pass or fail")
    .action(lazily(async () => (await gateCommands()).runCommand));

  step(gate, "record", "record a result that was obtained elsewhere")
    .requiredOption("--name <name>", "the gate")
    .requiredOption("--summary <text>", "what happened")
    .option("--exit-code <number>", "needed unless BLOCKED or NOT_APPLICABLE", wholeNumber)
    .option("--status <status>", "PASS, FAIL, BLOCKED or NOT_APPLICABLE (default: from the exit code)")
    .option("--authorized-by <name>", "who says that the gate does not apply")
    .option("--command <text>", "what was run")
    .action(lazily(async () => (await gateCommands()).recordCommand));
}
