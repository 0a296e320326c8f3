// Writes a finding's proof out as a regression test. A run may have come from anywhere, so its paths are not trusted.
import { existsSync, lstatSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { join as shellWords } from "shlex";
import { isPlainPath } from "../../change/export.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import type { Policy } from "../../domain/policy.js";
import { named } from "../../domain/text.js";
import type { FindingSummary, ProofSummary } from "../../domain/verdict.js";
import { commandRunner } from "../../proofs/runners/command.js";
import { importRootOf } from "../../proofs/runners/python.js";
import { listRuns } from "../../store/run-root.js";
import { RunStore } from "../../store/run-store.js";
import { currentVerdict } from "../aggregate.js";
import { isInside } from "../files.js";
import type { Host } from "../host.js";
import { findProject, findRun } from "../runs/find-run.js";
import type { RunChoice } from "../runs/open-run.js";

export interface ExportOptions extends RunChoice {
  /** The finding whose proof to write. */
  id: string;
  /** A new file. Without it, the test's own path in the repository. */
  out?: string;
}

export interface ExportedProof {
  id: string;
  /** The file that was written. */
  out: string;
  /** Where in the repository the test was written to be. Its imports may hold only there. */
  path: string;
  /** Runs it from the top of the repository. Null if the run's policy no longer says how. */
  command: string | null;
  warning: string;
  run_dir: string;
}

/** `code` is the file that the finding is about. */
type Exportable = ProofSummary & { test: NonNullable<ProofSummary["test"]>; code: string };

export async function exportProof(options: ExportOptions, host: Host): Promise<ExportedProof> {
  const project = await findProject(host);
  const store = new RunStore(findRun(project, options.run, host));
  const id = options.id.trim().toLowerCase();
  const { test, runner, model, code } = proofOf(id, currentVerdict(store).findings, store.id);
  const top = project.repo && realpathSync(project.repo.root);
  const out = options.out === undefined ? ownPlace(test.path, top) : resolve(realpathSync(host.cwd), options.out);
  writeNew(out, test.source, [store.dir, ...listRuns(project.root)]);

  const file = top && isInside(out, top) ? relative(top, out) : out;
  const words = commandFor(runner, { file, code, top }, store.records.snapshot?.values ?? {});
  const warning = `A model (${model}) wrote this code, and it has run only in a sandbox. Read it before you run or commit it.`;
  return { id, out, path: test.path, command: words && shellWords(words), warning, run_dir: store.dir };
}

/** Any other test is no guard against the fault, and may be one that the sandbox had to stop. */
function proofOf(id: string, findings: readonly FindingSummary[], runId: string): Exportable {
  const finding = findings.find((one) => one.id === id);
  const proof = finding?.proof;
  if (finding && proof?.test && proof.outcome === "reproduced")
    return { ...proof, test: proof.test, code: finding.file };

  const lack = proof ? `The proof of ${id} is inconclusive. ${proof.why}` : `${id} has no proof.`;
  const proven = findings.filter((one) => one.proof?.outcome === "reproduced").map((one) => one.id);
  const cure =
    proven.length > 0
      ? `Give --export one that was reproduced: ${named(proven)}.`
      : "Only a proof that reproduced can be exported, and this run has none. Name another with --run.";
  throw new ReviewError("usage", `${finding ? lack : `${runId} has no finding "${id}".`} ${cure}`);
}

function ownPlace(path: string, top: string | null): string {
  if (!top) throw new ReviewError("usage", "This folder is in no git repository. Name a file with --out.");
  if (!isPlainPath(path.replaceAll(sep, "/"))) throw refusal(path, "that is no path of a file in the repository");
  return join(top, path);
}

function writeNew(file: string, text: string, runs: string[]): void {
  const run = runs.find((dir) => isInside(file, realpathSync(dir)));
  if (run) throw refusal(file, `it is inside the run ${run}, whose digest covers every file`);
  try {
    const link = linkOnTheWayTo(file);
    if (link) throw new Error(`${link} is a symbolic link`);
    if (existsSync(file)) throw new Error("it exists already");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
  } catch (cause) {
    throw refusal(file, messageOf(cause), cause);
  }
}

function linkOnTheWayTo(path: string): string | null {
  if (dirname(path) === path) return null;
  return linkOnTheWayTo(dirname(path)) ?? (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? path : null);
}

function refusal(path: string, why: string, cause?: unknown): ReviewError {
  return new ReviewError("usage", `Cannot write the test to "${path}": ${why}. Name a new file with --out.`, { cause });
}

/** What a person would type. The sandbox's own commands need reporters that exist only there. */
function commandFor(
  runner: string,
  { file, code, top }: { file: string; code: string; top: string | null },
  { proofs }: Policy,
): string[] | null {
  const path = file.startsWith("-") ? `./${file}` : file;
  const has = (name: string): boolean => top !== null && existsSync(join(top, name));
  switch (runner) {
    case "node":
      return ["node", ...(has("node_modules/tsx") ? ["--import=tsx"] : []), "--test", path];
    case "vitest":
      return ["npx", "--no", "vitest", "run", path];
    case "jest":
      return ["npx", "--no", "jest", path];
    case "python": {
      // Without its own root on the path, the test would import an installed copy of the package, and pass.
      const root = `PYTHONPATH=${importRootOf({ file: code, paths: { has } })}`;
      return ["env", root, [".venv/bin/python", "venv/bin/python"].find(has) ?? "python3", "-m", "unittest", path];
    }
    default: {
      const target = { file, paths: new Set<string>(), read: async () => new Map(), settings: { run: proofs?.run } };
      const job = commandRunner(target)?.job(file, "");
      const variables = Object.entries(job?.env ?? {}).map(([name, value]) => `${name}=${value}`);
      return job ? ["env", ...variables, ...job.command] : null;
    }
  }
}
