import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import { folderOf } from "../../domain/paths.js";
import { named } from "../../domain/text.js";
import type { GateScope } from "../builtin-gate.js";
import { newIfRenamedIn, presentFiles, TSCONFIG } from "../changed-files.js";
import { addedLinesOf } from "../lines.js";
import { onChangedLines, pathFrom, type ScanResult } from "../scanner/result.js";
import { runScanner } from "../scanner/run.js";
import { mypySection, type StrictProject } from "./strict-projects.js";

const TSC_ERROR = /^(?:(?<file>\S.*?)\((?<line>\d+),\d+\): )?error (?<rule>TS\d+): (?<message>.*)/gm;
const MYPY_ERROR = /^(?<file>.+?):(?<line>\d+): error: (?<message>.*?)(?: {2}\[(?<rule>[\w-]+)\])?$/gm;
const NO_SUCH_MODULE = /^TS(?:2307|2688)$/;
/** Settings that outrank `--strict`. */
const LOOSENING = /"(?:strict\w+|noImplicit(?:Any|This)|useUnknownInCatchVariables)"\s*:\s*false|"noCheck"\s*:\s*true/;

export function checkTypes(scope: GateScope, project: StrictProject): Promise<ScanResult[]> {
  return project.checker === "tsc" ? tsc(scope, project) : mypy(scope, project);
}

async function tsc(scope: GateScope, { path, sources = [] }: StrictProject): Promise<ScanResult[]> {
  const { errors, read } = await runScanner(scope, {
    program: "tsc",
    args: ({ scratch }) => [
      ...["--project", `./${path}`, "--strict", "--noEmit", "--emitDeclarationOnly", "false", "--pretty", "false"],
      ...["--listFiles", "--incremental", "--tsBuildInfoFile", join(scratch, "state.tsbuildinfo")],
    ],
    finished: [0, 1, 2],
    reportOnStdout: true,
    read: ({ text, ran, root }) => ({
      errors: errorsIn(text(), TSC_ERROR, path, ran.exitCode),
      read: new Set(
        text()
          .split("\n")
          .map((line) => pathFrom(root, line)),
      ),
    }),
  });
  const isInstalled = [".", posix.dirname(path)].some((folder) =>
    existsSync(join(scope.tools.root, folder, "node_modules")),
  );
  if (!isInstalled && errors.some(({ rule, message }) => NO_SUCH_MODULE.test(rule) && !message.includes("'."))) {
    throw new ReviewError("blocked", "tsc cannot find the project's dependencies. Install them, as with `npm ci`.");
  }
  const unread = sources.filter((source) => !read.has(source));
  return [...errors, ...loosenings(scope, path), ...(unread.length > 0 ? [leftOut(unread, path)] : [])];
}

/** It fails nothing, since sound settings often leave out tests or scripts. */
function leftOut(files: string[], settings: string): ScanResult {
  const message = `These settings keep tsc from checking changed files: ${named(files)}`;
  return { rule: "not-type-checked", severity: "medium", message, file: settings, line: null, endLine: null };
}

function loosenings(scope: GateScope, project: string): ScanResult[] {
  return presentFiles(scope.change)
    .filter(({ path }) => TSCONFIG.test(path) && project.startsWith(folderOf(path)))
    .flatMap((file) =>
      addedLinesOf(file).flatMap(({ line, text }): ScanResult[] => {
        const setting = LOOSENING.exec(text)?.[0];
        if (!setting || file.before?.text.includes(setting)) return [];
        const message = `The change loosens the type check: ${setting}`;
        return [{ rule: "type-check-loosened", severity: "high", message, file: file.path, line, endLine: line }];
      }),
    );
}

async function mypy(scope: GateScope, { path, text: settings }: StrictProject): Promise<ScanResult[]> {
  const namesTargets = /^(?:files|packages|modules)\s*[=:]/m.test(mypySection(settings));
  const isPython = (file: { path: string }) => file.path.endsWith(".py");
  const changed = presentFiles(scope.change)
    .filter(isPython)
    .map((file) => newIfRenamedIn(file, isPython));
  const errors = await runScanner(scope, {
    program: "mypy",
    settings: [[path, settings]],
    args: ({ scratch }) => [
      ...[`--config-file=${join(scratch, path)}`, `--cache-dir=${join(scratch, "cache")}`, "--no-pretty"],
      ...[
        "--hide-column-numbers",
        "--hide-error-end",
        ...(namesTargets ? [] : changed.map((file) => `./${file.path}`)),
      ],
    ],
    finished: [0, 1, 2],
    reportOnStdout: true,
    read({ text, ran }) {
      const found = errorsIn(text(), MYPY_ERROR, path, ran.exitCode);
      const gaveUp = ran.exitCode === 2 && !found.some(({ rule }) => rule === "syntax");
      if (gaveUp) throw new Error(`it stopped before checking: ${found[0]?.message}`);
      return found;
    },
  });
  if (namesTargets) return errors;
  // The project may never have checked these files, so their older lines are not held against the change.
  const paths = new Set(changed.map((file) => file.path));
  const stops = errors.filter(({ rule }) => rule === "syntax");
  return stops.length > 0
    ? stops
    : onChangedLines(
        errors.filter(({ file }) => paths.has(file)),
        changed,
      );
}

function errorsIn(output: string, pattern: RegExp, settings: string, exitCode: number | null): ScanResult[] {
  const errors = [...output.matchAll(pattern)].map(({ groups = {} }): ScanResult => {
    const { rule = "type-error", message = "", file = settings } = groups;
    const line = Number(groups.line) || null;
    return { rule, severity: "high", message, file, line, endLine: line };
  });
  if (exitCode !== 0 && errors.length === 0)
    throw new Error(`it failed and names no type error. ${output.slice(0, 300)}`);
  return errors;
}
