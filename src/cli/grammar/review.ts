// The commands that get a verdict, check it and act on it.
import { Argument, type Command } from "commander";
import { lazily } from "../wiring.js";
import { aboutRun, FLAGS, withReviewFlags, withRunFlags } from "./flags.js";

const RANGE = "BASE...HEAD, BASE..HEAD or BASE (default: the working tree against the default branch)";

export function addReviewCommands(program: Command): void {
  withReviewFlags(withRunFlags(program.command("review")))
    .description("from a git change to a signed verdict")
    .argument("[range]", RANGE)
    .option("--dry-run", "show the seats, the files and the worst-case cost; make no paid call")
    .action(lazily(async () => (await import("../commands/review.js")).reviewCommand));

  aboutRun(program.command("verify"))
    .description("check a run's signature, digest and verdict")
    .option("--key <pem>", "trust this public key alone")
    .option("--commit <ref>", "the run must be about this commit's tree")
    .option("--base <ref>", "the branch that holds the run's base (default: the default branch)")
    .option("--strict", "refuse a verdict that has a caveat")
    .option("--any-verdict", "accept an authentic FAIL or BLOCKED")
    .action(lazily(async () => (await import("../commands/verify.js")).verifyCommand));

  program
    .command("scan")
    .description("secrets and signs of a malicious change: no key, no network, no run")
    .argument("[range]", RANGE)
    .option("--staged", "scan what is about to be committed")
    .option("--each", "scan each commit of the range by itself")
    .option("--trajectory <file>", "check this agent's log, in ATIF, in place of a change")
    .option("--cite", "with --trajectory: print short excerpts of the log, with secrets masked")
    .option("--dev-providers <families>", "with --trajectory: the families behind models that the log does not name")
    .option(...FLAGS.policy)
    .action(lazily(async () => (await import("../commands/scan.js")).scanCommand));

  aboutRun(program.command("status"))
    .description("where a run stands, and the next command")
    .action(lazily(async () => (await import("../commands/status.js")).statusCommand));

  aboutRun(program.command("findings"))
    .description("a run's findings, with their code and proofs")
    .option("--export <id>", "write this finding's proof as a regression test")
    .option("--out <file>", "for --export: a new file (default: the test's own path in the repository)")
    .action(lazily(async () => (await import("../commands/status.js")).findingsCommand));

  program
    .command("triage")
    .description("decide a finding, then aggregate and sign again")
    .addArgument(new Argument("<decision>").choices(["confirm", "dismiss", "accept", "fixed"]))
    .argument("<id>", "a finding, or for accept also a gate's hit")
    .option("--evidence <text>", "what you saw that decides it")
    .option("--by <name>", "who decides (default: git's user.name)")
    .option("--expires <date>", "for accept: the last valid day, as YYYY-MM-DD")
    .option(...FLAGS.run)
    .action(lazily(async () => (await import("../commands/triage.js")).triageCommand));
}
