// The commands that verify an evidence bundle by itself.
import type { Command } from "commander";
import { lazily } from "../wiring.js";
import { collect } from "./flags.js";

const PACK = "the plan: a ux-scenario-pack/0 file";

const commands = () => import("../commands/evidence.js");

function verifier(evidence: Command, name: string, description: string, manifest: string): Command {
  return evidence
    .command(name)
    .description(description)
    .requiredOption("--pack <file>", PACK)
    .requiredOption("--manifest <file>", manifest)
    .option("--root <dir>", "the folder that holds the artifacts (default: the manifest's)")
    .requiredOption("--repository <owner/name>", "the repository that the bundle must be of")
    .option("--revision <commit>", "the commit that the bundle must be of (default: HEAD)")
    .requiredOption("--fixture <ref>", "a fixture that the pack may name (repeatable)", collect)
    .action(lazily(async () => (await commands()).evidenceVerifyCommand));
}

export function addEvidenceCommands(program: Command): void {
  const evidence = program
    .command("evidence")
    .summary("check a bundle of screenshots and other observations")
    .description(
      "Checks a bundle of observations against its plan.\n" +
        "Exit codes: 0 valid and complete (even if an assertion failed), 2 invalid or not checked, 3 valid but incomplete.",
    );

  verifier(evidence, "verify", "check the observation of one journey", "one ux-observation/0 object");

  verifier(evidence, "verify-run", "check a run of all the pack's journeys", "an array of observations").requiredOption(
    "--run-id <id>",
    "the run that every observation must be from",
  );

  evidence
    .command("digest")
    .description("print a pack's digest, for observations, and that of its journeys, for the policy")
    .requiredOption("--pack <file>", PACK)
    .action(lazily(async () => (await commands()).evidenceDigestCommand));
}
