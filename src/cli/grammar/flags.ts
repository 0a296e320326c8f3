// The flags that several commands take.
import type { Command } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Each is the arguments of one `Command.option`. */
export const FLAGS = {
  risk: ["--risk <tier>", "NORMAL, SENSITIVE or CRITICAL"],
  authors: ["--dev-providers <families>", "the model families that wrote the change, or none"],
  gate: ["--gate <name=command>", "the command of a gate (repeatable)", collect],
  policy: ["--policy <file>", "a policy in place of the base branch's"],
  contextFile: ["--context-file <file>", "more for the reviewers to read, such as requirements"],
  product: ["--product <name>", "what the software is, for the reviewers"],
  rebuttalPolicy: ["--rebuttal-policy <when>", "critical, contention or any"],
  catalogFile: ["--catalog-file <file>", "a saved model catalog in place of the router's"],
  pin: ["--pin <role=model>", "seat this model (repeatable)", collect],
  allowDegraded: ["--allow-degraded", "accept fewer seats than the tier asks for"],
  degradedBy: ["--authorized-by <name>", "who accepts the smaller panel"],
  full: ["--full", "reuse no review from an earlier run"],
  run: ["--run <run>", "a run's name or path (default: the newest)"],
  trajectory: ["--trajectory <file>", "the authoring agent's log, in ATIF; its models count as authors"],
  evidence: ["--evidence <dir>", "the folder of a bundle of observations of this commit"],
} as const;

/** What settles a run: its tier, authors, policy and gates. */
export function withRunFlags(command: Command): Command {
  return command
    .option(...FLAGS.risk)
    .option(...FLAGS.authors)
    .option(...FLAGS.gate)
    .option(...FLAGS.policy)
    .option(...FLAGS.trajectory)
    .option(...FLAGS.evidence)
    .option(...FLAGS.product);
}

/** Who is seated. */
export function withSeatingFlags(command: Command): Command {
  return command
    .option(...FLAGS.catalogFile)
    .option(...FLAGS.pin)
    .option(...FLAGS.allowDegraded)
    .option(...FLAGS.degradedBy);
}

/** What a whole review takes beside the flags of its run. */
export function withReviewFlags(command: Command): Command {
  return withSeatingFlags(command)
    .option(...FLAGS.contextFile)
    .option(...FLAGS.rebuttalPolicy)
    .option(...FLAGS.full);
}

/** For a command that is about one run, and has no other argument. */
export function aboutRun(command: Command): Command {
  return command.argument("[run]", FLAGS.run[1]).option(FLAGS.run[0], "the same");
}
