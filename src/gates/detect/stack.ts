import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { GateScope } from "../builtin-gate.js";
import type { Tools } from "../tools.js";

export const DETECTABLE = ["build", "unit", "lint", "format", "typecheck", "integration", "e2e"] as const;
export type Detectable = (typeof DETECTABLE)[number];

/** A folder of the base that holds a stack's manifest. Its paths are relative to it. */
export interface Project {
  /** `.` at the top of the repository. */
  folder: string;
  manifest: string;
  paths: string[];
  /** Also sees the folders above, by `../`. */
  has(path: string): boolean;
  /** Empty for a file that the stack does not list in `reads`, or that the base lacks. */
  text(path: string): string;
  tools: Tools;
}

export interface Command {
  run: string;
  /** The file that shows it, where that is not the manifest. */
  from?: string;
  missing: string | null;
  /** It only calls another stack's tool, so it gives way to that stack's own command. */
  wraps?: boolean;
}

export type Commands = Partial<Record<Detectable, Command>>;

export interface Stack {
  /** The file names that make a folder a project, the most telling first. */
  manifests: string[];
  /** Files that make the top folder a project even when there is no manifest. */
  loose?: RegExp;
  /** The files whose text it needs, besides the manifests. */
  reads?: RegExp;
  /** A project's commands do not reach the projects inside its folder. */
  standsAlone?: boolean;
  detect(project: Project): Commands | Promise<Commands>;
  /** What the machine lacks, with the cure, if the output of a failed command shows that the change is not at fault. */
  lackShownBy?(output: string, scope: GateScope): string | null | Promise<string | null>;
}

export function missingProgram({ tools }: Project, program: string, install: string): string | null {
  return tools.find(program) ? null : `${program} is not installed. Install it: ${install}`;
}

export function inFolder({ folder }: Project): string {
  return folder === "." ? "" : ` in ${folder}`;
}

/** What is installed is not in git, so this looks at the checkout. */
export function isOnDisk({ tools, folder }: Project, path: string): boolean {
  return existsSync(join(tools.root, folder, path));
}

/** `.`, `..` and so on, up to the top of the repository. */
export function upwards({ folder }: Project): string[] {
  const depth = folder === "." ? 0 : folder.split("/").length;
  return Array.from({ length: depth + 1 }, (_, steps) => posix.join(".", ...Array(steps).fill("..")));
}
