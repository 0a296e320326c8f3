import { posix } from "node:path";
import { fieldsOf, textOf } from "../../../domain/basics.js";
import { readJsonc } from "../../jsonc.js";
import { fullText, packageScripts, scriptFor } from "../scripts.js";
import {
  type Commands,
  DETECTABLE,
  inFolder,
  isOnDisk,
  missingProgram,
  type Project,
  type Stack,
  upwards,
} from "../stack.js";

const MANAGERS = {
  pnpm: { locks: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], install: "`npm install --global pnpm`." },
  yarn: { locks: ["yarn.lock"], install: "`npm install --global yarn`." },
  bun: { locks: ["bun.lock", "bun.lockb"], install: "`npm install --global bun`." },
  npm: { locks: ["package-lock.json", "npm-shrinkwrap.json"], install: "see https://nodejs.org/en/download." },
};
type Manager = keyof typeof MANAGERS;

export const node: Stack = {
  manifests: ["package.json"],
  detect(project) {
    const scripts = packageScripts(project.text("package.json"));
    const manager = managerOf(project);
    const missing = missingProgram(project, manager, MANAGERS[manager].install) ?? missingPackages(project, manager);
    const commands: Commands = {};
    for (const gate of DETECTABLE) {
      const name = scriptFor(gate, scripts);
      if (!name) continue;
      const variables = [
        // Test runners do not watch, or write snapshots, under CI. Some builds would take warnings for errors.
        ...(gate === "build" ? [] : ["CI=true"]),
        ...(/\b(?:npx|npm exec)\b/.test(fullText(name, scripts)) ? ["npm_config_yes=false"] : []),
        ...(manager === "pnpm" || manager === "yarn" ? ["COREPACK_ENABLE_NETWORK=0"] : []),
      ];
      commands[gate] = { run: [...variables, manager, "run", name].join(" "), missing };
    }
    if (!commands.unit && manager === "bun" && project.paths.some((path) => /[._](?:test|spec)\.[jt]sx?$/.test(path))) {
      commands.unit = { run: "CI=true bun test", missing };
    }
    return commands;
  },
};

/** A workspace's member goes by the nearest folder above it that names one. */
function managerOf(project: Project): Manager {
  const names = Object.keys(MANAGERS) as Manager[];
  for (const up of upwards(project)) {
    const { packageManager } = readJsonc(project.text(posix.join(up, "package.json")));
    const manager =
      names.find((name) => textOf(packageManager)?.startsWith(`${name}@`)) ??
      names.find((name) => MANAGERS[name].locks.some((lock) => project.has(posix.join(up, lock))));
    if (manager) return manager;
  }
  return "npm";
}

function missingPackages(project: Project, manager: Manager): string | null {
  const { dependencies, devDependencies } = readJsonc(project.text("package.json"));
  const names = [dependencies, devDependencies].flatMap((listed) => Object.keys(fieldsOf(listed)));
  // Any one will do: the change may have removed some of those that the base lists.
  const signs = [".pnp.cjs", ...names.map((name) => `node_modules/${name}`)];
  const isInstalled = upwards(project).some((up) => signs.some((sign) => isOnDisk(project, posix.join(up, sign))));
  if (names.length === 0 || isInstalled) return null;
  const install = manager === "npm" && project.has("package-lock.json") ? "npm ci" : `${manager} install`;
  return `The project's dependencies are not installed. Run \`${install}\`${inFolder(project)}.`;
}
