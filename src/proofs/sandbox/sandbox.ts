// The one place where code that a model wrote is run.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Exported, exportTree, isPlainPath } from "../../change/export.js";
import type { Repository } from "../../change/repository.js";
import { inScratchFolder } from "../../change/scratch.js";
import type { Environment } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { globMatcher } from "../../domain/paths.js";
import { confinement, type Launcher, TEMPORARY, USER, type Walls } from "./bubblewrap.js";
import { findDependencies } from "./dependencies.js";
import { findInterpreters, findProgram, type Installation, installationOf, pythonAt } from "./installations.js";
import { DEFAULT_TIMEOUT_S } from "./limits.js";
import { probeSandbox, type Unavailable } from "./probe.js";
import { type SandboxResult, supervise } from "./supervise.js";
import { privatePaths, readablePaths, SYSTEM_PATH } from "./view.js";

export interface SandboxRequest {
  /** A git tree or commit. */
  tree: string;
  /** Globs of the tree's files that the copy must lack, as it always lacks files of secrets. */
  withheld?: string[];
  /** Laid over the tree. */
  files: Record<string, string>;
  /** Run with no shell, at the top of the copy. The programs that it, or its `sh -c` script, names are readable. */
  command: string[];
  env?: Environment;
  timeoutS?: number;
  /** Files of the copy to bring back. One that is missing or too large is left out. */
  collect?: string[];
}

export interface Sandbox {
  /** Each run has a fresh copy. Throws only the signal's reason: a request that is refused has no exit code. */
  run(request: SandboxRequest): Promise<SandboxResult>;
}

interface Options {
  repo: Repository;
  env: Environment;
  signal: AbortSignal;
}

interface Site extends Options {
  root: string;
  launcher: Launcher;
  interpreters: Installation[];
}

const ENVIRONMENT = { HOME: USER.home, USER: USER.name, TMPDIR: "/tmp", LANG: "C.UTF-8", CI: "true", NO_COLOR: "1" };
/** A page of memory, which is the least that a file takes in the copy. */
const FILE_OVERHEAD_BYTES = 4096;

/** A seat's call waits for this, so it only probes. The interpreters are found on the first run. */
export async function openSandbox(options: Options): Promise<Sandbox | Unavailable> {
  const machine = { ...options, root: options.repo.root };
  const launcher = await probeSandbox(machine);
  if ("unavailable" in launcher) return launcher;
  let found: Promise<Installation[]> | undefined;
  return {
    async run(request) {
      try {
        found ??= findInterpreters(machine);
        const site = { ...machine, launcher, interpreters: await found };
        return await inScratchFolder((scratch) => runInCopy(site, request, scratch));
      } catch (error) {
        options.signal.throwIfAborted();
        return { exitCode: null, stopped: null, output: messageOf(error), durationMs: 0, collected: {} };
      }
    },
  };
}

async function runInCopy(site: Site, request: SandboxRequest, scratch: string): Promise<SandboxResult> {
  const { tree, withheld = [], files, command, collect = [], timeoutS = DEFAULT_TIMEOUT_S } = request;
  const stray = collect.find((path) => !isPlainPath(path));
  if (stray !== undefined) {
    throw new ReviewError("usage", `${JSON.stringify(stray)} cannot be collected. Name a file inside the tree.`);
  }
  const seed = join(scratch, "seed");
  const copy = await exportTree(site.repo, tree, files, seed);
  // They stay listed in `copy`, so that the checkout's versions are not mounted in their place.
  const isWithheld = globMatcher(withheld);
  for (const path of copy.files) {
    if (isWithheld(path) && !Object.hasOwn(files, path)) rmSync(join(seed, path), { force: true });
  }
  return supervise({
    confinement: confinement(site.launcher, wallsFor(site, request, copy, seed), scratch),
    command,
    writable: [site.root, ...TEMPORARY],
    collect,
    timeoutMs: timeoutS * 1000,
    signal: site.signal,
  });
}

function wallsFor(site: Site, request: SandboxRequest, copy: Exported, seed: string): Walls {
  const dependencies = findDependencies(site.root, copy);
  const installations = [
    ...site.interpreters,
    ...programsIn(request.command, site).map((program) => installationOf(program, site)),
    ...dependencies.pythons.map((prefix) => pythonAt(prefix, site)),
  ];
  // The system's folders come last, or their Python would hide the one that the user chose.
  const installed = installations.flatMap(({ path }) => path).filter((folder) => !SYSTEM_PATH.includes(folder));
  const path = new Set([...dependencies.path, ...installed, ...SYSTEM_PATH]);
  return {
    root: site.root,
    seed: { folder: seed, bytes: copy.bytes + copy.files.size * FILE_OVERHEAD_BYTES },
    readable: readablePaths(installations.flatMap(({ readable }) => readable)),
    dependencies: dependencies.folders,
    hidden: privatePaths(site.repo, site.env),
    env: { ...ENVIRONMENT, PATH: [...path].join(":"), ...request.env },
  };
}

/** Those that come with an interpreter, such as npm and pytest, are left out: on PATH they may be shims. */
function programsIn([program = "", flag, script = ""]: string[], site: Site): string[] {
  const words = program === "sh" && flag === "-c" ? script.split(/[\s;&|()]+/) : [];
  const provided = site.interpreters.flatMap(({ path }) => path).filter((folder) => !SYSTEM_PATH.includes(folder));
  return [program, ...words.filter((word) => /^\w[\w.+-]*$/.test(word))]
    .filter((name) => !provided.some((folder) => findProgram(join(folder, name), site)))
    .flatMap((name) => findProgram(name, site) ?? []);
}
