// The type checks that the base asks to be strict, for the files that the change touches.

import { posix } from "node:path";
import { fieldsOf } from "../../domain/basics.js";
import { groupBy } from "../../domain/groups.js";
import { withoutBom } from "../../domain/text.js";
import type { TreeFiles } from "../../domain/tree.js";
import type { GateScope } from "../builtin-gate.js";
import { inFoldersAbove, TSCONFIG } from "../changed-files.js";
import { readJsonc } from "../jsonc.js";

export interface StrictProject {
  checker: "tsc" | "mypy";
  /** The path and text of the base's settings. */
  path: string;
  text: string;
  /** For tsc: the changed TypeScript that has no settings nearer to it. */
  sources?: string[];
}

const TYPESCRIPT = /\.(?:[cm]?ts|tsx)$/;
const MYPY_SETTINGS = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"];
const MAX_EXTENDS = 8;

export async function strictProjects(scope: GateScope): Promise<StrictProject[]> {
  return (await Promise.all([typescriptProjects(scope), mypyProjects(scope)])).flat();
}

async function typescriptProjects({ change, base, after, tools }: GateScope): Promise<StrictProject[]> {
  const touched = change.files.filter(({ path }) => TYPESCRIPT.test(path) || TSCONFIG.test(path));
  if (touched.length === 0 || !tools.find("tsc")) return [];
  const [inBase, inSubject] = [new Set(await base.paths()), new Set(await after.paths())];
  const bySettings = groupBy(touched, ({ path }) =>
    inFoldersAbove(path, "tsconfig.json").find((settings) => inBase.has(settings) && inSubject.has(settings)),
  );
  const projects: StrictProject[] = [];
  for (const [path, { text }] of await base.read([...bySettings.keys()].filter((one) => one !== undefined))) {
    // A project with references can be checked only after they are built.
    const standsAlone = [readJsonc(text).references ?? []].flat().length === 0;
    if (!standsAlone || !(await strictness(base, path, text, MAX_EXTENDS))) continue;
    const present = bySettings.get(path)?.filter((file) => file.after && TYPESCRIPT.test(file.path)) ?? [];
    projects.push({ checker: "tsc", path, text, sources: present.map((file) => file.path) });
  }
  return projects;
}

/** The value of `strict`, from these settings or the last of those they extend that has one. */
async function strictness(base: TreeFiles, path: string, text: string, depth: number): Promise<unknown> {
  const settings = readJsonc(text);
  let { strict } = fieldsOf(settings.compilerOptions);
  const parents = [settings.extends].flat().filter((name) => typeof name === "string");
  for (const name of parents.reverse()) {
    if (strict !== undefined || depth === 0) break;
    const parent = posix.join(posix.dirname(path), name.replace(/(?:\.json)?$/, ".json"));
    const file = (await base.read([parent])).get(parent);
    strict = file && (await strictness(base, parent, file.text, depth - 1));
  }
  return strict;
}

async function mypyProjects({ change, base, tools }: GateScope): Promise<StrictProject[]> {
  if (!change.files.some(({ path, after }) => after && path.endsWith(".py")) || !tools.find("mypy")) return [];
  const files = await base.read(MYPY_SETTINGS);
  const settings = MYPY_SETTINGS.flatMap((path) => files.get(path) ?? []).find(({ text }) => mypySection(text));
  const isStrict = settings && /^strict\s*[=:]\s*true\b/im.test(mypySection(settings.text));
  return isStrict ? [{ checker: "mypy", path: settings.path, text: settings.text }] : [];
}

/** The global section, which looks the same in INI and in TOML. */
export function mypySection(text: string): string {
  return (
    withoutBom(text)
      .split(/^(?=\[)/m)
      .find((section) => /^\[(?:tool\.)?mypy\]/.test(section)) ?? ""
  );
}
