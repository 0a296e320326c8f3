import { posix } from "node:path";
import { quote } from "shlex";
import { sortedSet } from "../../../domain/basics.js";
import { type Command, type Commands, isOnDisk, type Project, type Stack, upwards } from "../stack.js";
import { packagesNotFound } from "./python-imports.js";
import { missingDistributions } from "./python-installed.js";

const MANIFESTS = ["pyproject.toml", "setup.cfg", "setup.py", "requirements.txt", "Pipfile", "pytest.ini", "tox.ini"];
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/;

/** A module to run, with the file that shows that the project uses it. */
interface Use {
  module: string;
  runs: string[];
  from?: string;
}

export const python: Stack = {
  manifests: MANIFESTS,
  loose: /^(?:tests?\/(?:\w+\/)?)?test_\w+\.py$/,
  reads: new RegExp(`${TEST_FILE.source}|mypy\\.ini$`),
  lackShownBy: packagesNotFound,
  async detect(project) {
    const configured = (module: string, args: string, section: RegExp, ownFiles: string[] = []): Use | undefined => {
      const from = ownFiles.find(project.has) ?? MANIFESTS.find((file) => section.test(project.text(file)));
      return from ? { module, runs: [args], from } : undefined;
    };
    const uses = Object.entries({
      ...testsOf(project),
      lint:
        configured("ruff", "check --no-fix .", /^\[tool\.ruff/m, ["ruff.toml", ".ruff.toml"]) ??
        configured("flake8", ".", /^\[flake8\]/m, [".flake8"]),
      format:
        configured("ruff", "format --check .", /^\[tool\.ruff\.format\]/m) ??
        configured("black", "--check .", /^\[tool\.black\]/m),
      typecheck: configured("mypy", namesMypyFiles(project) ? "" : ".", /^\[(?:tool\.)?mypy\]/m, ["mypy.ini"]),
    }).flatMap(([gate, use]) => (use ? [{ gate, ...use }] : []));
    if (uses.length === 0) return {};

    const interpreter = interpreterOf(project);
    const modules = uses.map(({ module }) => module);
    const missingFor = await missingDistributions(project, interpreter, modules);
    const command = ({ module, runs, from }: Use): Command => ({
      run: runs.map((args) => `${interpreter} -B -m ${module} ${args}`.trim()).join(" && "),
      from,
      missing: missingFor(module),
    });
    return Object.fromEntries(uses.map((use) => [use.gate, command(use)]));
  },
};

function namesMypyFiles(project: Project): boolean {
  return ["mypy.ini", "setup.cfg", "pyproject.toml"].some((file) =>
    /^\[(?:tool\.)?mypy\][^[]*^(?:files|packages)\s*=/m.test(project.text(file)),
  );
}

function interpreterOf(project: Project): string {
  const inVenv = upwards(project).flatMap((up) => [".venv", "venv"].map((name) => posix.join(up, name, "bin/python")));
  return inVenv.find((path) => isOnDisk(project, path)) ?? "python3";
}

function testsOf(project: Project): Partial<Record<keyof Commands, Use>> {
  const tests = project.paths.filter((path) => TEST_FILE.test(path));
  if (tests.length === 0) return {};
  // Django's runner sets up the settings and the database that its tests need.
  const namesPytest = MANIFESTS.some((file) => /\bpytest\b/.test(project.text(file)));
  if (!namesPytest && project.has("manage.py")) return { unit: { module: "manage", runs: ["test --noinput"] } };
  const isUnittest = (path: string) => /(?:^|\/)test[^/]*$/.test(path) && /\bTestCase\b/.test(project.text(path));
  if (!namesPytest && tests.every(isUnittest)) {
    const runs = sortedSet(tests.map((path) => importRoot(project, path))).map((root) => `discover -s ${quote(root)}`);
    return { unit: { module: "unittest", runs } };
  }
  const pytest = (args: string): Use => ({ module: "pytest", runs: [args] });
  const folderOf = (kind: string) =>
    [`tests/${kind}`, `test/${kind}`].find((folder) => tests.some((path) => path.startsWith(`${folder}/`)));
  const [integration, e2e] = [folderOf("integration"), folderOf("e2e")];
  const apart = [integration, e2e].filter((folder) => folder !== undefined);
  const hasUnit = tests.some((path) => !apart.some((folder) => path.startsWith(`${folder}/`)));
  return {
    unit: hasUnit ? pytest(apart.map((folder) => `--ignore=${folder}`).join(" ")) : undefined,
    integration: integration ? pytest(integration) : undefined,
    e2e: e2e ? pytest(e2e) : undefined,
  };
}

/** unittest only descends into packages, and passes when it finds nothing, so each root is named. */
function importRoot(project: Project, path: string): string {
  const folder = posix.dirname(path);
  return folder !== "." && project.has(`${folder}/__init__.py`) ? importRoot(project, folder) : folder;
}
