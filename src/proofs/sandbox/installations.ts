// Where programs are installed. That may be under the home folder, so only the parts that make them run are named.
import { existsSync, readdirSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Environment } from "../../domain/basics.js";
import { isProgram } from "../../system/files.js";
import { runProcess } from "../../system/process.js";
import { isWithin, realPath } from "./places.js";

export interface Machine {
  /** The checkout. Nothing in it is run outside the sandbox, or counts as an installation. */
  root: string | null;
  env: Environment;
  signal: AbortSignal;
}

export interface Installation {
  /** Folders for PATH. */
  path: string[];
  readable: string[];
}

/** Not `etc`, `share` or the top itself, where package managers keep tokens. */
const PARTS = ["bin", "lib", "lib64", "libexec", "pyvenv.cfg"];

/** What is on PATH may be a version manager's shim, so these are asked where they are. */
const INTERPRETERS = {
  node: ["--print", "process.execPath"],
  python3: ["-I", "-c", "import sys; print(sys.executable); print(sys.base_prefix)"],
};
const ASK_TIMEOUT_MS = 10_000;

export function findProgram(name: string, machine: Machine): string | null {
  const candidates = name.includes("/") ? [name] : searchPath(machine).map((folder) => join(folder, name));
  return candidates.find((file) => isOutside(file, machine) && isProgram(file)) ?? null;
}

/** Node and Python, which a command may reach through a script or a shell. */
export async function findInterpreters(machine: Machine): Promise<Installation[]> {
  const asked = Object.entries(INTERPRETERS).map(async ([name, question]) => {
    const program = findProgram(name, machine);
    if (!program) return [];
    const { exitCode, stdout } = await runProcess({
      command: [program, ...question],
      // In the checkout, a version manager would obey the change's files.
      cwd: "/",
      env: { ...machine.env, PATH: searchPath(machine).join(delimiter), NODE_OPTIONS: undefined },
      timeoutMs: ASK_TIMEOUT_MS,
      signal: machine.signal,
    });
    const [executable = "", base] = stdout.trim().split("\n");
    if (exitCode !== 0 || !isOutside(executable, machine)) return [];
    return [installationOf(executable, machine), ...(base ? [pythonAt(base, machine)] : [])];
  });
  return (await Promise.all(asked)).flat();
}

export function installationOf(program: string, machine: Machine): Installation {
  const real = realPath(program) ?? program;
  const prefixOf = (file: string) => dirname(dirname(file));
  // A virtual environment's interpreter is a link, and yet its packages are beside the link.
  const files = existsSync(join(prefixOf(program), "pyvenv.cfg")) ? [program, real] : [real];
  const parts = files.flatMap((file) => (basename(dirname(file)) === "bin" ? partsOf(prefixOf(file), machine) : []));
  // Under its own name it is best found where it really is, since it may look for its library from there.
  const found = files.find((file) => basename(file) === basename(program)) ?? program;
  return { path: [dirname(found)], readable: [...parts, real, program] };
}

/** The prefix may come from a file that the change wrote, so it counts only if Python's own library is there. */
export function pythonAt(prefix: string, machine: Machine): Installation {
  const real = realPath(prefix);
  const isPython = real !== null && ["lib", "lib64"].some((name) => holdsPython(join(real, name)));
  return { path: [], readable: isPython ? [prefix, real].flatMap((folder) => partsOf(folder, machine)) : [] };
}

function holdsPython(library: string): boolean {
  try {
    return readdirSync(library).some((name) => /^py(thon|py)3/.test(name) && existsSync(join(library, name, "os.py")));
  } catch {
    return false;
  }
}

function partsOf(prefix: string, machine: Machine): string[] {
  const home = realPath(machine.env.HOME ?? "");
  if (!isOutside(prefix, machine) || (home && isWithin(home, realPath(prefix) ?? prefix))) return [];
  // Go compiles its standard library from the source beside it.
  const isGo = existsSync(join(prefix, "pkg", "tool"));
  return (isGo ? [...PARTS, "pkg", "src", "go.env", "VERSION"] : PARTS).map((part) => join(prefix, part));
}

function searchPath(machine: Machine): string[] {
  return (machine.env.PATH ?? "").split(delimiter).filter((folder) => isOutside(folder, machine));
}

function isOutside(path: string, { root }: Machine): boolean {
  return isAbsolute(path) && (root === null || ![path, realPath(path) ?? path].some((one) => isWithin(one, root)));
}
