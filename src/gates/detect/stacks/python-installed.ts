import { join } from "node:path";
import { parse } from "smol-toml";
import { fieldsOf } from "../../../domain/basics.js";
import { readText } from "../../../system/files.js";
import { inFolder, isOnDisk, type Project } from "../stack.js";

/** Prints those of its arguments that are not installed. It imports none of them. */
const PROBE = `
import sys, importlib.metadata as metadata
for name in sys.argv[1:]:
    try: metadata.distribution(name)
    except metadata.PackageNotFoundError: print(name)
`;
const NEEDS_NO_INSTALL = ["unittest", "manage"];
const INSTALLERS = [
  ["uv.lock", "uv sync"],
  ["poetry.lock", "poetry install"],
  ["Pipfile", "pipenv install --dev"],
] as const;

/** Says what stands in the way of running a module. Python would exit 1 for it, as it does for a failing test. */
export async function missingDistributions(
  project: Project,
  interpreter: string,
  modules: string[],
): Promise<(module: string) => string | null> {
  const { tools, folder } = project;
  const program = interpreter.includes("/") ? join(tools.root, folder, interpreter) : interpreter;
  const declared = declaredDependencies(project);
  const asked = [...declared, ...modules.filter((module) => !NEEDS_NO_INSTALL.includes(module))];
  // In the project's folder, version managers pick its Python. With the folder off sys.path, none of its code runs.
  const probe = await tools.run([program, "-c", `import sys; sys.path[:] = filter(None, sys.path)${PROBE}`, ...asked], {
    cwd: join(tools.root, isOnDisk(project, ".") ? folder : "."),
    timeoutS: 60,
  });
  if (probe.exitCode !== 0)
    return () => `${interpreter} does not run. Install it: see https://www.python.org/downloads.`;

  const absent = probe.stdout.split(/\s+/);
  const lacking = declared.filter((name) => absent.includes(name));
  const pip = `${interpreter} -m pip install`;
  const install =
    INSTALLERS.find(([lock]) => project.has(lock))?.[1] ??
    `${pip} ${project.has("requirements.txt") ? "-r requirements.txt" : "-e ."}`;
  return (module) => {
    if (lacking.length > 0) {
      return `The project's dependencies are not installed (${lacking.slice(0, 5).join(", ")}). Run \`${install}\`${inFolder(project)}, and review with that environment active.`;
    }
    return absent.includes(module) ? `${module} is not installed. Run \`${pip} ${module}\`${inFolder(project)}.` : null;
  };
}

/** From the checkout, since the change may have added or removed some. Those with a marker may not be for this machine. */
function declaredDependencies(project: Project): string[] {
  const read = (file: string) =>
    isOnDisk(project, file) ? readText(join(project.tools.root, project.folder, file)) : "";
  const listed = [projectTable(read("pyproject.toml")).dependencies].flat().filter((one) => typeof one === "string");
  return [...read("requirements.txt").split("\n"), ...listed]
    .filter((line) => !line.includes(";"))
    .flatMap((line) => /^[A-Za-z0-9][\w.-]*(?=$|[\s[<>=!~@])/.exec(line.trim()) ?? []);
}

function projectTable(text: string): Record<string, unknown> {
  try {
    return fieldsOf(parse(text).project);
  } catch {
    // A broken file is for the gates to report.
    return {};
  }
}
