import { CommanderError } from "commander";
import { type ErrorCode, messageOf, ReviewError } from "../domain/errors.js";
import { inertJson } from "../reports/renderer.js";
import { logLine } from "../reports/terminal.js";
import { exitCodesOf, type Stop } from "./exit-codes.js";
import { collectSoonerOnceLarge } from "./heap.js";
import { buildProgram } from "./program.js";

/** Runs the program and sets the exit code. A crash never reads as PASS or FAIL. */
export async function main(args: string[], { bindsByDefault = true } = {}): Promise<void> {
  const exitCodes = exitCodesOf(commandIn(args));
  process.exitCode = exitCodes.internal;
  process.on("uncaughtException", (error) => process.exit(report(error, args, exitCodes)));
  // A reader that leaves early, such as `head`, changes nothing about the verdict.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  collectSoonerOnceLarge();
  try {
    await buildProgram(bindsByDefault).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = report(error, args, exitCodes);
  }
}

/** Commander cannot say: it may refuse a global option before it has looked for the command. */
function commandIn(args: string[]): string | undefined {
  return args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-C");
}

function report(error: unknown, args: string[], exitCodes: Record<Stop, number>): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const { code, message } = describe(error);
  if (args.includes("--json")) process.stdout.write(inertJson({ error: { code, message } }));
  // Commander has already printed its own errors.
  if (!(error instanceof CommanderError)) process.stderr.write(`ERROR: ${logLine(message)}\n`);
  if (process.env.AR_DEBUG && error instanceof Error) console.error(error.stack);
  return exitCodes[error instanceof CommanderError ? "arguments" : code];
}

function describe(error: unknown): { code: ErrorCode | "internal"; message: string } {
  if (error instanceof ReviewError) return error;
  if (error instanceof CommanderError) {
    const hasNoCommand = error.code === "commander.help";
    return {
      code: "usage",
      message: hasNoCommand ? "Name a command; --help lists them." : error.message.replace(/^error: /, ""),
    };
  }
  const isSystemError = error instanceof Error && "syscall" in error;
  const cure = isSystemError
    ? "Check the path, its permissions and the free space."
    : "This is a bug; AR_DEBUG=1 shows where.";
  return { code: "internal", message: `${messageOf(error)}. ${cure}` };
}
