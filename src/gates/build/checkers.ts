// Each language's own parser. None of them runs the file.

import { join } from "node:path";
import { type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parseAllDocuments } from "yaml";
import type { FileVersion } from "../../domain/change.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { fileNameOf, folderOf } from "../../domain/paths.js";
import { withoutBom } from "../../domain/text.js";
import type { TreeFiles } from "../../domain/tree.js";
import type { Tools } from "../tools.js";

export interface Checker {
  name: string;
  takes(file: FileVersion): boolean;
  /** What is wrong with the text, or null. */
  check(text: string, tools: Tools, path: string): Promise<string | null>;
  /** Whether a file that it refuses may be sound all the same, for a tool that translates it first. */
  mayBeDialect?(file: FileVersion, problem: string, base: TreeFiles): Promise<boolean>;
}

const byNameOrShebang = (name: RegExp, interpreter: string) => (file: FileVersion) =>
  new RegExp(`^#!.*[/ ]${interpreter}\\b`).test(file.text) || (name.test(file.path) && !/^#!.*sh\b/.test(file.text));

async function parseWith(tools: Tools, [program = "", ...args]: string[], name: string, text: string) {
  const found = tools.find(program);
  if (!found) {
    const cure = "Install it, or add `gates: { build: <command> }` to the policy.";
    throw new ReviewError("blocked", `The syntax check needs ${program}, which is not installed. ${cure}`);
  }
  return tools.inScratch([[name, text]], async (dir) => {
    // In the checkout's folder, version managers pick the project's version of the language.
    const { exitCode, stderr } = await tools.run([found, ...args, join(dir, name)], { cwd: tools.root, timeoutS: 60 });
    if (exitCode === 0) return null;
    const [problem] = /^\w*(?:Syntax|Indentation|Tab)Error\b.*|\bline \d+: .*|\d+: Syntax error.*/m.exec(stderr) ?? [];
    if (problem) return problem.replaceAll(`${dir}/`, "");
    throw new ReviewError(
      "blocked",
      `${program} could not check the syntax. Mend its installation. ${stderr.slice(-300)}`,
    );
  });
}

const COMPILE = `
import sys
try: compile(open(sys.argv[1], "rb").read(), "file", "exec")
except SyntaxError as error: sys.exit("SyntaxError: %s (line %s)" % (error.msg, error.lineno))
`;

export const python: Checker = {
  name: "Python's compile",
  takes: byNameOrShebang(/\.py$/i, "python3?"),
  check: (text, tools) => parseWith(tools, ["python3", "-I", "-c", COMPILE], "file.py", text),
};

/** Node stops at JSX, which a bundler takes in a .js file. */
const JSX = /Unexpected token '<'/;
/** JSDoc's `@type {{ a: 1 }}` is no template's mark. */
const FLOW_OR_TEMPLATE = /@flow\b|(?<!@\w+ )\{[{%]|<%/;
const TRANSLATOR_SETTINGS = /^(?:babel\.config\.|\.babelrc|\.swcrc)/;

export const javascript: Checker = {
  name: "node --check",
  takes: (file) => !/\.[cm]?tsx?$/i.test(file.path) && byNameOrShebang(/\.[cm]?js$/i, "node")(file),
  async check(text, tools, path) {
    // The kind of module is always named, because Node does not check a file whose kind it had to guess.
    const as = (kind: string) => parseWith(tools, ["node", "--check"], `file.${kind}`, text);
    const kind = /\.([cm]js)$/.exec(path)?.[1];
    if (kind) return as(kind);
    const problem = await as("mjs");
    return problem && (await as("cjs")) && problem;
  },
  async mayBeDialect({ path, text }, problem, base) {
    const translates = (one: string) => TRANSLATOR_SETTINGS.test(fileNameOf(one)) && path.startsWith(folderOf(one));
    return JSX.test(problem) || FLOW_OR_TEMPLATE.test(text) || (await base.paths()).some(translates);
  },
};

export const sh: Checker = {
  name: "sh -n",
  takes: ({ text }) => /^#!.*[/ ]sh\b/.test(text),
  check: (text, tools) => parseWith(tools, ["sh", "-n"], "file.sh", text),
};

export const bash: Checker = {
  name: "bash -n",
  takes: byNameOrShebang(/\.(?:ba)?sh$/i, "bash"),
  // A script may switch extended patterns on, which a check that runs nothing would miss.
  check: (text, tools) => parseWith(tools, ["bash", "-n", "-O", "extglob"], "file.sh", text),
};

const data = (name: string, files: RegExp, parse: (text: string, path: string) => unknown): Checker => ({
  name,
  // A template becomes data only once it is filled in.
  takes: ({ path, text }) =>
    files.test(path) && !/(?:^|\/)templates?\/|\{%/.test(`${path}\n${text}`) && text.trim() !== "",
  async check(text, _, path) {
    try {
      parse(withoutBom(text), path);
      return null;
    } catch (error) {
      return messageOf(error).split("\n")[0] ?? "";
    }
  },
});

const TAKES_COMMENTS = /\.jsonc$|(?:^|\/)(?:\.[^/]+\/|\.|[jt]sconfig|deno|devcontainer)[^/]*$/;

function parseJson(text: string, path: string): void {
  const errors: ParseError[] = [];
  const isLoose = TAKES_COMMENTS.test(path);
  parseJsonc(text, errors, { allowTrailingComma: isLoose, disallowComments: !isLoose });
  if (errors[0]) throw new Error(`${printParseErrorCode(errors[0].error)} at character ${errors[0].offset}`);
}

function parseYaml(text: string): void {
  const [error] = parseAllDocuments(text, { uniqueKeys: false }).flatMap(({ errors }) => errors);
  if (error) throw error;
}

export const CHECKERS = [
  javascript,
  python,
  sh,
  bash,
  data("JSON", /\.jsonc?$/i, parseJson),
  data("YAML", /\.ya?ml$/i, parseYaml),
  data("TOML", /\.toml$/i, (text) => parseToml(text, { integersAsBigInt: "asNeeded" })),
];
