// How a project is built and checked, read from the base so that a change cannot choose its own gates.

import { posix } from "node:path";
import { quote } from "shlex";
import { sortedSet } from "../../domain/basics.js";
import type { FileVersion } from "../../domain/change.js";
import type { DetectedGate } from "../../domain/records/gates.js";
import { withoutBom } from "../../domain/text.js";
import type { TreeFiles } from "../../domain/tree.js";
import type { Tools } from "../tools.js";
import { type Command, type Commands, DETECTABLE, type Detectable, type Project, type Stack } from "./stack.js";
import { cargo } from "./stacks/cargo.js";
import { go } from "./stacks/go.js";
import { gradle } from "./stacks/gradle.js";
import { make } from "./stacks/make.js";
import { maven } from "./stacks/maven.js";
import { node } from "./stacks/node.js";
import { python } from "./stacks/python.js";

const STACKS = [node, python, go, cargo, maven, gradle, make];

/** Folders whose projects are not the repository's own product. */
export const ASIDE =
  /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third[_-]party|testdata|_*fixtures?_*|examples?|samples?|templates?|docs?)\//i;

interface Found {
  stack: Stack;
  project: Project;
  commands: Commands;
}

/** One command for each gate that the base shows. Where several projects have the gate, it runs them in turn. */
export async function detectGates(source: { base: TreeFiles; tools: Tools }): Promise<Record<string, DetectedGate>> {
  const found = await findProjects(source.base, source.tools, 1);
  return Object.fromEntries(
    DETECTABLE.flatMap((gate) => {
      const parts = partsOf(gate, found);
      return parts.length > 0 ? [[gate, joined(parts)]] : [];
    }),
  );
}

/** The manifests of the projects that this gate's command passes by, where there are several. */
export async function projectsWithout(gate: "build" | "unit", tree: TreeFiles, tools: Tools): Promise<string[]> {
  const found = await findProjects(tree, tools, 2);
  // A Makefile often only wraps the project beside it, and Python has a syntax gate in place of a build.
  const shouldHave = ({ stack }: Found) => stack !== make && !(stack === python && gate === "build");
  const isReached = (one: Found) => found.some((other) => other.commands[gate] && (other === one || holds(other, one)));
  return found
    .filter((one) => shouldHave(one) && !isReached(one))
    .map(({ project }) => posix.join(project.folder, project.manifest));
}

/** None, and nothing is read, if there are fewer than `least`. */
async function findProjects(source: TreeFiles, tools: Tools, least: number): Promise<Found[]> {
  const all = await source.paths();
  const paths = all.filter((path) => !ASIDE.test(path));
  const places = STACKS.flatMap((stack) => [...manifestsOf(stack, paths)].map((place) => ({ stack, place })));
  if (places.length < least) return [];

  const stacks = [...new Set(places.map(({ stack }) => stack))];
  const isRead = (path: string) =>
    stacks.some(({ manifests, reads }) => manifests.includes(posix.basename(path)) || reads?.test(path));
  const files = await source.read(paths.filter(isRead));
  const tree = { paths, known: new Set(all), files };
  return Promise.all(
    places.map(async ({ stack, place: [folder, manifest] }) => {
      const project = { ...viewFrom(folder, tree), manifest, tools };
      return { stack, project, commands: await stack.detect(project) };
    }),
  );
}

/** Each project's manifest, by folder. */
function manifestsOf({ manifests, loose }: Stack, paths: string[]): Map<string, string> {
  const byFolder = new Map<string, string>();
  for (const name of manifests) {
    for (const path of paths.filter((one) => one === name || one.endsWith(`/${name}`))) {
      if (!byFolder.has(posix.dirname(path))) byFolder.set(posix.dirname(path), name);
    }
  }
  const sign = byFolder.size === 0 && loose && paths.find((path) => loose.test(path));
  return sign ? byFolder.set(".", sign) : byFolder;
}

function viewFrom(
  folder: string,
  { paths, known, files }: { paths: string[]; known: Set<string>; files: ReadonlyMap<string, FileVersion> },
): Omit<Project, "manifest" | "tools"> {
  const prefix = folder === "." ? "" : `${folder}/`;
  return {
    folder,
    get paths() {
      return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    },
    has: (path) => known.has(posix.join(folder, path)),
    text: (path) => withoutBom(files.get(posix.join(folder, path))?.text ?? ""),
  };
}

type Part = Found & { command: Command };

function partsOf(gate: Detectable, found: Found[]): Part[] {
  const parts = found.flatMap((one) => {
    const command = one.commands[gate];
    return command ? [{ ...one, command }] : [];
  });
  const isCovered = (part: Part) =>
    parts.some((other) =>
      other.stack === part.stack ? holds(other, part) : part.command.wraps && !other.command.wraps,
    );
  return parts.filter((part) => !isCovered(part));
}

/** Whether the outer project's commands stand for the inner one's. */
function holds(outer: Found, { stack, project }: Found): boolean {
  return outer.stack === stack && !stack.standsAlone && isInside(project.folder, outer.project.folder);
}

function isInside(folder: string, outer: string): boolean {
  return folder !== outer && (outer === "." || folder.startsWith(`${outer}/`));
}

function joined(parts: Part[]): DetectedGate {
  const runs = parts.map(({ project: { folder }, command: { run } }) =>
    folder === "." ? run : `(cd ${quote(`./${folder}`)} && ${run})`,
  );
  const files = parts.map(({ project, command }) => posix.join(project.folder, command.from ?? project.manifest));
  return {
    run: runs.join(" && "),
    from: sortedSet(files).join(", "),
    missing: sortedSet(parts.flatMap(({ command }) => command.missing ?? [])).join(" ") || null,
  };
}
