import { Argument, Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addCiCommands } from "./ci.js";
import { addDrillCommands, doctorModeOption } from "./drill.js";
import { addEvalCommands } from "./eval.js";
import { addEvidenceCommands } from "./evidence.js";
import { collect, FLAGS, withReviewFlags, withRunFlags } from "./flags.js";
import { addShareCommands } from "./share.js";
import { addStepCommands } from "./steps.js";
import { addTrendsCommands } from "./trends.js";
import { lazily } from "./wiring.js";

export function buildProgram(bindsByDefault: boolean): Command {
  const program = new Command("adversarial-review")
    .description("Tells whether a git change may ship.\nExit codes: 0 PASS, 1 FAIL, 2 BLOCKED, 3 no verdict.")
    .version(manifest.version)
    .option("-C <dir>", "run as if started in this folder")
    .option("--json", "print one JSON document; progress goes to stderr")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  withReviewFlags(withRunFlags(program.command("review")))
    .description("from a git change to a signed verdict")
    .argument("[range]", "BASE...HEAD, BASE..HEAD or BASE (default: the working tree against the default branch)")
    .option("--dry-run", "show the seats, the files and the worst-case cost; make no paid call")
    .action(lazily(async () => (await import("./commands/review.js")).reviewCommand));

  program
    .command("verify")
    .description("check a run's signature, digest and verdict")
    .argument("[run]", "a run's name or path (default: the newest)")
    .option("--key <pem>", "trust this public key alone")
    .option("--commit <ref>", "the run must be about this commit's tree")
    .option("--base <ref>", "the branch that holds the run's base (default: the default branch)")
    .option("--strict", "refuse a verdict that has a caveat")
    .option("--any-verdict", "accept an authentic FAIL or BLOCKED")
    .action(lazily(async () => (await import("./commands/verify.js")).verifyCommand));

  program
    .command("scan")
    .description("secrets and signs of a malicious change: no key, no network, no run")
    .argument("[range]", "BASE...HEAD, BASE..HEAD or BASE (default: the working tree against the default branch)")
    .option("--staged", "scan what is about to be committed")
    .option("--each", "scan each commit of the range by itself")
    .option("--trajectory <file>", "check this agent's log, in ATIF, in place of a change")
    .option("--cite", "with --trajectory: print short excerpts of the log, with secrets masked")
    .option("--dev-providers <families>", "with --trajectory: the families behind models that the log does not name")
    .option(...FLAGS.policy)
    .action(lazily(async () => (await import("./commands/scan.js")).scanCommand));

  program
    .command("status")
    .description("where a run stands, and the next command")
    .option(...FLAGS.run)
    .action(lazily(async () => (await import("./commands/status.js")).statusCommand));

  program
    .command("findings")
    .description("a run's findings, with their code and proofs")
    .option("--export <id>", "write this finding's proof as a regression test")
    .option("--out <file>", "for --export: a new file (default: the test's own path in the repository)")
    .option(...FLAGS.run)
    .action(lazily(async () => (await import("./commands/status.js")).findingsCommand));

  program
    .command("triage")
    .description("decide a finding, then aggregate and sign again")
    .addArgument(new Argument("<decision>").choices(["confirm", "dismiss", "accept", "fixed"]))
    .argument("<id>", "a finding, or for accept also a gate's hit")
    .option("--evidence <text>", "what you saw that decides it")
    .option("--by <name>", "who decides (default: git's user.name)")
    .option("--expires <date>", "for accept: the last valid day, as YYYY-MM-DD")
    .option(...FLAGS.run)
    .action(lazily(async () => (await import("./commands/triage.js")).triageCommand));

  addEvidenceCommands(program);
  addShareCommands(program);
  addCiCommands(program);
  addEvalCommands(program);
  addDrillCommands(program);
  addTrendsCommands(program);
  addStepCommands(program, bindsByDefault);

  program
    .command("setup")
    .description("write a policy for this repository")
    .option("--dev-providers <families>", "the model families that write this code, or none")
    .option(...FLAGS.gate)
    .option("--not-applicable <name=reason>", "a gate that cannot apply here (repeatable)", collect)
    .option("--by <name>", "who says so (default: git's user.name)")
    .option("--force", "replace the policy that is there")
    .action(lazily(async () => (await import("./commands/setup.js")).setupCommand));

  program
    .command("doctor")
    .description("check the set-up; makes no paid call")
    .addOption(doctorModeOption())
    .action(lazily(async () => (await import("./commands/doctor.js")).doctorCommand));

  program
    .command("mcp")
    .description("serve the review to a coding agent, over MCP on stdio")
    .action(lazily(async () => (await import("./commands/mcp.js")).mcpCommand));

  program
    .command("key")
    .description("print the public key that verifies your verdicts")
    .action(lazily(async () => (await import("./commands/key.js")).keyCommand));

  program
    .command("demo")
    .description("an offline example, with scripted reviewers")
    .action(lazily(async () => (await import("./commands/demo.js")).demoCommand));

  return program;
}
