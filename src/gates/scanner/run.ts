// Runs an outside scanner on copies of files, away from whatever settings the change carries.
import { readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import type { Environment } from "../../domain/basics.js";
import type { ChangedFile } from "../../domain/change.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { oneLine } from "../../domain/text.js";
import type { ProcessResult } from "../../system/process.js";
import type { GateScope } from "../builtin-gate.js";

export type ScanScope = Pick<GateScope, "change" | "tools">;
type Files = (readonly [path: string, text: string])[];

interface Places {
  /** Where the scanner runs. */
  root: string;
  /** Holds the settings, outside `root`. */
  scratch: string;
  report: string;
}

interface Scan<T> {
  program: string;
  /** Without them it runs in the checkout, for a tool that has to load the whole project. */
  files?: Files;
  settings?: Files;
  args(places: Places): string[];
  env?: Environment;
  /** The exit codes of a finished scan. */
  finished: number[];
  /** For a tool that cannot write its report to a file itself. */
  reportOnStdout?: boolean;
  /** Throws if the report does not tell of a finished scan. */
  read(places: Places & { text(): string; ran: ProcessResult }): T;
}

const REASON_LENGTH = 400;

/** Anything short of a finished scan with a readable report is a `ReviewError`. */
export function runScanner<T>(scope: ScanScope, scan: Scan<T>): Promise<T> {
  const program = trustedProgram(scope, scan.program);
  const copies = (scan.files ?? []).map(([path, text]) => [`files/${path}`, text] as const);
  return scope.tools.inScratch([...copies, ...(scan.settings ?? [])], async (dir) => {
    const scratch = realpathSync(dir);
    const root = scan.files ? join(scratch, "files") : scope.tools.root;
    const places = { root, scratch, report: join(scratch, "report") };
    const redirect = scan.reportOnStdout ? ["/bin/sh", "-c", 'exec "$@" > "$0"', places.report] : [];
    const options = { cwd: scan.files && root, env: { NO_COLOR: "1", ...scan.env } };
    const ran = await scope.tools.run([...redirect, program, ...scan.args(places)], options);
    if (ran.outcome === "timed-out") throw unfinished(scan.program, "it ran out of time");
    if (ran.outcome === "not-started") throw unfinished(scan.program, ran.error);
    const said = oneLine(ran.stderr || ran.stdout).slice(-REASON_LENGTH);
    if (!scan.finished.includes(ran.exitCode)) throw unfinished(scan.program, `exit code ${ran.exitCode}. ${said}`);
    try {
      return scan.read({ ...places, ran, text: () => readFileSync(places.report, "utf8") });
    } catch (error) {
      throw unfinished(scan.program, `its report is not usable: ${messageOf(error)}. ${said}`);
    }
  });
}

export function copiesOf(files: ChangedFile[]): Files {
  return files.map(({ path, after }) => [path, after?.text ?? ""]);
}

/** A program in the project's own folders counts only while the change leaves those folders alone. */
function trustedProgram({ change, tools }: ScanScope, name: string): string {
  const program = tools.find(name);
  if (!program) throw new ReviewError("blocked", `${name} is not installed. Install it, or put it on PATH.`);
  const [folder] = relative(tools.root, program).split(/[\\/]/);
  if (change.files.some(({ path }) => path.split("/")[0] === folder)) {
    const cure = `Install ${name} outside the repository, ahead of it on PATH.`;
    throw new ReviewError("blocked", `The change edits ${folder}, where ${name} is installed. ${cure}`);
  }
  return program;
}

function unfinished(program: string, why: string): ReviewError {
  const cure = "Clear that fault, or give this gate a command in the policy.";
  return new ReviewError("blocked", `${program} did not finish its scan (${why.trim()}). ${cure}`);
}
