// The commands that get a person or an agent started.
import type { Command } from "commander";
import { lazily } from "../wiring.js";
import { doctorModeOption } from "./drill.js";
import { collect, FLAGS } from "./flags.js";

export function addSetupCommands(program: Command): void {
  program
    .command("setup")
    .description("write a policy for this repository")
    .option("--dev-providers <families>", "the model families that write this code, or none")
    .option(...FLAGS.gate)
    .option("--not-applicable <name=reason>", "a gate that cannot apply here (repeatable)", collect)
    .option("--by <name>", "who says so (default: git's user.name)")
    .option("--force", "replace the policy that is there")
    .action(lazily(async () => (await import("../commands/setup.js")).setupCommand));

  program
    .command("doctor")
    .description("check the set-up; makes no paid call")
    .addOption(doctorModeOption())
    .action(lazily(async () => (await import("../commands/doctor.js")).doctorCommand));

  program
    .command("mcp")
    .description("serve the review to a coding agent, over MCP on stdio")
    .action(lazily(async () => (await import("../commands/mcp.js")).mcpCommand));

  program
    .command("key")
    .description("print the public key that verifies your verdicts")
    .action(lazily(async () => (await import("../commands/key.js")).keyCommand));

  program
    .command("demo")
    .description("an offline example, with scripted reviewers")
    .action(lazily(async () => (await import("../commands/demo.js")).demoCommand));
}
