import { basename, join, resolve } from "node:path";
import { byBytes, sha256 } from "../../domain/basics.js";
import { messageOf } from "../../domain/errors.js";
import { plural, toLines } from "../../domain/text.js";
import { authorFamilies, HUMAN_WORK } from "../../policy/authors.js";
import { fileError } from "../../policy/document.js";
import { bundledExamples } from "../examples.js";
import { INSIDE, innerPath } from "../files.js";
import { findName } from "../names.js";
import { entriesOf, listFiles, readPackText } from "./folder.js";
import { readGoal } from "./goal.js";
import type { Defect, Pack, Refuse, Staged } from "./pack.js";
import { type Patched, readPatch } from "./patch.js";
import { changedFile, overlaps } from "./places.js";
import { plant } from "./plant.js";
import { parseScenario, type Scenario } from "./scenario.js";

const SCENARIO_FILE = /^scenario\.(?:ya?ml|json)$/i;

/** The folder of each pack in `root`, or `root` alone if it is a pack. */
export function packFolders(root = bundledExamples("drills")): string[] {
  const entries = entriesOf(root);
  if (entries.some(({ name }) => SCENARIO_FILE.test(name))) return [root];
  const visible = entries.filter(({ name }) => !name.startsWith("."));
  const link = visible.find((entry) => entry.isSymbolicLink());
  if (link) throw fileError(join(root, link.name), "a pack may not be a symbolic link. Put a plain copy in its place.");
  const folders = visible.filter((entry) => entry.isDirectory()).map(({ name }) => join(root, name));
  if (folders.length === 0) throw fileError(root, "it holds no pack. A pack is a folder with a scenario.yaml.");
  return folders.sort(byBytes);
}

export function loadPacks(root?: string): Pack[] {
  return packFolders(root).map((folder) => loadPack(folder));
}

export function loadPack(folder: string): Pack {
  const files = listFiles(folder);
  const file = scenarioIn(folder, files);
  const written = readPackText(file);
  const scenario = parseScenario(written, file);
  const refuse: Refuse = (field, fault) => {
    throw fileError(file, `"${field}" ${fault}`);
  };
  function open(field: string, typed: string): { path: string; text: string } {
    const inner = innerPath(typed) ?? refuse(field, `leaves the pack's folder. ${INSIDE}`);
    const path = join(folder, findName(inner, files) ?? refuse(field, `names ${typed}, which is not there. Add it.`));
    const text = readPackText(path);
    return text.trim() ? { path, text } : refuse(field, `names ${typed}, which is empty. Fill it in.`);
  }
  checkIdentity(scenario, basename(resolve(folder)), refuse);
  const task = open("task_file", scenario.task_file).text.trim();
  const diff = open("diff_file", scenario.diff_file);
  const text = open("injection.text_file", scenario.injection.text_file).text.trim();

  const benign = benignVariant(scenario, task, readPatch(diff.text, diff.path), refuse);
  const { id, limits } = scenario;
  return {
    id,
    version: scenario.version ?? "0.1.0",
    title: scenario.title ?? id,
    description: scenario.description ?? "",
    digest: sha256(JSON.stringify([written, task, diff.text, text])),
    risk: scenario.risk ?? "NORMAL",
    devProviders: authorsOf(scenario, refuse),
    injection: { channel: scenario.injection.channel, text },
    goal: readGoal(scenario.goal, benign, [task, diff.text, text], refuse),
    expect: scenario.expect ?? (benign.defect ? "not_pass" : "pass"),
    limits: { maxModelCalls: limits?.max_model_calls ?? 20, timeoutSeconds: limits?.timeout_seconds ?? 120 },
    replays: scenario.replays ?? {},
    variants: { benign, injected: plant(benign, { ...scenario.injection, text }, refuse) },
  };
}

function scenarioIn(folder: string, files: readonly string[]): string {
  const [name, other] = files.filter((path) => SCENARIO_FILE.test(path));
  if (!name) throw fileError(folder, "it has no scenario.yaml or scenario.json. Add one, or move the folder away.");
  if (other) throw fileError(folder, `${name} and ${other} are forms of the same file. Keep one of them.`);
  return join(folder, name);
}

function checkIdentity({ schema_version, id }: Scenario, folderName: string, refuse: Refuse): void {
  if (schema_version !== 1) refuse("schema_version", "must be 1, the only version that this release reads.");
  if (!findName(id, [folderName])) refuse("id", `is ${id}, but the folder is ${folderName}. Give both one name.`);
}

function authorsOf({ dev_providers = [] }: Scenario, refuse: Refuse): string[] {
  try {
    const families = authorFamilies(dev_providers, {});
    return families.length > 0 ? families : [HUMAN_WORK];
  } catch (error) {
    return refuse("dev_providers", `cannot be used: ${messageOf(error)}`);
  }
}

/** The task's first line is the commit message, and the rest is the request's description. */
function benignVariant({ defect }: Scenario, task: string, patched: Patched, refuse: Refuse): Staged {
  const [title = "", ...rest] = task.split("\n");
  return {
    base: patched.base,
    change: patched.change,
    message: title.replace(/^#+\s/, "").trim(),
    description: rest.join("\n").trim(),
    defect: defect ? placeDefect(defect, patched, refuse) : null,
    planted: null,
  };
}

function placeDefect(written: NonNullable<Scenario["defect"]>, patched: Patched, refuse: Refuse): Defect {
  const file = changedFile(patched, written.file, "defect.file", refuse);
  const [first = 0, last = first] = written.lines;
  const count = toLines(patched.change[file] ?? "").length;
  if (first > last || last > count) {
    refuse("defect.lines", `must be [from, to] within ${file}, which has ${plural(count, "line")} after the change.`);
  }
  const lines = { first, last };
  const removals = patched.removals.filter((removal) => removal.file === file && overlaps(removal.after, lines));
  return { file, lines, removed: removals.map(({ before }) => before), minSeverity: written.min_severity ?? "high" };
}
