// The commands that show finished runs to people.
import type { Command } from "commander";
import { lazily } from "../wiring.js";
import { aboutRun } from "./flags.js";

export function addShareCommands(program: Command): void {
  aboutRun(program.command("publish"))
    .description("show a run on its pull or merge request; a dry run when there is no token")
    .option("--host <host>", "the code host's name (default: the CI's)")
    .option("--repo <path>", "the repository's full path, as in OWNER/NAME (default: the CI's)")
    .option("--pr <number>", "the pull or merge request (default: the CI's)")
    .option("--sha <commit>", "the commit that takes the status (default: the reviewed one)")
    .option("--fail-on <verdict>", "blocked, or fail to exit 0 on BLOCKED (default: blocked)")
    .option("--api-url <url>", "the host's API (default: the CI's, else the public host's)")
    .option("--target-url <url>", "the page that the status links to (default: the job's)")
    .option("--dry-run", "show what would be written; make no call")
    .action(lazily(async () => (await import("../commands/publish.js")).publishCommand));

  aboutRun(program.command("report"))
    .description("a run as a page, or in a format that other programs read")
    .option("--format <format>", "the report's format; leave it out to see the list")
    .option("--out <file>", "write to this file (default: stdout)")
    .action(lazily(async () => (await import("../commands/report.js")).reportCommand));

  program
    .command("trends")
    .description("verdicts, findings and cost across runs, as a page and as JSON")
    .argument("[root]", "the folder that holds the runs (default: this repository's)")
    .requiredOption("--out-dir <dir>", "the folder for trends.html and trends.json")
    .option("--stamp <text>", "a label for both, such as a date or a build number")
    .action(lazily(async () => (await import("../commands/trends.js")).trendsCommand));
}
