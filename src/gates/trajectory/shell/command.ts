import { posix } from "node:path";

export interface Redirect {
  writes: boolean;
  path: string;
}

/** One program that a shell text starts. Words have lost their quotes; what only a run could expand stays as typed. */
export interface ShellCommand {
  /** Without its folder and its wrappers: `sudo ./node_modules/.bin/jest` is `jest`. Empty for a bare assignment or redirect. */
  program: string;
  /** The program as it was typed, with its folder. */
  executable: string;
  args: string[];
  /** Assignments in front of it, those given to `env` included. */
  assignments: ReadonlyMap<string, string>;
  /** `.` is wherever the call started. */
  cwd: string;
  redirects: Redirect[];
  /** A here-document or here-string, or literal text that is piped in. */
  input: string | null;
  pipedFrom: ShellCommand | null;
  /** The commands in its `$(…)` and `<(…)`. */
  substitutions: ShellCommand[];
  /** The `sh -c` or `eval` that ran it. */
  parent: ShellCommand | null;
  /** Where it stands in the text; for a nested script, where the outermost command does. */
  span: [start: number, end: number];
}

/** No file system takes a longer path, and normalising one takes more than linear time. */
export const LONGEST_PATH = 4096;

const ANCHORED = /^(?:[/~$]|[a-z]:\/)/i;

/** A path as seen from where the call started, without `.`, `..` or a closing slash. */
export function resolvePath(cwd: string, typed: string): string {
  if (typed.length > LONGEST_PATH) return typed;
  const path = typed
    .replaceAll("\\", "/")
    .replace(/^(?:\$HOME|\$\{HOME\})(?=\/|$)/, "~")
    .replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/, ".");
  return posix.normalize(ANCHORED.test(path) ? path : `${cwd}/${path}`).replace(/(?<=.)\/$/, "");
}

/** What a command prints, where its own words tell. */
export function printedBy({ program, args, input }: ShellCommand): string | null {
  if (program === "echo" || program === "printf") {
    const words = /^-[neE-]+$/.test(args[0] ?? "") ? args.slice(1) : args;
    const isList = program === "printf" && /^%[sb](?:\\n)?$/.test(words[0] ?? "");
    return (isList ? words.slice(1).join("\n") : words.join(" ")).replaceAll("\\n", "\n");
  }
  return program === "cat" || program === "tee" ? input : null;
}

export function downloads({ program }: ShellCommand): boolean {
  return /^(?:curl|wget|https?|xh|lynx|w3m)$/.test(program);
}

/** Its program and arguments, where `python -m pip` is `pip`. */
export function wordsOf({ program, args }: ShellCommand): string[] {
  return program.startsWith("python") && args[0] === "-m" ? args.slice(1) : [program, ...args];
}
