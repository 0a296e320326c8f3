// Turns shell text into the commands that it names. Nothing is run, so every branch and function body counts.
import { type Command, forEachChild, type Pipeline, parse, type Redirected, type SyntaxNode } from "unbash";
import { withoutBom } from "../../../domain/text.js";
import { printedBy, resolvePath, type ShellCommand } from "./command.js";
import { readArguments } from "./options.js";
import { isTooCostlyToParse, roughCommands } from "./rough.js";
import { expand, readRedirects, remember, type Variables } from "./words.js";
import { assignmentsIn, nestedScript, unwrap } from "./wrappers.js";

export interface Split {
  /** In the order in which they start. */
  commands: ShellCommand[];
  /** False when some of the text lies past a limit and was not read. */
  isComplete: boolean;
  /** Where the text leaves its shell. */
  cwd: string;
}

// Each level of script reads its text once more, and each command resolves paths against the folder.
const DEEPEST_SCRIPT = 8;
const DEEPEST_SYNTAX = 150;
const LONGEST_FOLDER = 1024;

/** One shell. A subshell is a copy, so its `cd` ends with it. */
interface Shell {
  split: Split;
  variables: Variables;
  cwd: string;
  earlierCwd: string;
  parent: ShellCommand | null;
  /** Set where the parser's offsets are no longer those of the outermost text. */
  span: ShellCommand["span"] | null;
  scripts: number;
}

type Typed = Pick<ShellCommand, "redirects" | "input" | "pipedFrom" | "substitutions" | "span"> & { words: string[] };

export function splitShell(text: string, cwd = "."): Split {
  const split: Split = { commands: [], isComplete: true, cwd };
  const shell = { split, variables: new Map(), cwd: ".", earlierCwd: ".", parent: null, span: null, scripts: 0 };
  shell.cwd = folderAt(shell, ".", cwd);
  readScript(text, shell);
  return { ...split, cwd: shell.cwd };
}

function readScript(typed: string, shell: Shell): void {
  if (shell.scripts > DEEPEST_SCRIPT) {
    shell.split.isComplete = false;
    return;
  }
  const text = withoutBom(typed).replace(/\r\n?/g, "\n");
  if (text.length < typed.length) shell.span ??= [0, typed.length];
  const script = isTooCostlyToParse(text) ? null : parse(text);
  if (!script) shell.split.isComplete = false;
  if (script && !script.errors?.length) visit(script, shell, 0, null);
  else readRoughly(text, shell);
}

function readRoughly(text: string, shell: Shell): void {
  let previous: ShellCommand | null = null;
  for (const { isPiped, ...typed } of roughCommands(text)) {
    previous = start({ ...typed, input: null, pipedFrom: isPiped ? previous : null, substitutions: [] }, shell);
  }
}

/** Returns the last command of the node, which is the one that a pipe reads from. */
function visit(node: SyntaxNode, shell: Shell, depth: number, pipedFrom: ShellCommand | null): ShellCommand | null {
  if (depth > DEEPEST_SYNTAX || shell.scripts > DEEPEST_SCRIPT) {
    shell.split.isComplete = false;
    return null;
  }
  switch (node.type) {
    case "Command":
      return visitCommand(node, shell, depth, pipedFrom);
    case "Pipeline":
      return visitPipeline(node, shell, depth, pipedFrom);
    case "Redirected":
      return visitRedirected(node, shell, depth, pipedFrom);
    case "Subshell":
    case "Function":
      return visit(node.body, { ...shell }, depth + 1, pipedFrom);
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion": {
      const { script } = node;
      const ownsOffsets = script?.errors?.length || script?.source !== undefined;
      const inner = { ...shell, scripts: shell.scripts + 1, span: shell.span ?? (ownsOffsets ? spanOf(node) : null) };
      if (script && !script.errors?.length) visit(script, inner, depth + 1, null);
      else readRoughly(node.text, inner);
      return null;
    }
    default:
      return visitChildren(node, shell, depth, pipedFrom);
  }
}

function visitChildren(node: SyntaxNode, shell: Shell, depth: number, pipedFrom: ShellCommand | null) {
  let last: ShellCommand | null = null;
  forEachChild(node, (child) => {
    // The first command of a group is taken to use up what is piped in.
    last = visit(child, shell, depth + 1, last ? null : pipedFrom) ?? last;
  });
  return last;
}

function visitPipeline({ commands }: Pipeline, shell: Shell, depth: number, pipedFrom: ShellCommand | null) {
  let last = pipedFrom;
  for (const stage of commands) last = visit(stage, commands.length > 1 ? { ...shell } : shell, depth + 1, last);
  return last;
}

/** `{ echo a; echo b; } > file` writes as `cat > file` would, fed by the group. */
function visitRedirected(node: Redirected, shell: Shell, depth: number, pipedFrom: ShellCommand | null) {
  const first = shell.split.commands.length;
  const before = { ...shell };
  const last = visitChildren(node, shell, depth, pipedFrom);
  const printed = new Set(shell.split.commands.slice(first).flatMap((one) => printedBy(one) ?? []));
  const { redirects } = readRedirects(node.redirects, shell.variables);
  const input = [...printed].join("\n") || null;
  start({ words: [], redirects, input, pipedFrom: null, substitutions: [], span: spanOf(node) }, before);
  return last;
}

function visitCommand(node: Command, shell: Shell, depth: number, pipedFrom: ShellCommand | null) {
  const first = shell.split.commands.length;
  visitChildren(node, shell, depth, null);
  const assignments = node.prefix.filter((word) => word.type === "Assignment");
  const words = [...assignments, ...(node.name ? [node.name] : []), ...node.args];
  return start(
    {
      words: words.flatMap((word) => expand(word, shell.variables)),
      ...readRedirects(node.redirects, shell.variables),
      pipedFrom,
      substitutions: shell.split.commands.slice(first),
      span: spanOf(node),
    },
    shell,
  );
}

function spanOf({ pos, end }: SyntaxNode): ShellCommand["span"] {
  return [pos, end];
}

function start(typed: Typed, shell: Shell): ShellCommand | null {
  const unwrapped = unwrap(typed.words);
  if (!unwrapped) {
    shell.split.isComplete = false;
    return null;
  }
  const command: ShellCommand = {
    program: unwrapped.program,
    args: unwrapped.args,
    executable: unwrapped.executable,
    assignments: unwrapped.assignments,
    cwd: unwrapped.folders.reduce((cwd, folder) => folderAt(shell, cwd, folder), shell.cwd),
    redirects: typed.redirects.map(({ writes, path }) => ({ writes, path: resolvePath(shell.cwd, path) })),
    input: typed.input ?? (typed.pipedFrom && printedBy(typed.pipedFrom)),
    pipedFrom: typed.pipedFrom,
    substitutions: typed.substitutions,
    parent: shell.parent,
    span: shell.span ?? typed.span,
  };
  shell.split.commands.push(command);
  changeShell(command, shell);
  const script = nestedScript(command);
  if (script) {
    readScript(script, { ...shell, cwd: command.cwd, parent: command, span: command.span, scripts: shell.scripts + 1 });
  }
  return command;
}

/** What a command leaves behind for the next: variables and the folder. */
function changeShell({ program, args, assignments }: ShellCommand, shell: Shell): void {
  if (/^(?:|export|declare|local|readonly)$/.test(program)) {
    for (const pair of [...assignments, ...assignmentsIn(args)]) remember(shell.variables, ...pair);
  } else if (/^(?:cd|pushd|popd)$/.test(program)) {
    const [folder = "~"] = program === "popd" ? ["-"] : readArguments(args).operands;
    const next = folder === "-" ? shell.earlierCwd : folderAt(shell, shell.cwd, folder);
    shell.earlierCwd = shell.cwd;
    shell.cwd = next;
  }
}

function folderAt({ split }: Shell, cwd: string, folder: string): string {
  const next = resolvePath(cwd, folder);
  if (next.length <= LONGEST_FOLDER) return next;
  split.isComplete = false;
  return ".";
}
