// The commands that the jobs of a CI pipeline run.
import type { Command } from "commander";
import { lazily } from "../wiring.js";
import { withReviewFlags, withRunFlags } from "./flags.js";

const RANGE =
  "BASE...HEAD, BASE..HEAD or BASE (default: the job's request, or the checkout against the default branch)";

const commands = () => import("../commands/ci.js");

/** Every job takes these, so that a pipeline can give them all the same line. */
function job(ci: Command, name: string, description: string): Command {
  return withRunFlags(ci.command(name))
    .description(description)
    .option("--gates <lines>", "the same as --gate, as lines of name=command");
}

export function addCiCommands(program: Command): void {
  const ci = program.command("ci").description("the jobs of a CI pipeline; an empty value counts as not given");

  job(ci, "plan", "list the gates that run programs, for jobs with no secrets")
    .argument("[range]", RANGE)
    .action(lazily(async () => (await commands()).ciPlanCommand));

  job(ci, "gates", "run those gates and write their records; needs no secret")
    .argument("[names...]", "the gates to run (default: all); a word with .. or / in it is the range")
    .option("--range <range>", RANGE)
    .option("--part <i/n>", "run only the i-th of n shares")
    .requiredOption("--out <dir>", "the folder that gets the records")
    .action(lazily(async () => (await commands()).ciGatesCommand));

  withReviewFlags(job(ci, "review", "a review that always ends with a verdict, a job summary and outputs"))
    .argument("[range]", RANGE)
    .option("--gate-records <dir>", "take in the gate jobs' records, and run none of the change's code")
    .option("--gate-jobs <result>", "how the CI says that they ended: success, failure, cancelled or skipped")
    .option("--request <number>", "read this request through the host's API, and review it as git objects only")
    .option("--head <sha>", "with --request: refuse unless this commit is still its head")
    .option("--fail-on <verdict>", "blocked (default), or fail to let BLOCKED through with a warning")
    .option("--publish", "put the result on the request; a dry run with no token")
    .option("--reports <dir>", "write verdict.md, review.html, review.sarif, codequality.json and junit.xml there")
    .action(lazily(async () => (await commands()).ciReviewCommand));
}
