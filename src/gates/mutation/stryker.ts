import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { FromSchema } from "json-schema-to-ts";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { choice, integer, list, map, string } from "../../domain/schema.js";
import { readText } from "../../system/files.js";
import { fitting, having } from "../scanner/report.js";
import type { Tools } from "../tools.js";
import type { Budget } from "./scope.js";

/** A file to mutate: all of it, or as far as `lastLine`. */
export interface Target {
  path: string;
  lines: number;
  lastLine?: number;
}

const mutantSchema = having(
  {
    /** `Pending` is not among them: it tells of a run that did not finish. */
    status: choice(["Killed", "Timeout", "Survived", "NoCoverage", "Ignored", "CompileError", "RuntimeError"]),
    mutatorName: string,
    location: having({ start: having({ line: integer, column: integer }) }),
  },
  { replacement: string },
);
const reportSchema = having({ files: map(having({ mutants: list(mutantSchema) })) });

export type Mutant = FromSchema<typeof mutantSchema> & { file: string };

export interface Stryker {
  program: string;
  budget: Budget;
  tools: Tools;
  /** On the clock of `performance.now`. */
  deadline: number;
}

const CONFIG_FILES = ["stryker", ".stryker"].flatMap((name) =>
  ["conf", "config"].flatMap((kind) => ["json", "js", "mjs", "cjs"].map((type) => `${name}.${kind}.${type}`)),
);

/** Stryker has no limit on mutants, but its dry run tells how many there would be. */
export function countMutants(stryker: Stryker, targets: Target[]): Promise<number> {
  return stryker.tools.inScratch([], async (dir) => {
    const count = /with (\d+) mutant\(s\)/.exec(await run(stryker, targets, dir, { dryRunOnly: true }))?.[1];
    if (!count)
      throw new ReviewError("blocked", "Stryker did not count its mutants. Take max_mutants out of the policy.");
    return Number(count);
  });
}

export function testMutants(stryker: Stryker, targets: Target[]): Promise<Mutant[]> {
  return stryker.tools.inScratch([], async (dir) => {
    const fileName = join(dir, "report.json");
    const log = await run(stryker, targets, dir, { jsonReporter: { fileName } });
    if (!existsSync(fileName) || /did not result in any files/.test(log)) {
      throw new ReviewError(
        "blocked",
        `Stryker did not report on every file. Check its configuration. ${log.slice(-600)}`,
      );
    }
    return mutantsIn(readText(fileName));
  });
}

function mutantsIn(report: string): Mutant[] {
  try {
    const { files } = fitting<FromSchema<typeof reportSchema>>(reportSchema, JSON.parse(report));
    return Object.entries(files).flatMap(([file, { mutants }]) => mutants.map((mutant) => ({ ...mutant, file })));
  } catch (error) {
    throw new ReviewError("blocked", `Stryker's report is not usable: ${messageOf(error)}. Check its installation.`);
  }
}

async function run({ program, budget, tools, deadline }: Stryker, targets: Target[], dir: string, options: object) {
  const ours = {
    mutate: targets.map(toPattern),
    reporters: ["json"],
    thresholds: { break: null },
    // Inside the checkout, the unit gate would find the mutated copy's tests.
    tempDirName: join(dir, "sandbox"),
    inPlace: false,
    incremental: false,
    logLevel: "info",
    allowConsoleColors: false,
    concurrency: budget.concurrency,
    ...options,
  };
  const config = join(dir, "stryker.config.mjs");
  const ignored = JSON.stringify([".adversarial-review", ...(budget.exclude_tests ?? [])]);
  const merged = `{ ...own, ...${JSON.stringify(ours)}, ignorePatterns: [...(own.ignorePatterns ?? []), ...${ignored}] }`;
  writeFileSync(config, `const own = ${ownConfig(tools.root)};\nexport default ${merged};\n`);

  const timeoutS = Math.max(0, deadline - performance.now()) / 1000;
  const result = await tools.run([program, "run", config], { env: { CI: "true" }, timeoutS });
  if (result.outcome === "timed-out") {
    throw new ReviewError("blocked", "Stryker ran out of time. Raise `mutation.timeout_s`, or set `max_mutants`.");
  }
  if (result.exitCode === 0) return result.stdout;
  const log = `${result.stdout}\n${result.stderr}`;
  const why = /\bERROR .*/.exec(log)?.[0] ?? log.trim().slice(-600);
  throw new ReviewError("blocked", `Stryker could not finish. Make \`npx stryker run\` work here. ${why}`);
}

/** An expression for the project's own settings, which name its test runner. */
function ownConfig(root: string): string {
  const file = CONFIG_FILES.map((name) => join(root, name)).find(existsSync);
  if (!file) return "{}";
  if (file.endsWith(".json")) return readText(file);
  return `(await import(${JSON.stringify(pathToFileURL(file))})).default`;
}

function toPattern({ path, lastLine }: Target): string {
  const literal = path.replace(/[[\]*?()]/g, "[$&]");
  return lastLine === undefined ? literal : `${literal}:1-${lastLine}`;
}
