// A gate's command comes from the base, but what it runs comes from the change.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Change, ChangedFile, FileVersion } from "../../domain/change.js";
import type { DetectedGate, GatePlan } from "../../domain/records/gates.js";
import type { TreeFiles } from "../../domain/tree.js";
import { TSCONFIG } from "../changed-files.js";
import { readJsonc } from "../jsonc.js";
import { makeTargets, namesFor, packageScripts, reachedFrom, type Scripts } from "./scripts.js";
import { DETECTABLE } from "./stack.js";

const MAKEFILE = /^(?:GNUmakefile|[Mm]akefile|.*\.mk)$/;
const RUNNER_FILE =
  /^(?:(?:jest|vitest|playwright|cypress|karma|ava|\.?stryker)\.(?:conf|config|workspace|setup)\.\w+|\.mocharc\b.*|\.npmrc|\.yarnrc(?:\.yml)?|bunfig\.toml|conftest\.py|pytest\.ini|tox\.ini|noxfile\.py|gradlew|nextest\.toml)$/;
/** `python -m pytest` runs a module of that name from the project's folder, if there is one. */
const PYTHON_RUNNER = /(?:^|\/)(?:unittest|pytest|mypy|ruff|flake8|black)(?:\/__main__)?\.py$/;
const TEST_SCRIPT =
  /^(?:(?:scripts?|bin|ci|tools)\/(?:run[-_]?)?(?:tests?|build|lint|check)(?:\.\w+)?|run[-_]?tests?\.\w+)$/;
const RUNNER_KEYS = ["jest", "mocha", "ava", "c8", "nyc"];
const TSC_REACH_KEYS = ["files", "include", "exclude", "extends", "references"];
/** The parts of files with other jobs that configure a test runner. */
const RUNNER_PARTS: [file: RegExp, part: RegExp][] = [
  [/(?:^|\/)(?:pyproject\.toml|setup\.cfg)$/, /^\[tool[.:]pytest.*(?:\n(?!\[).*)*/gm],
  [/(?:^|\/)Cargo\.toml$/, /^\s*(?:test|doctest|autotests|harness|members|exclude)\s*=.*/gm],
  [/(?:^|\/)\.cargo\/config(?:\.toml)?$/, /^\s*runner\s*=.*/gm],
  [/(?:^|\/)pom\.xml$/, /^.*(?:surefire|failsafe|skipTests|maven\.test\.|testFailureIgnore|<exclude>).*/gm],
  [/\.gradle(?:\.kts)?$/, /^.*\b(?:test\s*[{.]|ignoreFailures|excludeTest|exclude\b|enabled\b|onlyIf).*/gm],
  [/(?:^|\/)vite\.config\.\w+$/, /\btest\s*:[\s\S]*/g],
];

/** Where the change edits what gates run. `commands` are searched for the names of scripts and files. */
export function editedScripts({ files }: Change, commands: string[]): NonNullable<GatePlan["edited_scripts"]> {
  const words = new Set(commands.flatMap((command) => command.split(/[\s"'=;&|()<>]+/)).map(posix.normalize));
  return files.flatMap((file) => {
    const what = whatIsEdited(file, words);
    return what ? [{ file: file.path, what }] : [];
  });
}

function whatIsEdited({ path, before, after }: ChangedFile, words: Set<string>): string | null {
  const names = [path, before?.path ?? path].map((one) => posix.basename(one));
  const [old, now] = [before?.text ?? "", after?.text ?? ""];
  if (names.some((name) => RUNNER_FILE.test(name)) || PYTHON_RUNNER.test(path)) return "test-runner configuration";
  if (!before) return words.has(path) ? "a file that a gate's command names" : null;
  if (names.includes("package.json")) return editedInPackage(old, now, words);
  if (changesReachOfTsc(before, after)) return "which files tsc checks";
  if (names.some((name) => MAKEFILE.test(name))) return "a Makefile";
  if (words.has(before.path)) return "a file that a gate's command names";
  if (TEST_SCRIPT.test(before.path)) return "a build or test script";
  const differs = (part: RegExp) => !isDeepStrictEqual(old.match(part), now.match(part));
  return RUNNER_PARTS.some(([file, part]) => file.test(path) && differs(part)) ? "test-runner configuration" : null;
}

function editedInPackage(old: string, now: string, words: Set<string>): string | null {
  const [before, after] = [packageScripts(old), packageScripts(now)];
  const used = new Set([...behindGates(before, words), ...behindGates(after, words)]);
  const edits = [
    ...[...used].filter((name) => before.get(name) !== after.get(name)).map((name) => `the ${name} script`),
    ...editedKeys(old, now, RUNNER_KEYS).map((key) => `the ${key} settings`),
  ];
  return edits.join(", ") || null;
}

function changesReachOfTsc(before: FileVersion, after: FileVersion | null): boolean {
  if (!TSCONFIG.test(before.path)) return false;
  return after?.path !== before.path || editedKeys(before.text, after.text, TSC_REACH_KEYS).length > 0;
}

function editedKeys(old: string, now: string, keys: string[]): string[] {
  const [was, is] = [readJsonc(old), readJsonc(now)];
  return keys.filter((key) => !isDeepStrictEqual(was[key], is[key]));
}

function behindGates(scripts: Scripts, words: Iterable<string> = []): string[] {
  return reachedFrom([...DETECTABLE.flatMap((gate) => namesFor(gate, scripts, ["all", "check"])), ...words], scripts);
}

/** The base's scripts that detected gates run, with their paths made relative to the top of the repository. */
export async function scriptsBehind(detected: Record<string, DetectedGate>, base: TreeFiles): Promise<string[]> {
  const manifests = Object.values(detected)
    .flatMap(({ from }) => from.split(", "))
    .filter((path) => /(?:package\.json|makefile)$/i.test(path));
  return [...(await base.read(manifests)).values()].flatMap(({ path, text }) => {
    const scripts = path.endsWith(".json") ? packageScripts(text) : makeTargets(text);
    const words = behindGates(scripts).flatMap((name) => scripts.get(name)?.split(/[\s"'=;&|]+/) ?? []);
    return words.filter((word) => /[./]/.test(word)).map((word) => posix.join(posix.dirname(path), word));
  });
}
