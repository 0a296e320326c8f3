// The command that measures the panel on changes of which the truth is known.
import { type Command, Option } from "commander";
import { lazily } from "../wiring.js";
import { amountInDollars, countUpTo } from "./values.js";

const MAX_HISTORY = 1000;

export function addEvalCommands(program: Command): void {
  const ofCorpus = ["corpus", "split"];
  program
    .command("eval")
    .summary("measure what the panel catches, and how often it blocks a sound change")
    .description(
      "Measures what the panel catches, and how often it blocks a sound change.\n" +
        "With no mode, it prints the planned calls and their worst-case cost, and spends nothing.\n" +
        "Exit codes: 0 every case was scored, 2 some were not, 3 bad input.",
    )
    .argument("[ids...]", "the cases or pairs to run (default: all)")
    .option("--corpus <dir>", "a folder of your own pairs (default: the bundled ones)")
    .option("--split <name>", "only the pairs marked tuning, or held_out")
    .addOption(new Option("--jsonl <file>", "diffs with labelled comments, one to a line").conflicts(ofCorpus))
    .addOption(
      new Option("--history <n>", "this repository's last merged changes, presumed sound")
        .argParser(countUpTo(MAX_HISTORY))
        .conflicts([...ofCorpus, "jsonl"]),
    )
    .option("--history-from <ref>", "count back from here (default: the default branch)")
    .option("--dev-providers <families>", "the model families that wrote the changes, or none")
    .option("--risk <tier>", "NORMAL (the default), SENSITIVE or CRITICAL")
    .option("--policy <file>", "a policy in place of the default branch's")
    .addOption(new Option("--list", "print the ids of the cases").conflicts(["live", "replies", "scripted"]))
    .addOption(new Option("--live", "ask the configured router, and pay for it").conflicts(["replies", "scripted"]))
    .addOption(
      new Option("--max-cost <usd>", "the most that all cases together may cost (default: one review's cap)")
        .argParser(amountInDollars)
        .conflicts(["replies", "scripted"]),
    )
    .addOption(new Option("--replies <dir>", "write requests here, and score the replies").conflicts("scripted"))
    .option("--scripted", "offline, with scripted seats; says nothing about any model")
    .action(lazily(async () => (await import("../commands/eval.js")).evalCommand));
}
