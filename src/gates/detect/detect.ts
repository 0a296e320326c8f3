// How a project is built and checked, read from the base so that a change cannot choose its own gates.
import { posix } from "node:path";
import { quote } from "shlex";
import { sortedSet } from "../../domain/basics.js";
import type { FileVersion } from "../../domain/change.js";
import type { DetectedGate } from "../../domain/records/gates.js";
import { withoutBom } from "../../domain/text.js";
import type { TreeFiles } from "../../domain/tree.js";
import type { Tools } from "../tools.js";
import { ASIDE, holds, type Place, placesAmong } from "./places.js";
import { type Command, type Commands, DETECTABLE, type Detectable, type Project } from "./stack.js";

type Found = Place & { commands: Commands };
type Part = Place & { command: Command };

/** One command for each gate that the base shows. Where several projects have the gate, it runs them in turn. */
export async function detectGates(source: { base: TreeFiles; tools: Tools }): Promise<Record<string, DetectedGate>> {
  const found = await findProjects(source.base, source.tools);
  return Object.fromEntries(
    DETECTABLE.flatMap((gate) => {
      const parts = partsOf(gate, found);
      return parts.length > 0 ? [[gate, joined(parts)]] : [];
    }),
  );
}

async function findProjects(source: TreeFiles, tools: Tools): Promise<Found[]> {
  const all = await source.paths();
  const paths = all.filter((path) => !ASIDE.test(path));
  const places = placesAmong(paths);
  const stacks = [...new Set(places.map(({ stack }) => stack))];
  const isRead = (path: string) =>
    stacks.some(({ manifests, reads }) => manifests.includes(posix.basename(path)) || reads?.test(path));
  const tree = { paths, known: new Set(all), files: await source.read(paths.filter(isRead)) };
  return Promise.all(
    places.map(async (place) => {
      const project = { ...viewFrom(place.folder, tree), manifest: place.manifest, tools };
      return { ...place, commands: await place.stack.detect(project) };
    }),
  );
}

function viewFrom(
  folder: string,
  { paths, known, files }: { paths: string[]; known: Set<string>; files: ReadonlyMap<string, FileVersion> },
): Omit<Project, "manifest" | "tools"> {
  const prefix = folder === "." ? "" : `${folder}/`;
  return {
    folder,
    paths: paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
    has: (path) => known.has(posix.join(folder, path)),
    text: (path) => withoutBom(files.get(posix.join(folder, path))?.text ?? ""),
  };
}

function partsOf(gate: Detectable, found: Found[]): Part[] {
  const parts = found.flatMap(({ commands: { [gate]: command }, ...place }) =>
    command ? [{ ...place, command }] : [],
  );
  const isCovered = (part: Part) =>
    parts.some((other) =>
      other.stack === part.stack ? holds(other, part) : part.command.wraps && !other.command.wraps,
    );
  return parts.filter((part) => !isCovered(part));
}

function joined(parts: Part[]): DetectedGate {
  const runs = parts.map(({ folder, command: { run } }) =>
    folder === "." ? run : `(cd ${quote(`./${folder}`)} && ${run})`,
  );
  const files = parts.map(({ folder, manifest, command }) => posix.join(folder, command.from ?? manifest));
  return {
    run: runs.join(" && "),
    from: sortedSet(files).join(", "),
    missing: sortedSet(parts.flatMap(({ command }) => command.missing ?? [])).join(" ") || null,
  };
}
