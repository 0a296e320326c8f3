// Where a tree's projects are, by the names of its files alone.
import { posix } from "node:path";
import type { Stack } from "./stack.js";
import { cargo } from "./stacks/cargo.js";
import { go } from "./stacks/go.js";
import { gradle } from "./stacks/gradle.js";
import { make } from "./stacks/make.js";
import { maven } from "./stacks/maven.js";
import { node } from "./stacks/node.js";
import { python } from "./stacks/python.js";

export const STACKS = [node, python, go, cargo, maven, gradle, make];

/** Folders whose projects are not the repository's own product. */
export const ASIDE =
  /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third[_-]party|testdata|_*fixtures?_*|examples?|samples?|templates?|docs?)\//i;

export interface Place {
  stack: Stack;
  /** `.` at the top of the repository. */
  folder: string;
  /** From that folder. */
  manifest: string;
}

export function placesAmong(paths: string[]): Place[] {
  const product = paths.filter((path) => !ASIDE.test(path));
  return STACKS.flatMap((stack) =>
    [...manifestsOf(stack, product)].map(([folder, manifest]) => ({ stack, folder, manifest })),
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

/** Whether the outer project's commands stand for the inner one's. */
export function holds(outer: Place, { stack, folder }: Place): boolean {
  const isInside = folder !== outer.folder && (outer.folder === "." || folder.startsWith(`${outer.folder}/`));
  return outer.stack === stack && !stack.standsAlone && isInside;
}
